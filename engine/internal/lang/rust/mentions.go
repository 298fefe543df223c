package rust

import (
	"cmp"
	"slices"
	"strings"

	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
	"ripple/index"
)

// A scanner adds a file's mentions.
type scanner struct {
	reader
	at map[tree.Node]syntax.Link // the mention of the type of each impl block
}

func (r reader) scan() {
	s := scanner{r, map[tree.Node]syntax.Link{}}
	for n := range r.Names() {
		switch {
		case n.Has("string"):
			s.mentionString(n)
		case n.Parent().Is("lifetime", "label", "visibility_modifier"):
		case r.Declares(n):
			s.mentionOverridden(n)
		default:
			s.mentionName(n)
		}
	}
}

// mentionOverridden mentions the member of a trait that a declared name implements.
func (s scanner) mentionOverridden(name tree.Node) {
	if block := name.Parent().Parent().Parent(); block.Is("impl_item") && block.Field("trait").Exists() {
		s.AddOverride(name, typeName(block.Field("trait")).Text()+"."+name.Text())
	}
}

func (s scanner) mentionName(n tree.Node) {
	m := s.Mention(n)
	m.Name = strings.TrimPrefix(m.Name, "r#")
	before := n.Previous()
	after := n.Next()
	if n.Parent().Is("token_tree", "token_repetition") {
		readToken(m, before, after)
	}
	// A path, a macro and a field are no locals, though a shorthand names one too.
	inPath := before.Is("::") || after.Is("::", "!", ":") && !syntax.Whole(n).Has("local")
	isField := n.Is("field_identifier", "shorthand_field_identifier") || n.Parent().Is("shorthand_field_initializer") ||
		n.Parent().Is("token_tree") && strings.HasPrefix(n.Parent().Text(), "{") && before.Is("{", ",")
	m.Scope.Local = m.Scope.Local && !inPath && !isField && !syntax.IsCapitalized(m.Name) && m.Place == syntax.Bare
	m.Scope.Forget()
	s.describeContext(m, n)
	s.noteDependency(m, n)

	inMacro := n.Within("macro_invocation", "macro_definition").Exists()
	switch block := n.Within("impl_item"); {
	case n.Has("module"), n.Within("use_declaration", "extern_crate_declaration").Exists(),
		inMacro && followsUse(n):
		m.Kind = index.Import
		m.Scope.InFile = true
		m.Scope.Local = false
		if inMacro {
			m.Fallback.Silence = syntax.Unexpanded
		}
	case m.Kind == index.Extend && !s.Owner(m.Offset).Kind.IsType():
		m.Kind = index.Read
	case m.Kind == index.Call && syntax.IsCapitalized(m.Name) && s.InBody(m.Offset):
		m.Kind = index.Construct
	case m.Kind == index.Construct && !s.InBody(m.Offset):
		m.Kind = index.Read
	case block.Field("type").Holds(n) && n == typeName(block.Field("type")):
		s.at[block] = s.LinkToLast()
	}
	switch {
	case m.Kind == index.Import:
	case m.Name == "Self": // the server leads only to the block, which is no symbol if its type is in another file
		m.Scope.InFile = true
		m.Links.Same = s.at[n.Within("impl_item")]
	case after.Is("::") && !before.Is("::") && !syntax.IsCapitalized(m.Name):
		// A module, which may pass on what follows.
		m.Scope.InFile = true
	}
}

// noteDependency notes the crate that a path may start with, or that a name is imported from.
func (s scanner) noteDependency(m *syntax.Mention, n tree.Node) {
	startsPath := n.Next().Is("::") && !n.Previous().Is("::") && !n.Next().Next().Is("<", "type_arguments")
	isRenamed := n.Role() == "path" && n.Parent().Is("use_as_clause")
	isWhole := isRenamed || n.Parent().Is("use_declaration", "extern_crate_declaration")
	statement := n.Within("use_declaration").Field("argument")
	first := lexer.WordAt(statement.Text(), 0)
	switch crate := cmp.Or(first, m.Name); {
	case syntax.IsCapitalized(crate),
		slices.Contains([]string{"std", "core", "alloc", "crate", "self", "super"}, crate):
	case statement.Exists() && n.Start() > statement.Start():
		s.Libraries[m.Name] = crate
	case startsPath || isWhole:
		m.Fallback.Outside = crate
	}
}

// readToken tells what a name among a macro's tokens is, by its neighbours.
func readToken(m *syntax.Mention, before, after tree.Node) {
	if before.Is(".") {
		m.Place = syntax.Member
	}
	switch opener := after.Text()[:min(len(after.Text()), 1)]; {
	case opener == "(", after.Is("!") && after.Next().Is("token_tree"), after.Is("::") && after.Next().Is("<"):
		m.Kind = index.Call
	case opener == "{" && syntax.IsCapitalized(m.Name) && !before.Is("for", "impl", "->"):
		m.Kind = index.Construct
	case after.Is(":") && before.Is("{", ","), after.Is("=", "+=", "-=") && m.Place == syntax.Member:
		m.Kind = index.Write
	}
}

// followsUse reports whether a macro's token is in a use declaration.
func followsUse(n tree.Node) bool {
	for n.Previous().Is("::", "identifier", "metavariable", "crate", "super", "self") {
		n = n.Previous()
	}
	return n.Previous().Is("use")
}

// describeContext notes what decides whether a name that the server does not resolve may be a use.
func (s scanner) describeContext(m *syntax.Mention, n tree.Node) {
	if n.Previous().Is("::") {
		qualifier := syntax.Head(n.Previous().Previous())
		if !qualifier.Says("crate", "self", "super", "Self") {
			m.Receiver.Name = qualifier.Text()
		}
	}
	startsPath := n.Next().Is("::") && !n.Next().Next().Is("<", "type_arguments") || syntax.Whole(n).Role() == "path"
	isCrate := startsPath && !syntax.IsCapitalized(m.Name)
	if isCrate || n.Within("attribute").Exists() {
		m.Fallback.Silence = syntax.Harmless
	}
}

// mentionString also adds the constants that a format string names, as "{LIMIT:>4}" does.
func (s scanner) mentionString(n tree.Node) {
	s.AddQuoted(n.Span())
	text := strings.ReplaceAll(n.Text(), "{{", "  ")
	for at := range len(text) {
		if text[at] != '{' || !n.Parent().Is("token_tree") {
			continue
		}
		name := lexer.WordAt(text, at+1)
		if syntax.IsCapitalized(name) && strings.IndexAny(text[at+1+len(name):], "}:") == 0 {
			s.Add(name, n.Start()+at+1, syntax.Bare, index.Read)
		}
	}
}
