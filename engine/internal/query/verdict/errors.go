package verdict

// This file judges the checkers' errors that were not there before.

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/base/source"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/analysis"
	"ripple/engine/internal/query/change"
	"ripple/engine/internal/query/impact"
	"ripple/engine/internal/query/openend"
	"ripple/engine/internal/query/symbolid"
	"ripple/index"
)

// maxChecked bounds the files whose errors are asked for.
const maxChecked = 400

// affectedFiles returns the source files whose code has changed, and then those of their users, the likeliest to
// break first.
func (j *judge) affectedFiles() (paths []string) {
	seen := map[string]bool{}
	add := func(path string) {
		if _, isIndexed := j.g.Lookup(index.Ref{Path: path}); isIndexed && !seen[path] {
			seen[path] = true
			paths = append(paths, path)
		}
	}
	for _, seed := range j.change.Symbols {
		add(seed.Ref.Path)
	}
	for _, path := range slices.Concat(j.change.Reimported, j.change.Unanalysed) {
		add(path)
	}
	for _, mayBreak := range []bool{true, false} {
		for i := range j.users.Hits {
			hit := &j.users.Hits[i]
			if hit.Broken == mayBreak && hit.Role != impact.Callee &&
				(mayBreak || j.mayRetype(j.change.Symbols[hit.Seed])) {
				add(j.g.Ref(hit.ID).Path)
			}
		}
	}
	// An import can break though nothing uses what it brings.
	before := openend.In(j.users.PastView(j.view))
	for _, seed := range j.change.Symbols {
		if id, existed := seed.Before.Get(); existed && seed.Kind == change.Removed && seed.Ref.Name == "" {
			for _, importer := range before.Importers(id) {
				add(j.change.Before.Ref(importer).Path)
			}
		}
	}
	return paths
}

// mayRetype reports whether a change can alter the types that a symbol's users see. A body can, where results are
// inferred.
func (j *judge) mayRetype(seed change.Symbol) bool {
	g, id := j.change.Latest(j.g, seed)
	l := j.view.Snapshot.Languages.OfSource(seed.Ref.Path)
	return seed.Kind != change.Body || !g.Kind(id).Callable() ||
		l.Info().Types.Structural && l.Checks().IsCompiled != nil
}

func (j *judge) addErrors(ctx context.Context, checker Checker) error {
	paths := j.affectedFiles()
	if j.change.Past == nil || len(paths) == 0 {
		return nil
	}
	if more := len(paths) - maxChecked; more > 0 {
		paths = paths[:maxChecked]
		j.gaps = append(j.gaps, fmt.Sprintf("the checker was not asked about %s that use the change", prose.Count(more, "more file")))
	}
	now, err := checker(ctx, j.view.Snapshot, paths)
	var old map[string][]analysis.Error
	if err == nil {
		old, err = checker(ctx, j.change.Past, j.pastFilesFor(now))
	}
	if err != nil {
		j.gaps = append(j.gaps, "the checker's errors are not known: "+err.Error())
		return ctx.Err()
	}
	known := j.newOldErrors(old)
	whole := j.wholeLanguages(now)
	for _, path := range slices.Sorted(maps.Keys(now)) {
		f := j.file(path)
		if f == nil || f.facts == nil {
			continue
		}
		j.checked[path] = true
		for _, e := range known.without(j, f, now[path]) {
			j.addError(f, e, whole[f.language])
		}
	}
	return nil
}

