package engine

import (
	"slices"

	"ripple/engine/internal/answer/document"
	"ripple/engine/internal/answer/tokens"
)

// underCeiling returns the text that write gives for the greatest size, up to some most, with
// which it is under the request's ceiling. It tries none below the least.
func (r Request) underCeiling(least, most int, write func(size int) (string, error)) (string, error) {
	const sample = 16 // bytes for each token: a longer text is too long, whatever it holds
	for size := most; ; {
		text, err := write(size)
		if err != nil || r.Ceiling == 0 || len(text) <= r.Ceiling || size <= least {
			return text, err
		}
		counted := text[:min(len(text), sample*r.Ceiling)]
		length := float64(tokens.Count(masked(Answer{Text: counted}).Text)) * float64(len(text)) / float64(len(counted))
		if length <= float64(r.Ceiling) {
			return text, nil
		}
		size = max(int(0.95*float64(size)*float64(r.Ceiling)/length), least)
	}
}

// fit writes as much of a document as fits both a size in bytes, if there is one, and the ceiling.
func (r Request) fit(d *document.Document, format document.Format, size int) (string, error) {
	if size == 0 && r.Ceiling > 0 {
		size = 8 * r.Ceiling
	}
	return r.underCeiling(min(size, r.Ceiling), size, func(size int) (string, error) {
		fitted := *d
		fitted.Notes = slices.Clone(d.Notes)
		fitted.LeftOut = slices.Clone(d.LeftOut)
		fitted.Fit(format, size)
		return fitted.Write(format), nil
	})
}
