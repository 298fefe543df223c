package indexer

// This file asks the checkers what is wrong with some files.

import (
	"context"
	"slices"

	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/analysis"
	"ripple/engine/internal/project/workspace"
	"ripple/index"
)

// A diagnosed is a file in one state of its project.
type diagnosed struct {
	path          string
	tree, setting uint64
}

// A diagnosis holds a file's errors, if a checker could be asked for them.
type diagnosis struct {
	errors  []analysis.Error
	isKnown bool
}

// maxDiagnoses bounds those that are kept for the next question.
const maxDiagnoses = 5000

// Errors returns the errors in some source files of a snapshot, by path. A file that no checker could be asked
// about has no entry.
func (ix *Indexer) Errors(ctx context.Context, snapshot *workspace.Snapshot, paths []string) (map[string][]analysis.Error, error) {
	s, err := loadSetup(snapshot)
	if err != nil {
		return nil, err
	}
	ix.work.Lock()
	defer ix.work.Unlock()
	if ix.life.Err() != nil {
		return nil, errClosed
	}
	defer ix.resetIdleTimer()
	a := ix.useAnalyzers(s)
	if a.diagnoses == nil || len(a.diagnoses) > maxDiagnoses {
		a.diagnoses = map[diagnosed]diagnosis{}
	}
	ix.mu.Lock()
	present := ix.present.generation
	ix.mu.Unlock()

	found := map[string][]analysis.Error{}
	for language, all := range sourceByLanguage(snapshot) {
		var note languageNote
		if present != nil {
			note = present.Languages[language.Info().Name]
		}
		key := func(path string) diagnosed { return diagnosed{path, snapshot.Digest, note.Environment} }
		own := slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
			_, isOwn := slices.BinarySearch(all, path)
			return !isOwn
		})
		missing := slices.DeleteFunc(slices.Clone(own), func(path string) bool {
			_, isKept := a.diagnoses[key(path)]
			return isKept
		})
		if len(missing) > 0 {
			job := &analysis.Job{Tree: snapshot, Paths: all, Memo: note.Memo}
			if present != nil {
				job.Previous = present.factsOf(all)
			}
			var fresh map[string][]analysis.Error
			if err := recovering(func() (err error) {
				fresh, err = a.of(language).Errors(ctx, job, missing)
				return err
			}); err != nil {
				return nil, err
			}
			for _, path := range missing {
				list, isKnown := fresh[path]
				a.diagnoses[key(path)] = diagnosis{list, isKnown}
			}
		}
		for _, path := range own {
			if d := a.diagnoses[key(path)]; d.isKnown {
				found[path] = d.errors
			}
		}
	}
	return found, nil
}

// factsOf returns those that a generation has of some files.
func (g *generation) factsOf(paths []string) map[string]*index.File {
	facts := map[string]*index.File{}
	for _, path := range paths {
		if id, ok := g.graph.Lookup(index.Ref{Path: path}); ok {
			facts[path] = g.graph.Facts(id)
		}
	}
	return facts
}

// sourceByLanguage returns the files that each analyzer reads. A guest goes with its host, if the project has both.
func sourceByLanguage(snapshot *workspace.Snapshot) map[lang.Language][]string {
	paths := map[lang.Language][]string{}
	for _, e := range snapshot.Entries {
		if e.Role == workspace.Source && e.Problem == "" {
			language := snapshot.Languages.OfSource(e.Path)
			paths[language] = append(paths[language], e.Path)
		}
	}
	for language, own := range paths {
		if host := snapshot.Languages.HostOf(language); host != language && paths[host] != nil {
			paths[host] = slices.Sorted(slices.Values(append(paths[host], own...)))
			delete(paths, language)
		}
	}
	return paths
}