// pastFilesFor returns those whose old errors the present ones may be: their own, and those that code may have
// moved from.
func (j *judge) pastFilesFor(now map[string][]analysis.Error) (paths []string) {
	for path, list := range now {
		if len(list) > 0 {
			paths = append(paths, path)
		}
	}
	for _, seed := range j.change.Symbols {
		if seed.Kind == change.Removed && len(paths) > 0 {
			paths = append(paths, seed.Ref.Path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// A mark is what an error is known by, in any of some ways. What a way does not go by is empty.
type mark struct{ code, path, owner, text, line string }

// marksOf returns an error's marks, the closest first: its line is the same, or its words in the same symbol, or its
// line in another file, or only its symbol.
func marksOf(path string, owner string, text *source.Text, e analysis.Error) [4]mark {
	number, _ := text.Position(e.Start)
	line := strings.TrimSpace(text.Line(number))
	spelled := text.Content[min(e.Start, len(text.Content)):min(e.End, len(text.Content))]
	return [...]mark{
		{code: e.Code, path: path, text: spelled, line: line},
		{code: e.Code, path: path, owner: "." + owner, text: spelled},
		{code: e.Code, text: spelled, line: line},
		{code: e.Code, path: path, owner: "." + owner},
	}
}

// oldErrors holds the errors from before the change by their marks. Each can excuse one of the present.
type oldErrors map[mark][]*bool

func (j *judge) newOldErrors(old map[string][]analysis.Error) oldErrors {
	known := oldErrors{}
	for _, path := range slices.Sorted(maps.Keys(old)) {
		text, err := j.change.Past.Read(path)
		id, existed := j.change.Before.Lookup(index.Ref{Path: path})
		if err != nil || !existed {
			continue
		}
		owner := symbolid.Owners(j.change.Before, id)
		for _, e := range old[path] {
			line, _ := text.Position(e.Start)
			isTaken := new(bool)
			marks := marksOf(path, j.change.Before.Ref(owner(line)).Name, text, e)
			if l := j.view.Snapshot.Languages.OfSource(path); faultOf(l, e) == lang.NameFault {
				j.unfound[index.Ref{Path: path, Name: marks[0].text}] = true
			}
			for _, m := range marks {
				known[m] = append(known[m], isTaken)
			}
		}
	}
	return known
}

// without returns those of a file's errors that are not old. One about an ended name never is.
func (known oldErrors) without(j *judge, f *file, list []analysis.Error) []analysis.Error {
	list = slices.Clone(list)
	for way := range len(marksOf("", "", f.Text, analysis.Error{})) {
		list = slices.DeleteFunc(list, func(e analysis.Error) bool {
			if _, isEnded := j.endedIn(f, e); isEnded && way > 0 {
				return false
			}
			candidates := known[marksOf(f.path, j.ownerAt(f, e.Start).Name, f.Text, e)[way]]
			i := slices.IndexFunc(candidates, func(isTaken *bool) bool { return !*isTaken })
			if i >= 0 {
				*candidates[i] = true
			}
			return i >= 0
		})
	}
	return list
}

// wholeLanguages returns those in which nothing shows that a library is missing.
func (j *judge) wholeLanguages(now map[string][]analysis.Error) map[lang.Language]bool {
	languages := j.view.Snapshot.Languages
	whole := map[lang.Language]bool{}
	for path := range now {
		whole[languages.OfSource(path)] = true
	}
	for path, list := range now {
		l := languages.OfSource(path)
		for _, e := range list {
			if fault := faultOf(l, e); fault == lang.ModuleFault || fault == lang.LibraryFault {
				whole[l] = false
			}
		}
	}
	for info := range j.g.Files() { // a gap's detail is what was not found
		if slices.ContainsFunc(info.Gaps, func(gap index.Gap) bool { return gap.Detail != "" }) {
			whole[languages.OfSource(info.Path)] = false
		}
	}
	return whole
}

func faultOf(l lang.Language, e analysis.Error) lang.Fault {
	if l.Checks().FaultOf == nil {
		return lang.TypeFault
	}
	return l.Checks().FaultOf(e.Code, e.Message)
}

func (j *judge) addError(f *file, e analysis.Error, isWhole bool) {
	fault := faultOf(f.language, e)
	why, _, _ := strings.Cut(e.Message, "\n")
	finding := Finding{Why: strings.TrimSuffix(why, "."), Because: j.causeOf(f, e), ByChecker: true}
	gone, isEnded := j.endedIn(f, e)
	resigned, isResigned := j.resignedAt(f, e)
	switch {
	case isBundled(f.lineAt(e.Start)),
		fault == lang.LibraryFault,
		fault == lang.MemberFault && isOnComponent(f, e.Start):
		return
	case fault == lang.HeirFault && !isEnded:
		return
	case fault == lang.HeirFault:
		finding.Because = gone.Ref
		finding.IsBroken = !words.IsPlain(gone.Member()) || namesHolder(e.Message, gone.Ref)
	case e.MayBeNewer && !isEnded && !isResigned:
	case fault == lang.SyntaxFault:
		finding.IsBroken = !isEmbedded(f) || len(j.syntaxOf(f).Faults) > 0
	case fault == lang.ModuleFault:
		removed, isRemoved := j.removedModule(f, e)
		if !isRemoved && !strings.HasPrefix(strings.Trim(textOf(f, e), `"'`), ".") {
			return // a library that is not installed
		}
		if isRemoved {
			finding.Because, finding.IsBroken = removed, true
		}
	case isEnded && fault == lang.MemberFault && !isWhole && j.mayBeLibraryMember(e, gone):
	case isEnded && (isCompiled(f) || fault == lang.NameFault || fault == lang.MemberFault && !gone.mayBeInherited):
		finding.Because, finding.IsBroken = gone.Ref, true
	case fault == lang.NameFault && (!isWhole || !isCompiled(f)) && j.mayImportFromLibrary(f, e):
	case fault == lang.NameFault && isWhole && isCompiled(f):
		finding.IsBroken = true
	case fault == lang.NameFault:
		g := j.gradeOfUnknown(f, textOf(f, e))
		if g == fine {
			return
		}
		finding.IsBroken = g == broken
	case fault == lang.ArgumentFault && !isCompiled(f) && !f.language.Checks().Calls.AreCounted:
		return // see [judge.addCalls]
	case !isWhole && (fault == lang.VagueFault || j.namesHeirOfLibrary(e.Message)): // its members are not all known
	case isResigned:
		finding.Because, finding.IsBroken = resigned, isCompiled(f) || fault == lang.ArgumentFault
	default:
		finding.IsBroken = isWhole && isCompiled(f) || fault == lang.ArgumentFault && j.callsPlainFunction(f, e)
	}
	j.add(f, e.Span, finding)
}

func textOf(f *file, e analysis.Error) string {
	return f.Content[min(e.Start, len(f.Content)):min(e.End, len(f.Content))]
}

// causeOf returns the changed symbol that an error is in, or else one that its symbol uses, or else its file.
func (j *judge) causeOf(f *file, e analysis.Error) index.Ref {
	line, _ := f.Position(e.Start)
	owner := f.owner(line)
	if hit := j.users.Hit(owner); hit != nil && !hit.Changed {
		return j.change.Symbols[hit.Seed].Ref
	}
	return j.g.Ref(owner)
}

// endedIn returns the ended symbol that an error is about: its name is the last at the place, and is in the message.
func (j *judge) endedIn(f *file, e analysis.Error) (ended, bool) {
	if fault := faultOf(f.language, e); fault != lang.NameFault && fault != lang.MemberFault && fault != lang.HeirFault {
		return ended{}, false
	}
	last := lastWord(textOf(f, e))
	for _, gone := range j.ended[last] {
		isOfComponent := isEmbedded(f) && faultOf(f.language, e) == lang.NameFault &&
			(j.mayBeOfComponent(f, last) || !gone.wasKnownIn(f.path))
		if !gone.isAsProperty && !gone.isAsAttribute && !isOfComponent &&
			gone.language == openend.Household(j.view.Snapshot.Languages, f.path) {
			return gone, true
		}
	}
	return ended{}, false
}

// removedModule returns the file that an import found before the change, if that is gone.
func (j *judge) removedModule(f *file, e analysis.Error) (index.Ref, bool) {
	last := path.Base(strings.Trim(textOf(f, e), "\"'`"))
	spelled := words.Set{}
	for _, word := range words.All(last) {
		spelled[word] = true
	}
	for _, changed := range j.change.Files {
		if changed.New != nil || j.view.Snapshot.Languages.OfSource(changed.Path) != f.language {
			continue
		}
		name := lang.ModuleName(f.language, changed.Path)
		if f.language.Info().Modules.ImportsFolders {
			name = path.Base(path.Dir(changed.Path))
		}
		if last == name || spelled[name] || lang.Stem(last) == name {
			return index.Ref{Path: changed.Path}, true
		}
	}
	return index.Ref{}, false
}

// resignedAt returns a symbol with a new signature or new members that an error is about: it is used in the
// statement, or its type is named in the message.
func (j *judge) resignedAt(f *file, e analysis.Error) (index.Ref, bool) {
	const lookBack = 12 // lines, for a call whose arguments have one each
	first, _ := f.Position(e.Start)
	last, _ := f.Position(e.End)
	isReshaped := func(seed change.Symbol) bool {
		return seed.Kind != change.Body && seed.Kind != change.Rebound &&
			(seed.Kind != change.Added || seed.Ref.Name != seed.Ref.Member())
	}
	var named []index.Ref
	for _, seed := range j.change.Symbols {
		if !isReshaped(seed) || seed.Ref.Name == "" {
			continue
		}
		for _, use := range f.facts.Uses {
			isNear := first-lookBack <= use.Line && use.Line <= last && use.To == seed.Ref && use.Kind != index.Import
			if isNear && (use.Line >= first || isInside(f, f.offsetOf(use.Line, use.Col), e.Start)) {
				return seed.Ref, true
			}
		}
		isUser := j.users.Hit(f.owner(first)) != nil
		for range (words.Set{seed.Ref.Member(): true}).In(e.Message) {
			if isUser && !words.IsPlain(seed.Ref.Member()) || namesHolder(e.Message, seed.Ref) {
				named = append(named, seed.Ref)
			}
		}
	}
	if len(named) == 0 {
		return index.Ref{}, false
	}
	return named[0], true
}

// namesHeirOfLibrary reports whether a message names a type of the project that extends one of a library.
func (j *judge) namesHeirOfLibrary(message string) bool {
	for _, word := range words.All(message) {
		if slices.ContainsFunc(symbolid.NamesOf(j.view)[word], func(id index.ID) bool {
			return extendsLibrary(j.g, id)
		}) {
			return true
		}
	}
	return false
}

// mayBeLibraryMember reports whether a member that a type lacks may be a missing library's, and only share a common
// word with one that is gone.
func (j *judge) mayBeLibraryMember(e analysis.Error, gone ended) bool {
	return words.IsPlain(gone.Member()) && !namesHolder(e.Message, gone.Ref) && j.namesHeirOfLibrary(e.Message)
}

// namesHolder reports whether a message names a member's type.
func namesHolder(message string, ref index.Ref) bool {
	holder, _ := strings.CutSuffix(ref.Name, "."+ref.Member())
	return holder != ref.Name && strings.Contains(message, index.Ref{Name: holder}.Member())
}

// isInside reports whether an offset is within brackets that are opened after a name.
func isInside(f *file, name, offset int) bool {
	between := f.Content[min(name, offset):offset]
	count := func(signs string) (n int) {
		for _, sign := range signs {
			n += strings.Count(between, string(sign))
		}
		return n
	}
	isTag := name > 0 && f.Content[name-1] == '<' && !strings.Contains(strings.ReplaceAll(between, "=>", ""), ">")
	return count("({[") > count(")}]") || isTag
}

// callsPlainFunction reports whether an error is in a call of one of the project's functions that no decorator wraps.
func (j *judge) callsPlainFunction(f *file, e analysis.Error) bool {
	line, _ := f.Position(e.Start)
	return slices.ContainsFunc(f.facts.Uses, func(use index.Use) bool {
		if use.Line != line || use.Kind != index.Call {
			return false
		}
		id, ok := j.g.Lookup(use.To)
		return ok && j.g.Kind(id) == index.KindFunction && !j.isDecorated(id)
	})
}
