package annotate

import (
	"cmp"
	"fmt"

	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/query/change"
	"ripple/engine/internal/query/impact"
	"ripple/index"
)

// A Place is one site of an impacted symbol.
type Place struct {
	Span
	Path  string
	Label string // the symbol and its role
	Code  string // the line, with secrets masked
}

// maxCode is the most of a line that a place quotes, in bytes.
const maxCode = 200

// Places returns the sites of the n symbols that a change can most likely break, best
// first, and how many symbols that leaves out. Open gives the buffer of a file.
func Places(
	v *indexed.View, c *change.Set, n int, open func(path string, code *indexed.Code) *Buffer,
) (places []Place, omitted int, err error) {
	reader := indexed.Reader{View: v}
	r := impact.Of(v.Graph, v.Snapshot.Languages, c)
	buffers := map[string]*Buffer{}
	hits := r.Ranked(n)
	for _, hit := range hits {
		for _, site := range r.Sites(hit, reader.Plain) {
			code, ok := reader.Code(site.Path)
			if !ok {
				continue
			}
			if buffers[site.Path] == nil {
				buffers[site.Path] = open(site.Path, code)
			}
			span, _ := buffers[site.Path].Find(site.Line, site.Col)
			line := prose.Printable(prose.Around(code.Line(site.Line), site.Col, maxCode))
			places = append(places, Place{span, site.Path, describe(r, hit), line})
		}
	}
	return places, len(r.Hits) - len(hits), reader.Err
}

func describe(r *impact.Result, hit *impact.Hit) string {
	name := func(ref index.Ref) string { return prose.Printable(cmp.Or(ref.Name, ref.Path)) }
	role := hit.Role.String()
	switch {
	case hit.Role == impact.Transitive:
		role = "via " + name(r.ViaRef(hit.Link))
	case hit.Foreign:
		role = "possible " + role
	}
	if hit.Test {
		role = "test, " + role
	}
	return fmt.Sprintf("%s (%s)", name(r.Graph.Ref(hit.ID)), role)
}
