package php

// This file reads the types that members have only in their comments.

import (
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang/sketch"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// A documentedType is the one class that a member's comment gives it.
type documentedType struct {
	symbol, written string
	nameAt          int // the offset of the last part of what is written
	isResult        bool
}

var typeTag = lazy.Regexp(`@(var|return)\s+(?:\?|null\|)?(\$this|[\\\w]*[A-Z]\w*|self|static)(?:\|null)?(?:\s|\*)`)

func (r *reader) noteDocumented(symbol int, f *syntax.Found) {
	start := r.CommentStart(f.Start)
	comment := r.Text.Content[start:f.Start]
	at := typeTag().FindStringSubmatchIndex(comment)
	if at == nil || strings.Contains(r.Text.Content, "@template") { // the type may then be a parameter
		return
	}
	written := comment[at[4]:at[5]]
	offset := start + at[4] + strings.LastIndexByte(written, '\\') + 1
	r.documented = append(r.documented, documentedType{f.FullName(), written, offset, comment[at[2]] == 'r'})
	r.Expose(symbol, syntax.Span{Start: start + at[4], End: start + at[5]})
	r.Details[symbol].Comment += written
}

func (r *reader) mentionDocumented() {
	for _, d := range r.documented {
		if name := d.written[strings.LastIndexByte(d.written, '\\')+1:]; syntax.IsCapitalized(name) {
			r.Add(name, d.nameAt, syntax.Bare, index.Read|index.Unwritten)
		}
	}
	slices.SortStableFunc(r.Mentions, func(a, b syntax.Mention) int { return a.Offset - b.Offset })
}

// addDocumented gives those types to the members that declare none.
func (s sketcher) addDocumented() {
	for _, d := range s.file.documented {
		s.Terms[d.nameAt] = s.named(d.written, s.Tree.At(d.nameAt))
		slot := &s.Symbols[d.symbol].Type
		if d.isResult {
			slot = &s.Symbols[d.symbol].Result
		}
		if *slot == nil {
			*slot = &sketch.Term{Op: sketch.Instance, Of: s.Terms[d.nameAt]}
		}
	}
}
