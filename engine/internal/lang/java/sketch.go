package java

// This file holds what resolves names where there is no server.

import (
	"ripple/engine/internal/base/program"
	"ripple/engine/internal/lang/analysis"
	"ripple/engine/internal/lang/jvm"
	"ripple/engine/internal/lang/sketch"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

func (r reader) sketch() {
	s := r.StartSketch()
	s.SeesMembers = true
	s.HasOverloads = true
	s.Top.IsShared = true
	for statement := range r.Tree.Captured("import") {
		dotted := statement.Part("identifier", "scoped_identifier")
		switch imported := s.Spelled(sketch.Root(), dotted); {
		case statement.Is("package_declaration"):
			s.Top.Space = dotted.Text()
		case statement.Part("asterisk").Exists():
			s.Top.Stars = append(s.Top.Stars, imported)
		default:
			s.Top.Import(imported.Name, imported)
		}
	}
	s.Finish()
	for _, m := range r.Mentions {
		switch t := s.Terms[m.Offset]; {
		case t == nil:
		case m.Kind == index.Call: // an accessor may be one of a Kotlin property
			t.Alias = propertyOf(m.Name)
		case m.Kind&^(index.Read|index.Write) == 0:
			t.IsField = m.Place == syntax.Bare || !r.Tree.At(m.Offset).Parent().Is("method_reference")
		}
	}
}

func scopeRules(analysis.Tree, program.Project) *sketch.Rules {
	return jvm.Rules()
}
