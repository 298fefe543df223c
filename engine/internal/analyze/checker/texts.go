package checker

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"ripple/engine/internal/base/source"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/analysis"
)

// Texts is the source of the tree that a checker sees. Each file is read once, when it is first needed.
type Texts struct {
	Paths   []string // in order
	Hashes  map[string]uint64
	Skipped []string // the source that is not to be read, in order

	overlaid []string
	read     map[string]func() (*source.Text, error)
	scripts  map[string]func() (*source.Text, error) // of the files that embed their code
}

// NewTexts returns the texts of some of a tree's files, which are in one language.
func NewTexts(l lang.Language, tree analysis.Tree, paths []string) *Texts {
	t := &Texts{
		Paths:    paths,
		Hashes:   make(map[string]uint64, len(paths)),
		Skipped:  tree.Skipped(),
		overlaid: tree.Overlaid(),
		read:     make(map[string]func() (*source.Text, error), len(paths)),
		scripts:  map[string]func() (*source.Text, error){},
	}
	for _, path := range paths {
		hash, _ := tree.Hash(path)
		t.Hashes[path] = hash
		t.read[path] = sync.OnceValues(func() (*source.Text, error) {
			text, err := tree.Read(path)
			if err != nil {
				return nil, LocalError{err}
			}
			if text.Hash != hash { // its places would not be those in its facts
				return nil, LocalError{fmt.Errorf("%s changed while it was being indexed: ask again", path)}
			}
			return text, nil
		})
		if l.Info().Embeds(path) {
			t.scripts[path] = sync.OnceValues(func() (*source.Text, error) {
				text, err := t.Whole(path)
				if err != nil {
					return nil, err
				}
				return lang.Script(l, path, text), nil
			})
		}
	}
	return t
}

// Has reports whether a file is one of the paths.
func (t *Texts) Has(path string) bool { return t.read[path] != nil }

// Whole returns the text of one of the paths.
func (t *Texts) Whole(path string) (*source.Text, error) { return t.read[path]() }

// Script returns the code in that text, which is all that a checker reads; see [lang.Files.Extract].
func (t *Texts) Script(path string) (*source.Text, error) {
	if script := t.scripts[path]; script != nil {
		return script()
	}
	return t.Whole(path)
}

// Hides reports whether the tree differs from the disk at a path, or under it.
func (t *Texts) Hides(file string) bool {
	return slices.ContainsFunc(t.overlaid, func(overlaid string) bool {
		return overlaid == file || strings.HasPrefix(overlaid, file+"/")
	})
}
