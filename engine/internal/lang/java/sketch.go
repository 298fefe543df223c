package java

// This file holds what resolves names where there is no server.

import (
	"ripple/engine/internal/base/program"
	"ripple/engine/internal/lang/analysis"
	"ripple/engine/internal/lang/jvm"
	"ripple/engine/internal/lang/sketch"
	"ripple/index"
)

func (r reader) sketch() {
	s := r.StartSketch()
	s.SeesMembers, s.Top.IsShared = true, true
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
	for _, m := range r.Mentions { // an accessor may be one of a Kotlin property
		if t := s.Terms[m.Offset]; t != nil && m.Kind == index.Call {
			t.Alias = propertyOf(m.Name)
		}
	}
}

func scopeRules(analysis.Tree, program.Project) *sketch.Rules {
	return jvm.Rules()
}
