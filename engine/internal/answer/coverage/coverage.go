// Package coverage says what an answer could see, and what it could not.
package coverage

import (
	"cmp"
	"slices"
	"strings"

	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/prose"
)

// Coverage is part of every answer.
type Coverage struct {
	Complete  bool           `json:"complete"`
	Indexing  bool           `json:"indexing"`
	Gaps      []string       `json:"gaps"`
	Languages map[string]int `json:"languages"`         // the number of files in each
	Skipped   []string       `json:"skipped,omitempty"` // on purpose, so no gap

	Reach Reach `json:"-"`

	counts string // of files, as people read them
}

// A Reach says where the gaps of an analysis lie, and so which tests they can concern.
type Reach struct {
	Everywhere bool
	Files      []string // any of whose code may have a use that is not known
	Doubts     bool     // some hide only uses that are recorded as possible
}

// IsEmpty reports whether all that the answer rests on was analysed.
func (r Reach) IsEmpty() bool { return !r.Everywhere && len(r.Files) == 0 && !r.Doubts }

// Of returns the coverage of a view, with every gap that it has.
func Of(v *indexed.View) Coverage { return indexed.Derive(v, takeStock).whole }

// Add notes a gap that may lie anywhere.
func (c *Coverage) Add(gap string) {
	c.AddIn(gap, nil)
	c.Reach.Everywhere = true
}

// AddIn notes a gap that lies in some files. An open end lies in none, as all of it was analysed.
func (c *Coverage) AddIn(gap string, files []string) {
	c.Gaps = append(slices.Clip(c.Gaps), gap)
	c.Reach.Files = slices.Concat(c.Reach.Files, files)
	c.Complete = false
}

// Skip notes something that is passed over on purpose.
func (c *Coverage) Skip(what string) { c.Skipped = append(slices.Clip(c.Skipped), what) }

// Line returns the coverage in one line, without the text of its gaps.
func (c Coverage) Line() string {
	line := "Coverage: complete"
	if c.Indexing {
		line = "Coverage: PARTIAL, still indexing"
	} else if !c.Complete {
		line = "Coverage: PARTIAL"
	}
	line += " (" + cmp.Or(c.counts, "no files in a language that ripple indexes") + ")"
	if len(c.Skipped) > 0 {
		line += "; skipped " + prose.Some(c.Skipped, 2)
	}
	return line + "."
}

// String returns the line, and one more for each gap.
func (c Coverage) String() string {
	var b strings.Builder
	b.WriteString(prose.Fold(c.Line()) + "\n")
	for _, gap := range c.Gaps {
		b.WriteString(prose.Fold("  gap: "+gap) + "\n")
	}
	return b.String()
}
