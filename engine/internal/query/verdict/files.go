package verdict

// This file finds the imports and the paths that name a file which is gone.

import (
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/filepattern"
	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/template"
	"ripple/engine/internal/query/change"
	"ripple/engine/internal/query/keys"
	"ripple/index"
)

// removedFiles returns those that the change has deleted, or moved.
func (j *judge) removedFiles() (paths []string) {
	for _, f := range j.change.Files {
		if _, exists := j.view.Snapshot.Entry(f.Path); !exists && f.New == nil {
			paths = append(paths, f.Path)
		}
	}
	return paths
}

// addImports adds the imports that found a removed file, and now find nothing.
func (j *judge) addImports() {
	before := j.change.Before
	for _, removed := range j.removedFiles() {
		id, wasIndexed := before.Lookup(index.Ref{Path: removed})
		if !wasIndexed {
			j.addImportsOfAsset(removed)
			continue
		}
		if j.change.Past == nil {
			continue
		}
		for _, edge := range before.Users(id) {
			f := j.file(before.Ref(edge.Other).Path)
			if edge.Kinds&index.Import == 0 || f == nil || f.facts == nil {
				continue
			}
			spelled := j.oldImports(edge.Other, removed)
			for _, m := range j.syntaxOf(f).Mentions {
				if m.Kind == index.Import && slices.Contains(spelled, importAt(f.Content, m)) && !isResolvedAt(f, m) {
					why := "the module " + m.Name + " is gone"
					j.addBroken(f, spanOf(m.Offset, m.Name), why, removed)
				}
			}
		}
	}
}

// addImportsOfAsset adds those of a removed file that is no source. A checker takes any name of its kind on trust.
func (j *judge) addImportsOfAsset(removed string) {
	name := path.Base(removed)
	for info := range j.g.Files() {
		if !words.Filter(info.Loose).MayHold(lastWord(name)) {
			continue
		}
		f := j.file(info.Path)
		if f == nil || f.facts == nil || !f.language.Checks().RunsInPages || !strings.Contains(f.Content, name) {
			continue
		}
		for _, m := range j.syntaxOf(f).Mentions {
			if m.Place == syntax.Module && strings.Contains(m.Name, name) && j.namesOnly(f, m.Name, removed) &&
				!j.mayBeMade(removed) {
				j.addBroken(f, spanOf(m.Offset, m.Name), "the file "+m.Name+" is gone", removed)
			}
		}
	}
}

// namesOnly reports whether the path of an import, which is relative or starts with an alias, fits a removed
// file and no other.
func (j *judge) namesOnly(f *file, spelled, removed string) bool {
	spelled, _, _ = strings.Cut(spelled, "?")
	if strings.HasPrefix(spelled, ".") {
		return path.Join(path.Dir(f.path), spelled) == removed
	}
	for _, pattern := range filepattern.In(f.path, spelled) {
		fits := func(other string) bool { return filepattern.Fits(pattern, other) }
		return lang.HasAnyPrefix(spelled, "@/", "~/") && fits(removed) &&
			!slices.ContainsFunc(j.view.Snapshot.Paths(), fits)
	}
	return false
}

// oldImports returns how a symbol's imports spelled a file before the change.
func (j *judge) oldImports(user index.ID, file string) (names []string) {
	before := j.change.Before
	text, err := j.change.Past.Read(before.Ref(user).Path)
	if err != nil {
		return nil
	}
	d := j.view.Snapshot.Languages.Read(before.Ref(user).Path, text)
	for use := range before.Places(user) {
		if use.To != (index.Ref{Path: file}) || use.Kind&index.Import == 0 {
			continue
		}
		for _, m := range d.Mentions {
			if m.Offset == text.LineStart(use.Line)+use.Col-1 {
				names = append(names, importAt(text.Content, m))
			}
		}
	}
	return names
}

// importAt returns the name of an imported module, after those of the packages that it is in.
func importAt(text string, m syntax.Mention) string {
	before := text[:m.Offset]
	return before[strings.LastIndexAny(before, " \t\n\"'`(,{")+1:] + m.Name
}

// isResolvedAt reports whether a mention, or the name after it in a dotted import, leads into the project.
func isResolvedAt(f *file, m syntax.Mention) bool {
	line, col := f.Position(m.Offset)
	return slices.ContainsFunc(f.facts.Uses, func(use index.Use) bool {
		return use.Line == line && (use.Col == col || use.Col == col+len(m.Name)+1) && !use.To.IsOutside()
	})
}

// addLostFiles adds the strings and templates that spell a removed file's name, where no other file fits that.
func (j *judge) addLostFiles() {
	for _, removed := range j.removedFiles() {
		if lang.IsAboutProject(removed) {
			continue
		}
		for _, r := range j.keys.Loading(removed) {
			pattern := j.g.Ref(r.Key)
			f := j.file(j.g.Ref(r.User).Path)
			for use := range j.g.Places(r.User) {
				if use.To == pattern && f != nil {
					j.addLostFile(f, f.offsetOf(use.Line, use.Col), pattern.Name, removed)
					j.addListedFile(f, pattern.Name, removed)
				}
			}
		}
		for _, at := range j.keys.Outside(j.g, index.Files.Ref(removed)) {
			j.addLostFileAt(at, removed)
		}
	}
}

