package analysis

import (
	"slices"

	"ripple/index"
)

// A Focus is the part of a project's mentions on which one question rests. The zero value
// is none of them, which leaves the declarations.
type Focus struct {
	Words  []string    // the mentions of these, under any alias
	Bodies []index.Ref // all the mentions inside these symbols

	// Hierarchy adds what decides which methods override which.
	Hierarchy bool
}

// IsEmpty reports whether the focus holds no mention.
func (f Focus) IsEmpty() bool { return len(f.Words)+len(f.Bodies) == 0 && !f.Hierarchy }

// Less returns what a focus holds and another does not.
func (f Focus) Less(other Focus) Focus {
	return Focus{less(f.Words, other.Words), less(f.Bodies, other.Bodies), f.Hierarchy && !other.Hierarchy}
}

// With returns what either focus holds.
func (f Focus) With(other Focus) Focus {
	other = other.Less(f)
	return Focus{
		Words:     slices.Concat(f.Words, other.Words),
		Bodies:    slices.Concat(f.Bodies, other.Bodies),
		Hierarchy: f.Hierarchy || other.Hierarchy,
	}
}

// Covers reports whether a focus, which may be nil, holds all of another.
func (f *Focus) Covers(other Focus) bool { return f != nil && other.Less(*f).IsEmpty() }

func less[T comparable](list, others []T) (rest []T) {
	seen := map[T]bool{}
	for _, item := range others {
		seen[item] = true
	}
	for _, item := range list {
		if !seen[item] {
			seen[item] = true
			rest = append(rest, item)
		}
	}
	return rest
}
