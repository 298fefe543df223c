package verdict

// This file finds the names that a change has ended, and the places that still spell them.

import (
	"regexp"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/template"
	"ripple/engine/internal/query/change"
	"ripple/engine/internal/query/keys"
	"ripple/engine/internal/query/openend"
	"ripple/engine/internal/query/symbolid"
	"ripple/index"
)

// An ended is a symbol that is gone from where its users found it.
type ended struct {
	index.Ref
	kind     index.Kind
	language lang.Language // its household
	holder   string        // its type, or else its module
	isMember bool
	users    map[index.Ref]bool // before the change

	overrides          bool // a library is seen to have a member of its name, or often has
	mayBeInherited     bool // or only could have
	hasUnseenNamesake  bool // values of other types are likely to have one
	isDecorated        bool
	isGivenToTemplates bool
	isAsProperty       bool // it is a getter, under the name by which a template reads it
	isAsAttribute      bool // it is one, under the name by which a framework lets any code read it
}

func (e ended) isCode() bool { return e.kind.Callable() || e.kind.IsType() }

// wasKnownIn reports whether a file declared or used the symbol.
func (e ended) wasKnownIn(path string) bool {
	for user := range e.users {
		if user.Path == path {
			return true
		}
	}
	return e.Path == path
}

func (j *judge) endedNames() map[string][]ended {
	before, languages := j.change.Before, j.view.Snapshot.Languages
	names := map[string][]ended{}
	for _, seed := range j.change.Symbols {
		id, existed := seed.Before.Get()
		word := words.Of(strings.TrimRight(seed.Ref.Member(), "?!="))
		if !existed || word == "" || seed.Kind != change.Removed && seed.Kind != change.Hidden || seed.Ref.IsOutside() {
			continue
		}
		if languages.IsSchema(seed.Ref.Path) || j.isMisread(seed.Ref.Path) { // and then it may only be out of sight
			continue
		}
		if old, id, ok := j.change.Former(seed); ok && isBundled(old.Line(before.Symbol(id).Decls[0].NameLine)) {
			continue
		}
		word = asSpoken(languages.OfSource(seed.Ref.Path), word)
		e := j.newEnded(id, word)
		if e.kind != index.KindConstructor && !before.Is(id, index.Implicit) {
			names[word] = append(names[word], e)
			j.addOtherNames(names, word, e, id)
		}
	}
	return names
}

// isBundled reports whether a line is so long that a bundler must have written it.
func isBundled(line string) bool {
	const longest = 4000
	return len(line) > longest
}

// newEnded describes a symbol from before the change, which its users spell as a word.
func (j *judge) newEnded(id index.ID, word string) ended {
	before, languages := j.change.Before, j.view.Snapshot.Languages
	ref, parent := before.Ref(id), before.Parent(id)
	e := ended{
		Ref: ref, kind: before.Kind(id), language: openend.Household(languages, ref.Path),
		holder: before.Ref(parent).Member(), users: map[index.Ref]bool{}, isDecorated: hasDecorator(before, id),
	}
	e.isMember = e.holder != ""
	e.isGivenToTemplates = e.isDecorated && template.IsRegistered(j.oldCode(id))
	if !e.isMember {
		e.holder = lang.ModuleName(languages.OfSource(e.Path), e.Path)
	}
	for _, edge := range before.Users(id) {
		e.users[before.Ref(edge.Other)] = e.users[before.Ref(edge.Other)] || edge.Count > 0
	}
	isHeir := extendsLibrary(before, parent)
	isHelper := e.isMember && strings.HasSuffix(e.holder, "Helper") && e.language.Checks().Calls.BareCalls
	e.overrides = before.OverridesForeign(id) || isHeir && (j.callsBase(id) || lang.IsOftenInherited(word)) ||
		e.isMember && j.gaveWayToLibrary(e.holder) || e.kind.IsType() && j.gaveWayToLibrary(word) ||
		isHelper && template.IsBuiltIn(word)
	e.mayBeInherited = e.overrides || isHeir && !isDistinctive(word)
	_, hasHolder := j.g.Lookup(e.holderRef())
	e.hasUnseenNamesake = e.kind.Callable() && j.wrapsNamesake(id) ||
		isHeir && !hasHolder && isOnlyLibrarys(before, parent)
	return e
}

