package c

// This file holds what resolves names where there is no server.

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/program"
	"ripple/engine/internal/lang/analysis"
	"ripple/engine/internal/lang/sketch"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
	"ripple/index"
)

type sketcher struct {
	*syntax.Sketcher
	locals map[string][]local // by name, in order
}

// A local is a variable of a function. The query leaves most to the server, as a macro can
// make any statement look like a declaration.
type local struct {
	syntax.Span           // in which it is seen
	statement, declarator tree.Node
}

func (r reader) sketch() {
	s := sketcher{r.StartSketch(), map[string][]local{}}
	s.SeesMembers, s.Special = true, s.special
	for _, m := range r.Mentions {
		if m.Place == syntax.Module {
			s.Terms[m.Offset] = &sketch.Term{Op: sketch.Module, Name: m.Name}
			s.Top.Stars = append(s.Top.Stars, s.Terms[m.Offset])
		}
	}
	for n := range r.Tree.Root().All() {
		statement := n.Parent()
		isOutermost := n.Role() == "declarator" && !strings.HasSuffix(statement.Kind(), "_declarator")
		switch {
		case isOutermost && !statement.Is("new_expression", "type_descriptor"):
			s.declare(statement, n)
		case strings.HasSuffix(n.Kind(), "_specifier"):
			s.link(lastPart(n.Field("name")), n.Field("body").Exists())
		case n.Is("enumerator") && !statement.Parent().Part("class", "struct").Exists():
			s.importEnumerator(n.Field("name"))
		}
	}
	s.Finish()
	for _, t := range r.twins {
		s.Terms[t.heading.span().End-1] = &sketch.Term{Op: sketch.Free, Name: t.other.Text(r.text), Scope: s.Top}
	}
	s.noteRivals(r.preprocessed)
	s.noteMacros(r.preprocessed)
}

// importEnumerator puts a member of a plain enum at the top of the file in scope there.
func (s sketcher) importEnumerator(name tree.Node) {
	enum, _ := syntax.Split(s.Owner(name.Start()).Name)
	if enum != "" && !strings.Contains(enum, ".") && s.Declares(name) {
		s.Top.Import(name.Text(), (&sketch.Term{Op: sketch.OwnType, Scope: s.Top, In: enum}).Dot(name.Text()))
	}
}

func (s sketcher) declare(statement, declarator tree.Node) {
	name := lastPart(declaredName(declarator))
	symbol := s.DeclaredBy(name)
	if symbol == nil {
		block := name.Within("compound_statement", "for_statement", "for_range_loop",
			"function_definition", "lambda_expression", "declaration", "field_declaration")
		if block == statement && block.Is("declaration") {
			block = block.Within("compound_statement", "for_statement", "if_statement", "while_statement")
		}
		if block != statement || block.Is("for_range_loop") {
			s.locals[name.Text()] = append(s.locals[name.Text()], local{syntax.Span{
				Start: name.Start(),
				End:   block.End(),
			}, statement, declarator})
		}
		return
	}
	switch typ := statement.Field("type"); {
	case statement.Is("type_definition"):
		if typ.Field("name").Says(name.Text()) {
			s.link(name, typ.Field("body").Exists())
		} else {
			symbol.Type = s.Type(typ)
		}
		return
	case declaresFunction(declaredName(declarator)):
		symbol.Result = sketch.Or(symbol.Result, s.valueOf(statement, declarator))
	default:
		symbol.Type = s.valueOf(statement, declarator)
	}
	isFunction := symbol.Result != nil
	isStatic := says(statement, "static")
	isMember := statement.Within("field_declaration_list").Exists()
	if isMember && (isFunction || isStatic) || !isMember && !isStatic {
		s.link(name, statement.Is("function_definition") || !isMember && !isFunction && !says(statement, "extern"))
	}
}

// link ties the symbol that a name declares to its namesakes.
func (s sketcher) link(name tree.Node, defines bool) {
	if symbol := s.DeclaredBy(name); symbol != nil && defines {
		symbol.Linkage = index.Provide
	} else if symbol != nil {
		symbol.Linkage = cmp.Or(symbol.Linkage, index.Require)
	}
}

// valueOf returns the term for what a declarator holds or returns.
func (s sketcher) valueOf(statement, declarator tree.Node) *sketch.Term {
	typ := statement.Field("type")
	switch {
	case typ.Is("placeholder_type_specifier") && statement.Is("for_range_loop"):
		return &sketch.Term{Op: sketch.Element, Of: s.Term(statement.Field("right"))}
	case typ.Is("placeholder_type_specifier"):
		return s.Term(declarator.Field("value"))
	case declaredName(declarator).Parent().Is("array_declarator"):
		return &sketch.Term{Op: sketch.Instance, Of: &sketch.Term{Op: sketch.Array, Of: s.Type(typ)}}
	}
	return &sketch.Term{Op: sketch.Instance, Of: s.Type(typ)}
}

// special returns the term for a local, or for a name after "::".
func (s sketcher) special(n tree.Node) *sketch.Term {
	if !n.Has("identifier") || n.Has("member") {
		return nil
	}
	qualified := n
	for qualified.Parent().Is("template_type", "template_function") && qualified.Role() == "name" {
		qualified = qualified.Parent()
	}
	if qualified.Role() == "scope" {
		qualified = qualified.Parent()
	}
	if qualified.Role() == "name" && qualified.Parent().Is("qualified_identifier") {
		return s.after(qualified.Parent().Field("scope"), n)
	}
	for _, l := range slices.Backward(s.locals[n.Text()]) {
		if l.Holds(n.Start()) && n.Is("identifier") {
			t := &sketch.Term{Op: sketch.Variable}
			if !l.declarator.Holds(n) {
				t.Of = s.valueOf(l.statement, l.declarator)
			}
			return t
		}
	}
	if n.Is("field_identifier") && !n.Parent().Is("field_initializer") {
		return syntax.Unknown(n.Text())
	}
	return nil
}

// after returns the term for a name that follows a qualifier. IDs leave namespaces out.
func (s sketcher) after(qualifier, name tree.Node) *sketch.Term {
	switch {
	case qualifier.Says("std"):
		return sketch.Root("std", name.Text())
	case syntax.IsCapitalized(qualifier.Text()):
		return s.Type(qualifier).Dot(name.Text())
	}
	return &sketch.Term{Op: sketch.Free, Name: name.Text(), Scope: s.Top}
}

// scopeRules is [lang.Resolving.Rules]. An include is the file beside its includer, or else the
// only one whose path ends so.
func scopeRules(tree analysis.Tree, _ program.Project) *sketch.Rules {
	byName := map[string][]string{}
	for _, file := range tree.Paths() {
		if info.Owns(file) {
			byName[path.Base(file)] = append(byName[path.Base(file)], file)
		}
	}
	return &sketch.Rules{
		Module: func(from, name string) (string, bool) {
			namesakes := byName[path.Base(name)]
			if beside := path.Join(path.Dir(from), name); slices.Contains(namesakes, beside) {
				return beside, false
			}
			found := slices.DeleteFunc(slices.Clone(namesakes), func(file string) bool {
				return !strings.HasSuffix("/"+file, "/"+name)
			})
			if len(found) != 1 {
				return "", len(found) == 0
			}
			return found[0], false
		},
		Wrappers:    []string{"unique_ptr", "shared_ptr"},
		Collections: []string{"vector", "deque", "list", "set", "span"},
	}
}
