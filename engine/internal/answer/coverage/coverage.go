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

	counts string // of files, as people read them
}

// Of returns the coverage of a view, with every gap that it has.
func Of(v *indexed.View) Coverage { return indexed.Derive(v, takeStock).whole }

// Add notes a gap.
func (c *Coverage) Add(gap string) {
	c.Gaps = append(slices.Clip(c.Gaps), gap)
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
	b.WriteString(c.Line() + "\n")
	for _, gap := range c.Gaps {
		b.WriteString("  gap: " + gap + "\n")
	}
	return b.String()
}