// addOtherNames adds those under which templates and frameworks read an ended getter.
func (j *judge) addOtherNames(names map[string][]ended, word string, e ended, id index.ID) {
	if !e.isMember || e.language.Info().Modules.Loading != lang.ByName {
		return
	}
	if match := getter().FindStringSubmatch(word); match != nil {
		property := e
		property.isAsProperty = true
		name := strings.ToLower(match[1]) + match[2]
		names[name] = append(names[name], property)
	}
	derived, signature := e.language.Names().Derived, j.change.Before.Symbol(id).Signature
	if derived == nil || !strings.Contains(signature, "()") { // with a parameter, it only converts a column
		return
	}
	e.isAsAttribute = true
	for _, name := range derived(e.Member(), signature) {
		if name != word && !strings.Contains(j.oldCode(id), name) && !j.isColumn(name) {
			names[name] = append(names[name], e)
		}
	}
}

// asSpoken returns a method's name as its callers spell it.
func asSpoken(l lang.Language, name string) string {
	if rest, ok := strings.CutPrefix(name, l.Checks().Unspoken); ok && rest != name && syntax.IsCapitalized(rest) {
		return strings.ToLower(rest[:1]) + rest[1:]
	}
	return name
}

var getter = lazy.Regexp(`^(?:get|is|has)([A-Z])(\w*)$`)

// gaveWayToLibrary reports whether the project has no type of a name any more, and the change imports one.
func (j *judge) gaveWayToLibrary(name string) bool {
	if len(symbolid.NamesOf(j.view)[name]) > 0 {
		return false
	}
	return j.isWrittenAnew(name, func(line string) bool {
		return lang.HasAnyPrefix(line, "use ", "import ", "from ") && lastWord(line) == name
	})
}

func extendsLibrary(g *index.Graph, class index.ID) bool {
	return slices.ContainsFunc(index.Ancestry(class, g.Bases), func(ancestor index.ID) bool {
		return len(keys.Provided(g, ancestor, index.Bases)) > 0
	})
}

// isOnlyLibrarys reports whether no other file uses a type, so that only a library can have had one.
func isOnlyLibrarys(g *index.Graph, class index.ID) bool {
	return !slices.ContainsFunc(g.Users(class), func(edge index.Edge) bool {
		return g.FileOf(edge.Other) != g.FileOf(class)
	})
}

// wrapsNamesake reports whether a function from before the change called an unknown one of its own name.
func (j *judge) wrapsNamesake(id index.ID) bool {
	before := j.change.Before
	return slices.ContainsFunc(before.Uses(id), func(edge index.Edge) bool {
		return before.Ref(edge.Other) == index.Untyped.Ref(before.Ref(id).Member())
	})
}

// callsBase reports whether a method from before the change spoke of its base.
func (j *judge) callsBase(id index.ID) bool { return baseWord().MatchString(j.oldCode(id)) }

// oldCode returns that of a changed symbol from before the change.
func (j *judge) oldCode(id index.ID) string {
	changed, _ := j.change.File(j.change.Before.Ref(id).Path)
	text, decl := contentOf(changed.Old), j.change.Before.Symbol(id).Decls[0]
	return text[min(decl.Start, len(text)):min(decl.End, len(text))]
}

var baseWord = lazy.Regexp(`\b(?:super|override)\b|\bparent::|\bbase\.`)

// isDistinctive reports whether a name is of several words, and so unlikely to mean anything else.
func isDistinctive(name string) bool {
	name = strings.Trim(name, "_")
	return strings.Contains(name, "_") || !words.IsPlain(name) && name != strings.ToUpper(name)
}

// A sighting is a place that spells an ended name, and at which nothing is resolved.
type sighting struct {
	*file
	offset int
	word   string
}

func (s sighting) before() string { return s.Content[:s.offset] }
func (s sighting) after() string  { return s.Content[s.offset+len(s.word):] }

// lineBefore returns the part of a sighting's line that comes before it.
func (s sighting) lineBefore() string { return s.before()[strings.LastIndexByte(s.before(), '\n')+1:] }

// near returns the text just before a sighting.
func (s sighting) near() string {
	const length = 120
	return s.Content[max(s.offset-length, 0):s.offset]
}

