package verdict

// This file finds the imports and the paths that name a file which is gone.

import (
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/filepattern"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/template"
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
	if j.change.Past == nil {
		return
	}
	for _, removed := range j.removedFiles() {
		id, wasIndexed := before.Lookup(index.Ref{Path: removed})
		if !wasIndexed {
			continue
		}
		for _, edge := range before.Users(id) {
			f := j.file(before.Ref(edge.Other).Path)
			if edge.Kinds&index.Import == 0 || f == nil || f.facts == nil {
				continue
			}
			spelled := j.oldImports(edge.Other, removed)
			for _, m := range j.syntaxOf(f).Mentions {
				if m.Kind == index.Import && slices.Contains(spelled, m.Name) && !isResolvedAt(f, m) {
					why := "the module " + m.Name + " is gone"
					j.add(f, spanOf(m.Offset, m.Name), Finding{Why: why, Because: index.Ref{Path: removed}, IsBroken: true})
				}
			}
		}
	}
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
				names = append(names, m.Name)
			}
		}
	}
	return names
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
				}
			}
		}
		for _, at := range j.keys.Outside(j.g, index.Files.Ref(removed)) {
			j.addLostFileAt(at, removed)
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
	// Any other name may be that of a file which is written, built or fetched.
	isRelative := lang.HasAnyPrefix(strings.TrimLeft(f.Content[offset:], "\"'`"), "./", "../")
	isLoaded := template.Is(removed) || isRelative && f.facts != nil
	isSure := isLoaded && !lang.IsMigration(f.path) && (f.facts != nil || template.Is(f.path))
	j.add(f, spanOf(offset, ""), Finding{Why: "the file " + pattern + " is gone", Because: index.Ref{Path: removed}, IsBroken: isSure})
}
