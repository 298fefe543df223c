package resolve

// This file records the mentions that may use a symbol, though nothing resolved them. With
// it, each mention of a declared name is a use, known to be something else, or a doubt.

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/analyze/outline"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/sketch"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

func (r *resolver) addDoubts() {
	originals := r.originalNames()
	absent := r.absentImports()
	modulesAreValues := r.Language.Info().Types.ModulesAreValues
	unimported := make([]bool, len(r.doc.Mentions))
	hidden := map[string]bool{}
	for i := range r.doc.Mentions {
		m, a := &r.doc.Mentions[i], r.answers[i]
		doubt := func(space index.Space, name string, as outline.Role) {
			if r.doubt(m, space.Ref(name), as) && space == index.Unimported {
				hidden[name] = true
			}
		}
		original, isBound := originals[m.Name]
		isImported := isBound && m.Scope.InFile && !a.leadsOutside
		if r.mayDifferInCase(m, a) {
			r.use(m, index.Folded.Ref(strings.ToLower(m.Name)), m.Kind)
		}
		switch {
		case len(a.targets) > 0 && !r.answersItself(m, a):
			r.noteNamespace(m, a)
		case m.Place == syntax.Quoted:
			doubt(index.Quoted, m.Name, outline.AsSymbol)
		case m.Place == syntax.Member && !a.found:
			r.doubtMember(m)
			if m.Receiver.IsName && unimported[i-1] {
				doubt(index.Unimported, m.Name, outline.AsTopLevel)
			}
		case m.Place == syntax.Member && m.Kind == index.Call && modulesAreValues && a.leadsOutside:
			doubt(index.Library, m.Name, outline.AsMember)
		case m.Fallback.Silence == syntax.Harmless && m.Kind == index.Write:
		case m.Scope.Local || m.Place != syntax.Bare && m.Place != syntax.Key:
		case r.mayHoldNamesake(m, a):
			doubt(index.Unresolved, m.Name, outline.AsSymbol)
		case isImported && r.isBuiltIn(r.doc.Libraries[m.Name]):
		case isImported:
			unimported[i] = true
			doubt(index.Unimported, m.Name, outline.AsTopLevel)
			if original != m.Name {
				doubt(index.Unimported, original, outline.AsTopLevel)
			}
		case m.Place == syntax.Key:
			if m.Fallback.Silence != syntax.Harmless && r.isOpenKey(m, a) {
				r.doubtKey(m, a)
			}
		case a.found, !a.bySyntax && r.isQualifiedOutside(m, absent):
		case absent[m.Name]:
			doubt(index.Unimported, m.Name, outline.AsSymbol)
		case r.doc.Global || m.Scope.InFile || !m.Scope.TopLevel:
			doubt(index.Unresolved, m.Name, outline.AsSymbol)
		default:
			doubt(index.Unresolved, m.Name, outline.AsTopLevel)
		}
	}
	r.noteUnimported(hidden)
}

// originalNames returns what each name that an import binds is called in its module.
func (r *resolver) originalNames() map[string]string {
	originals := map[string]string{}
	for _, binding := range r.doc.Bindings {
		originals[binding.Name] = binding.Original
	}
	return originals
}

// mayDifferInCase reports whether nothing was found for a function's or a class's name, where that may be
// only for the case of its letters.
func (r *resolver) mayDifferInCase(m *syntax.Mention, a answer) bool {
	isCode := m.Kind&(calls|index.Construct|index.Extend) != 0 || m.Place == syntax.Bare && !m.Scope.Local
	return r.Language.Info().Types.IgnoresCase && isCode && len(a.targets) == 0 && !a.leadsOutside &&
		words.Of(m.Name) == m.Name
}

// addShorthands records the keys that are also their values, where only the value is known.
func (r *resolver) addShorthands() {
	for _, i := range r.mentionsWhere(isAnsweredAsValue) {
		m := &r.doc.Mentions[i]
		r.doubt(m, index.Keywords.Ref(m.Name), outline.AsMember)
	}
}

