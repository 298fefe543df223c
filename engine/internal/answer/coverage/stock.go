package coverage

// This file takes stock of all that a view could not see.

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/project/workspace"
	"ripple/index"
)

// maxGaps bounds the list, as each file may have a trouble of its own.
const maxGaps = 8

const mergeConflict = "resolve the merge conflict, which may hide uses or give them to the wrong symbol"

// A stock is a view's coverage, before it is known what is asked.
type stock struct {
	languages *lang.Set
	general   Coverage // with the gaps of every answer
	troubles  []trouble
	whole     Coverage
}

// A trouble is a gap that lies in one file.
type trouble struct {
	path     string
	kind     kind
	detail   string
	only     []string // the names whose uses it can hide
	isNarrow bool     // it can hide no others
	isConfig bool
}

// A kind is what the troubles that are counted together share.
type kind struct{ title, sentence string }

func takeStock(v *indexed.View) *stock {
	s := &stock{languages: v.Snapshot.Languages}
	s.general = Coverage{Complete: true, Indexing: v.Indexing, Gaps: []string{}, Languages: map[string]int{}}
	var paths []string
	pending := 0
	for file := range v.Graph.Files() {
		paths = append(paths, file.Path)
		s.general.Languages[file.Language]++
		switch {
		case file.Pending && v.Indexing:
			pending++
		case file.Pending && len(file.Gaps) == 0:
			s.note(file.Path, index.Gap{Cause: "the analysis did not finish; ask again"})
		default:
			for _, gap := range file.Gaps {
				s.note(file.Path, gap)
			}
		}
	}
	s.general.counts = strings.Join(countFiles(s.languages, paths, ""), ", ")
	if total := len(paths); v.Indexing {
		s.general.Add(fmt.Sprintf("still indexing, with %d of %s done; ask again for the whole answer", total-pending, prose.Count(total, "file")))
	}
	s.addUnread(v.Snapshot)
	for _, o := range v.Snapshot.Omissions {
		if o.Gap {
			s.general.Add(fmt.Sprintf("%s is %s", o.Name(), o.Reason))
		} else {
			s.general.Skip(fmt.Sprintf("%s (%s)", o.Name(), o.Reason))
		}
	}
	if n := len(s.general.Skipped) - maxGaps; n > 0 {
		s.general.Skipped = append(s.general.Skipped[:maxGaps], fmt.Sprintf("%d more", n))
	}
	s.whole = s.with(s.troubles)
	return s
}

// note adds a gap of a source file.
func (s *stock) note(file string, gap index.Gap) {
	s.troubles = append(s.troubles, trouble{
		path:     file,
		kind:     kind{s.languages.TitleOf(file), gap.Cause},
		detail:   gap.Detail,
		only:     gap.Names,
		isNarrow: gap.Reach == index.OnlyNames,
	})
}

// addUnread accounts for the files that are not in the graph.
func (s *stock) addUnread(snapshot *workspace.Snapshot) {
	foreign := map[string]int{} // by extension
	var strays []string
	for _, e := range snapshot.Entries {
		switch extension := path.Ext(e.Path); {
		case s.languages.IsUnindexed(e.Path) && s.isUsedBy(extension):
			s.troubles = append(s.troubles, trouble{
				path: e.Path,
				kind: kind{extension, "not analysed, so uses in them are missing"},
			})
		case s.languages.IsUnindexed(e.Path):
			foreign[extension]++
		case snapshot.IsStray(e):
			strays = append(strays, e.Path)
		case e.Minified():
			s.general.Skip(e.Path + " (minified)")
		case e.TooLarge:
			s.general.Skip(e.Path + " (too large to search)")
		case e.Role == workspace.Source && e.Problem != "":
			s.note(e.Path, index.Gap{Cause: "skipped: " + e.Problem})
		case e.Role == workspace.Source && e.Malformed:
			s.note(e.Path, index.Gap{Cause: mergeConflict})
		case (e.Malformed || e.Problem != "") && snapshot.Configures(e.Path):
			sentence := fmt.Sprintf("%s cannot be read, so imports may not resolve: %s", prose.Printable(e.Path), cmp.Or(e.Problem, "it has a syntax error"))
			s.troubles = append(s.troubles, trouble{path: e.Path, kind: kind{sentence: sentence}, isConfig: true})
		}
	}
	for _, extension := range slices.Sorted(maps.Keys(foreign)) {
		s.general.Skip(prose.Count(foreign[extension], extension+" file"))
	}
	s.general.Skipped = append(s.general.Skipped, countFiles(s.languages, strays, "stray ")...)
}

// isUsedBy reports whether files with an extension can use any of the indexed code.
func (s *stock) isUsedBy(extension string) bool {
	return slices.ContainsFunc(s.languages.All(), func(l lang.Language) bool {
		return s.general.Languages[l.Info().Name] > 0 && l.Info().IsUsedBy(extension)
	})
}

// countFiles returns phrases such as "3 stray Java files".
func countFiles(languages *lang.Set, files []string, adjective string) (phrases []string) {
	for _, l := range languages.All() {
		for _, count := range languages.Count(l, files) {
			phrases = append(phrases, prose.Count(count.Files, adjective+count.Title+" file"))
		}
	}
	return phrases
}

// with returns the coverage that has a gap for each kind of some troubles, the commonest first.
func (s *stock) with(troubles []trouble) Coverage {
	files := map[kind][]string{}
	details := map[kind][]string{}
	for _, t := range troubles {
		if n := len(files[t.kind]); n == 0 || files[t.kind][n-1] != t.path {
			files[t.kind] = append(files[t.kind], t.path)
		}
		if t.detail != "" && !slices.Contains(details[t.kind], t.detail) {
			details[t.kind] = append(details[t.kind], t.detail)
		}
	}
	cov := s.general
	for _, k := range slices.SortedFunc(maps.Keys(files), func(a, b kind) int {
		return cmp.Or(
			len(files[b])-len(files[a]),
			strings.Compare(a.title, b.title),
			strings.Compare(a.sentence, b.sentence),
		)
	}) {
		gap := k.sentence
		if k.title != "" {
			gap = fmt.Sprintf("%s (%s): %s", prose.Count(len(files[k]), k.title+" file"), prose.Some(files[k], 2), gap)
		}
		if len(details[k]) > 0 {
			gap += ": " + prose.Some(details[k], 2)
		}
		cov.AddIn(gap, nil)
	}
	for _, t := range troubles {
		if t.isNarrow {
			cov.Reach.Doubts = true
		} else {
			cov.Reach.Files = append(cov.Reach.Files, t.path)
		}
	}
	if n := len(cov.Gaps) - maxGaps; n > 1 {
		cov.Gaps = append(cov.Gaps[:maxGaps:maxGaps], fmt.Sprintf("and %d more kinds of gap", n))
	}
	return cov
}