// sightings returns the places of some words outside comments and prose, less those that declare or use a symbol.
func (j *judge) sightings(names words.Set) (found []sighting) {
	for _, e := range j.view.Snapshot.Entries {
		filter := e.Words
		if id, isIndexed := j.g.Lookup(index.Ref{Path: e.Path}); isIndexed {
			filter = words.Filter(j.g.Info(id).Loose)
		}
		if e.Minified() || !filter.MayHoldAny(names) {
			continue
		}
		f := j.file(e.Path)
		if f == nil {
			continue
		}
		places := names.In(f.Content)
		if f.facts != nil {
			places = syntax.Loose(f.facts, f.Text, places)
		}
		for offset, word := range places {
			line := strings.TrimSpace(f.lineAt(offset))
			isComment := f.facts == nil && lang.HasAnyPrefix(line, "# ", "// ", "<%#", "{#", "<!--", "-- ")
			if !isComment && !isBundled(line) {
				found = append(found, sighting{f, offset, word})
			}
		}
	}
	return found
}

func (j *judge) addEndedNames() {
	names := words.Set{}
	for word := range j.ended {
		names[word] = true
	}
	byWord := map[string][]sighting{}
	for _, s := range j.sightings(names) {
		byWord[s.word] = append(byWord[s.word], s)
	}
	for word, list := range byWord {
		n := &name{
			judge: j, word: word, sightings: list,
			provided: map[index.Ref]bool{}, lacked: map[index.Ref]bool{}, declaring: map[string]*regexp.Regexp{},
			local: map[*file]bool{},
		}
		for _, s := range list {
			if finding, ok := n.judgeAt(s); ok {
				j.add(s.file, spanOf(s.offset, word), finding)
			}
		}
	}
}

// A name is one ended word, with its sightings.
type name struct {
	*judge
	word      string
	sightings []sighting

	provided  map[index.Ref]bool        // see [name.isProvided]
	lacked    map[index.Ref]bool        // see [name.isLacked]
	declaring map[string]*regexp.Regexp // see [name.declares]
	local     map[*file]bool            // see [name.isLocalIn]
}

// A grade is how sure it is that a sighting fails.
type grade uint8

const (
	fine grade = iota
	suspect
	broken
)

// judgeAt returns the worst that any symbol of the name makes of a sighting.
func (n *name) judgeAt(s sighting) (Finding, bool) {
	worst, because := fine, index.Ref{}
	for _, e := range n.ended[n.word] {
		isMarked := lang.HasAnyPrefix(s.after(), "?", "! ", "!(", "!\n")
		if strings.ContainsAny(e.Member(), "?!") != isMarked && n.languageOf(e).Checks().Calls.BareCalls {
			continue // it is another method
		}
		if g := n.gradeOf(s, e); g > worst {
			worst, because = g, e.Ref
		}
	}
	why := because.Name + " is gone"
	hasMoved := because.Name == because.Member() &&
		len(n.namesakes(n.view.Snapshot.Languages.OfSource(because.Path))) > 0
	if _, isThere := n.g.Lookup(because); isThere || hasMoved {
		why = because.Name + " is no longer found from here"
	}
	return Finding{Why: why, Because: because, IsBroken: worst == broken}, worst != fine
}

// isOwn reports whether a sighting is in the source of an ended symbol's language.
func (n *name) isOwn(s sighting, e ended) bool {
	return s.facts != nil && openend.Household(n.view.Snapshot.Languages, s.path) == e.language
}

func (n *name) languageOf(e ended) lang.Language { return n.view.Snapshot.Languages.OfSource(e.Path) }

func (n *name) gradeOf(s sighting, e ended) grade {
	if e.isAsProperty &&
		(!template.Is(s.path) || !strings.HasSuffix(s.before(), ".") || n.languageOf(e).Checks().Calls.BareCalls) {
		return fine
	}
	if e.isAsAttribute && (s.receiver() == "" || strings.HasPrefix(s.after(), "(")) {
		return fine
	}
	if n.isOfLackingType(s, e) {
		return broken
	}
	if template.Is(s.path) {
		return n.inTemplate(s, e)
	}
	if s.facts == nil {
		return n.inSettings(s, e)
	}
	if literal, ok := syntax.SpanAt(s.facts.Strings, s.offset); ok {
		return n.inString(s, e, literal)
	}
	if openend.Household(n.view.Snapshot.Languages, s.path) != e.language {
		return fine
	}
	return n.inCode(s, e)
}

// byNameAlone grades a sighting that nothing but its spelling ties to a symbol.
func (n *name) byNameAlone(e ended) grade {
	switch {
	case e.mayBeInherited || n.isProvided(e):
		return fine
	case e.hasUnseenNamesake:
		return suspect
	case isDistinctive(n.word) || e.kind.IsType() && len(n.word) > 5 && !n.isSpelledWidely():
		return broken
	}
	return suspect
}

