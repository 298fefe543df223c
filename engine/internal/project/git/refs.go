package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
)

// A Range is where a change starts, and where it was asked to end.
type Range struct {
	Base string // a commit, or "" before the first one
	Tip  string // the B of A..B as written, or "" for the working tree
}

func splitRange(ref string) (from, to string, parted bool) {
	from, to, parted = strings.Cut(ref, "...")
	if !parted {
		from, to, _ = strings.Cut(ref, "..")
	}
	return from, to, parted
}

// CheckRef refuses text that no repository could take as a ref or a range.
func CheckRef(ref string) error {
	from, to, _ := splitRange(ref)
	hasControl := strings.ContainsFunc(ref, func(r rune) bool { return r < ' ' })
	if strings.HasPrefix(from, "-") || strings.HasPrefix(to, "-") || hasControl {
		return fmt.Errorf("bad git ref %q: it cannot start with \"-\" or hold a control character; give a branch, a tag or a commit", ref)
	}
	return nil
}

// Resolve reads "A", "A..B", "A...B" or "A...". With three dots the base is where
// the two have parted.
func (r Repo) Resolve(ctx context.Context, ref string) (Range, error) {
	if err := CheckRef(ref); err != nil {
		return Range{}, err
	}
	from, to, parted := splitRange(ref)
	base, err := r.Commit(ctx, cmp.Or(from, "HEAD"))
	if _, unknown := errors.AsType[*unknownRefError](err); unknown && ref == "HEAD" {
		return Range{}, nil // the branch has no commit yet
	}
	if err != nil || to == "" && !parted {
		return Range{Base: base}, err
	}
	tip, err := r.Commit(ctx, cmp.Or(to, "HEAD"))
	if err != nil || !parted {
		return Range{base, to}, err
	}
	out, err := r.Run(ctx, nil, "merge-base", base, tip)
	if foundNothing(err) {
		err = fmt.Errorf("%q has no merge base: %s", ref, r.advice(ctx, "the two share no history; use two dots to compare them"))
	}
	return Range{strings.TrimSpace(string(out)), to}, err
}

type unknownRefError struct{ ref, advice string }

func (e *unknownRefError) Error() string {
	return fmt.Sprintf("unknown git ref %q: %s", e.ref, e.advice)
}

// Commit returns the commit that a name stands for.
func (r Repo) Commit(ctx context.Context, name string) (string, error) {
	out, err := r.Run(ctx, nil, "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{commit}")
	if foundNothing(err) {
		return "", &unknownRefError{name, r.advice(ctx, "see `git branch -a` and `git tag` for the names, or fetch it first")}
	}
	return strings.TrimSpace(string(out)), err
}

// IsShallow reports whether the clone lacks older history.
func (r Repo) IsShallow(ctx context.Context) bool {
	out, _ := r.Run(ctx, nil, "rev-parse", "--is-shallow-repository") // a failure shows elsewhere
	return strings.HasPrefix(string(out), "true")
}

func (r Repo) advice(ctx context.Context, usual string) string {
	if r.IsShallow(ctx) {
		return "this clone is shallow; run `git fetch --unshallow`, or in CI check out with full history"
	}
	return usual
}