// doubt records a mention as a use of a name, and reports whether the project declares that name in some role.
func (r *resolver) doubt(m *syntax.Mention, name index.Ref, as outline.Role) bool {
	if r.Vocabulary[name.Name]&as == 0 || m.Kind&index.Override != 0 {
		return false
	}
	r.use(m, name, m.Kind)
	return true
}

// doubtMember records a member of a value of unknown type, and the field that it may be a generated accessor of.
func (r *resolver) doubtMember(m *syntax.Mention) {
	r.doubt(m, index.Untyped.Ref(m.Name), outline.AsSymbol)
	if property := r.Language.Names().Property; property != nil && r.Vocabulary[m.Name]&outline.AsGenerated != 0 {
		r.doubt(m, index.Untyped.Ref(property(m.Name)), outline.AsMember)
	}
}

// doubtKey records a key of a literal, a call or a pattern whose type is not known.
func (r *resolver) doubtKey(m *syntax.Mention, a answer) {
	switch {
	case r.Language.Info().Types.ModulesAreValues && m.TakesMember():
		r.doubtMember(m)
	case r.Vocabulary[m.Name]&outline.AsMember == 0:
		if isConstantName(m.Name) {
			r.doubt(m, index.Keywords.Ref(m.Name), outline.AsTopLevel)
		}
	case m.Kind != index.Override:
		r.use(m, index.Keywords.Ref(syntax.Join(m.Receiver.Name, m.Name)), m.Kind)
	case a.bySyntax: // it declares a symbol, and no checker has said whether that stands for a field
		r.use(m, index.Keywords.Ref(m.Name), index.Write)
	}
}

// isConstantName reports whether a name is in capitals. As a keyword, it may stand for a setting of that name.
func isConstantName(name string) bool {
	return len(name) > 1 && syntax.IsCapitalized(name) && name == strings.ToUpper(name)
}

// isAnsweredAsValue reports whether a key that is also its value, as in "{a}", has led to no member.
func isAnsweredAsValue(m *syntax.Mention, a answer) bool {
	return m.Place == syntax.Key && m.Scope.InFile && !slices.ContainsFunc(a.targets, func(t target) bool {
		parent, _ := syntax.Split(t.Facts().Name)
		return parent != "" && !t.within
	})
}

// mayHoldNamesake reports whether a call is of a local that is named after a symbol, and
// no checker has said what it holds.
func (r *resolver) mayHoldNamesake(m *syntax.Mention, a answer) bool {
	term := r.doc.Terms[m.Offset]
	return a.bySyntax && m.Place == syntax.Bare && m.Scope.InFile && term != nil && term.Op == sketch.Variable
}

// answersItself reports whether a key is its own definition, as it is in a literal of no known type.
func (r *resolver) answersItself(m *syntax.Mention, a answer) bool {
	if m.Place != syntax.Key || len(a.places) != 1 {
		return false
	}
	return a.places[0].Path == r.doc.Path && a.places[0].Start == m.Offset
}

// isOpenKey reports whether nothing says what a key belongs to.
func (r *resolver) isOpenKey(m *syntax.Mention, a answer) bool {
	if callee, isArgument := m.Links.Callee.Get(); isArgument && !a.asked {
		// It is a parameter, unless the function takes any.
		return isConstantName(m.Name) ||
			slices.ContainsFunc(r.answers[callee].targets, func(t target) bool { return t.Is(syntax.AnyKeyword) })
	}
	after := strings.TrimLeft(textAfter(r.doc, m), " \t\n")
	isShorthand := m.Kind == index.Write && strings.IndexAny(after, ",}") == 0 // its answer is the variable
	return !a.found || r.answersItself(m, a) || isShorthand && len(a.places) == 1 && r.isLocal(a.places[0])
}