// isSpelledWidely reports whether a word stands in so many places that it must mean something else in most.
func (n *name) isSpelledWidely() bool {
	const many = 20
	return len(n.sightings) > many
}

func (n *name) namesakes(l lang.Language) []index.ID {
	var ids []index.ID
	for _, e := range n.ended[n.word] {
		ids = append(ids, symbolid.NamesOf(n.view)[e.Member()]...)
		var others []string
		capitalized := strings.ToUpper(n.word[:1]) + n.word[1:]
		if prefix := n.languageOf(e).Checks().Unspoken; prefix != "" {
			others = append(others, n.word, prefix+capitalized)
		}
		if e.isAsProperty {
			others = append(others, n.word, "get"+capitalized, "is"+capitalized, "has"+capitalized)
		}
		if e.isAsAttribute {
			others = append(others, n.word, words.Camel(n.word))
		}
		for _, other := range others {
			ids = append(ids, symbolid.NamesOf(n.view)[other]...)
		}
	}
	return slices.DeleteFunc(ids, func(id index.ID) bool {
		return l == nil ||
			openend.Household(n.view.Snapshot.Languages, n.g.Ref(id).Path) != l &&
				n.g.Info(id).Language != l.Info().Name
	})
}

// isProvided reports whether anything of an ended symbol's language still provides its name: a symbol, a
// column, an attribute that is assigned, a key of a table.
func (n *name) isProvided(e ended) bool {
	isProvided, isKnown := n.provided[e.Ref]
	if !isKnown {
		isProvided = len(n.namesakes(e.language)) > 0 || slices.ContainsFunc(n.sightings, func(s sighting) bool {
			return n.isSource(s, e)
		})
		n.provided[e.Ref] = isProvided
	}
	return isProvided
}

// isSource reports whether a sighting may be where the others get an ended symbol's name from.
func (n *name) isSource(s sighting, e ended) bool {
	switch {
	case template.Is(s.path):
		return n.languageOf(e).Checks().RunsInPages && s.isInScript() && (s.provides() || s.isBound())
	case !n.isOwn(s, e) || lang.IsMigration(s.path):
		return false
	case n.declares(s, e):
		return true
	case !s.provides():
		return false
	}
	rest, _, _ := strings.Cut(s.after(), "\n")
	isCopy := false
	for offset := range (words.Set{s.word: true}).In(rest) {
		isCopy = isCopy || lang.HasAnySuffix(rest[:offset], ".", "->", "::")
	}
	isLocal := e.isMember && slices.ContainsFunc(n.syntaxOf(s.file).Mentions, func(m syntax.Mention) bool {
		return m.Offset == s.offset && m.Place == syntax.Bare && (m.Scope.Local || m.Scope.Declares)
	})
	return !isCopy && !isLocal
}

// declares reports whether a sighting's line provides an ended name in a way of its language that makes no symbol.
func (n *name) declares(s sighting, e ended) bool {
	pattern := n.languageOf(e).Checks().Declaring
	if pattern == "" {
		return false
	}
	if n.declaring[pattern] == nil {
		n.declaring[pattern] = regexp.MustCompile(strings.ReplaceAll(pattern, "NAME", regexp.QuoteMeta(n.word)))
	}
	return n.declaring[pattern].MatchString(s.lineAt(s.offset))
}

var (
	assigned = lazy.Regexp(`\A[ \t]*(?:\|\|)?=[^=>~]`)
	keyed    = lazy.Regexp(`\A["']?(?::[^:]|["']\]?[ \t]*=[^=])`)
	aliased  = lazy.Regexp(`(?i)\sas\s+["'\x60]?\z`)
)

// provides reports whether a sighting gives its name a value: it is assigned, is a key, or is a query's alias.
func (s sighting) provides() bool {
	before := s.before()
	return assigned().MatchString(s.after()) || s.isKey() || aliased().MatchString(before[max(len(before)-8, 0):])
}

// isKey reports whether a sighting is the key of an entry in a table.
func (s sighting) isKey() bool {
	isSpaced := strings.HasSuffix(s.before(), " ") &&
		lang.HoldsAny(s.lineAt(s.offset), "if ", "while ", "for ", " ? ", "case ", "except ")
	return keyed().MatchString(s.after()) && !isSpaced && !lang.HasAnySuffix(s.before(), ".", "->", "::")
}