// addListedFile adds the strings that name a removed module in a list, where their file loads modules by such names.
func (j *judge) addListedFile(f *file, pattern, removed string) {
	stem := lang.Stem(removed)
	spelled := strings.Replace(pattern, "*", stem, 1)
	fits := func(other string) bool { return filepattern.Fits(spelled, other) }
	if f.language != j.view.Snapshot.Languages.OfSource(removed) || !strings.Contains(pattern, "/*") ||
		filepattern.IsGlob(spelled) ||
		!fits(removed) || slices.ContainsFunc(j.view.Snapshot.Paths(), fits) {
		return
	}
	for offset, word := range (words.Set{lastWord(stem): true}).In(f.Content) {
		line := strings.TrimSpace(f.lineAt(offset))
		if strings.Trim(line, `"',`) == stem && isInString(f.facts, offset) && !f.isNew(offset) {
			span := spanOf(max(offset+len(word)-len(stem), 0), stem)
			j.addBroken(f, span, "the module "+spelled+" is gone", removed)
		}
	}
}

func (j *judge) addLostFileAt(at keys.Place, removed string) {
	f := j.file(at.Path)
	if f == nil {
		return
	}
	offset := f.offsetOf(at.Line, at.Col)
	for _, pattern := range filepattern.In(at.Path, f.Content[offset:min(offset+200, len(f.Content))]) {
		j.addLostFile(f, offset, pattern, removed)
		return
	}
}

func (j *judge) addLostFile(f *file, offset int, pattern, removed string) {
	fits := func(other string) bool { return filepattern.Fits(pattern, other) }
	isItsName := path.Base(pattern) == path.Base(removed) || path.Base(pattern) == lang.Stem(removed)
	if filepattern.IsGlob(pattern) || !isItsName || slices.ContainsFunc(j.view.Snapshot.Paths(), fits) {
		return
	}
	isSure := (f.facts != nil || template.Is(f.path)) && !lang.IsMigration(f.path) &&
		j.mustLoad(f, offset, pattern, removed)
	finding := Finding{Why: "the file " + pattern + " is gone", Because: index.Ref{Path: removed}, IsBroken: isSure}
	j.add(f, spanOf(offset, ""), finding)
}

// assets holds the extensions of the files that programs read, and seldom write.
var assets = strings.Fields(".css .gif .ico .jpg .less .png .scss .sql .svg .ttf .webp .woff .woff2")

var renderingChain = lazy.Regexp(`(?i)(?:render|layout|template)\w*(?:\.|->)\w+\(\z`)

// mustLoad reports whether a path in code or in a template can only mean a removed file. Any other
// may be a URL, or a file that is written, built or fetched.
func (j *judge) mustLoad(f *file, offset int, pattern, removed string) bool {
	isRelative := lang.HasAnyPrefix(strings.TrimLeft(f.Content[offset:], "\"'`"), "./", "../")
	switch {
	case isRelative && f.facts != nil:
		return true
	case path.Base(pattern) != path.Base(removed): // it has no extension
		lead := strings.TrimRight(sighting{file: f, offset: offset}.near(), "\"'`")
		isView := template.Is(removed) || viewsFolder().MatchString(removed)
		return isView && (rendering().MatchString(lead) || renderingChain().MatchString(lead))
	case template.Is(removed):
		return true
	case f.isNew(offset) || j.mayBeMade(removed):
		return false
	case f.facts != nil && f.facts.Symbols[0].Flags&index.TestCode != 0:
		return strings.Contains(pattern, "/") && lang.IsFixture(removed)
	}
	isTelling := strings.Contains(pattern, "/") || isDistinctive(words.Camel(lang.Stem(removed)))
	return template.Is(f.path) ||
		isTelling && (j.view.Snapshot.Languages.IsSource(removed) || slices.Contains(assets, path.Ext(removed)))
}

// mayBeMade reports whether a removed file may now be built, fetched or served: the change has another
// rule of what git ignores, or a new file of the same stem, or writes its name anew. A file that has moved is not.
func (j *judge) mayBeMade(removed string) bool {
	name := path.Base(removed)
	stem, _, _ := strings.Cut(name, ".")
	isAdded := func(f change.File) bool { return f.Old == nil && f.New != nil }
	if slices.ContainsFunc(j.change.Files, func(f change.File) bool {
		return isAdded(f) && path.Base(f.Path) == name
	}) {
		return false
	}
	return slices.ContainsFunc(j.change.Files, func(f change.File) bool {
		isSource := isAdded(f) && strings.HasPrefix(path.Base(f.Path), stem+".")
		isNamed := strings.Count(contentOf(f.New), name) > strings.Count(contentOf(f.Old), name)
		return isSource || isNamed && !lang.IsProse(f.Path) || path.Base(f.Path) == ".gitignore"
	})
}