// noteNamespace records a module that is used as a value, which hands on all that it exports.
func (r *resolver) noteNamespace(m *syntax.Mention, a answer) {
	if m.Implied.Default && len(a.targets) == 1 && a.targets[0].IsFile() { // it is handed on, and has no default
		r.use(m, index.Namespaces.Ref(a.targets[0].File.Path), index.Read)
	}
	if !r.Language.Info().Types.ModulesAreValues || m.Kind != index.Read || m.Place == syntax.Quoted {
		return
	}
	for _, t := range a.targets {
		if t.IsFile() && IsUsedAsValue(r.doc, m) {
			r.use(m, index.Namespaces.Ref(t.File.Path), index.Read)
		}
	}
}

// IsUsedAsValue reports whether no member is taken of a mention.
func IsUsedAsValue(d *syntax.Document, m *syntax.Mention) bool {
	after := strings.TrimLeft(textAfter(d, m), " \t\n?!")
	return !strings.HasPrefix(after, ".")
}

// textAfter returns the rest of a file, from the end of a mention.
func textAfter(d *syntax.Document, m *syntax.Mention) string {
	return d.Text.Content[min(m.Offset+len(m.Name), len(d.Text.Content)):]
}

// isQualifiedOutside reports whether a name is qualified by something that the project does
// not have, as in Regex::new.
func (r *resolver) isQualifiedOutside(m *syntax.Mention, absent map[string]bool) bool {
	switch qualifier := m.Receiver.Name; {
	case qualifier == "":
		return false
	case r.Vocabulary[qualifier]&(outline.AsTopLevel|outline.AsOther) != 0,
		r.Vocabulary[qualifier] != 0 && syntax.IsCapitalized(qualifier):
		return absent[qualifier]
	default: // a crate or a namespace has no members, but may pass on the project's names
		return syntax.IsCapitalized(qualifier) || r.Vocabulary[m.Name]&outline.AsGlobal == 0
	}
}

// absentImports returns the names that the file imports, and the server does not find.
// An import inside a macro shows nothing, as the server may have passed over that too.
func (r *resolver) absentImports() map[string]bool {
	names := map[string]bool{}
	for i := range r.doc.Mentions {
		m, a := &r.doc.Mentions[i], r.answers[i]
		isAbsent := (a.asked || !a.bySyntax) && !a.found && len(a.targets) == 0
		if isAbsent && m.Kind == index.Import && m.Place == syntax.Bare && m.Fallback.Silence != syntax.Unexpanded {
			names[m.Name] = true
		}
	}
	return names
}

func (r *resolver) isBuiltIn(module string) bool {
	isBuiltIn := r.Language.Info().Libraries.IsBuiltIn
	return isBuiltIn != nil && isBuiltIn(module)
}

// noteUnimported adds a gap for each import that did not resolve, though the project has a
// module of that name. It matters only to the names that the file then lacks.
func (r *resolver) noteUnimported(hidden map[string]bool) {
	if len(hidden) == 0 || r.Servers.Gaps.Unimported == "" {
		return
	}
	names := slices.Sorted(maps.Keys(hidden))
	for i, m := range r.doc.Mentions {
		if m.Place != syntax.Module || len(r.answers[i].targets) > 0 || r.answers[i].leadsOutside {
			continue
		}
		if r.isBuiltIn(m.Fallback.Outside) {
			continue
		}
		stem, _, _ := strings.Cut(path.Base(m.Name), ".")
		isRelative := m.Fallback.Outside == "" && !lexer.IsName(m.Name) && stem == path.Base(m.Name)
		if isRelative || r.Vocabulary[stem]&outline.AsOther != 0 {
			before := r.doc.Text.Content[:m.Offset]
			packages := before[len(strings.TrimRightFunc(before, func(r rune) bool {
				return r == '.' || lexer.InWord(r)
			})):]
			r.gaps = append(r.gaps, index.Gap{
				Cause: r.Servers.Gaps.Unimported, Detail: cmp.Or(packages+m.Name, "."),
				Reach: index.OnlyNames, Names: names,
			})
		}
	}
}
