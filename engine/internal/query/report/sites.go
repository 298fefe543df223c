package report

// This file lists every use, a part at a time if they are many.

import (
	"fmt"
	"slices"
)

// CountSites returns the number of direct and possible uses that are listed.
func (r *Impact) CountSites() int { return len(r.Sites) + len(r.PossibleSites) }

// WithSites returns the report with only n of its uses, from an offset. The possible ones count after the direct.
func (r *Impact) WithSites(offset, n int) *Impact {
	total := r.CountSites()
	if offset == 0 && n >= total {
		return r
	}
	start, end := min(offset, total), min(min(offset, total)+n, total)
	part := *r
	direct := len(r.Sites)
	part.Sites = r.Sites[min(start, direct):min(end, direct)]
	part.PossibleSites = r.PossibleSites[max(start-direct, 0):max(end-direct, 0)]
	note := fmt.Sprintf("Of the %d sites and possible uses, this lists %d, after the first %d.", total, end-start, start)
	if end < total {
		part.NextOffset = end
		note += fmt.Sprintf(" For the next, ask again with offset %d.", end)
	}
	part.Notes = append(slices.Clip(r.Notes), note)
	return &part
}
