package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ripple/engine/internal/base/limit"
	"ripple/engine/internal/lang/template"
	"ripple/engine/internal/project/git"
	"ripple/engine/internal/project/workspace"
	"ripple/engine/internal/query/change"
	"ripple/engine/internal/query/possible"
	"ripple/engine/internal/query/symbolid"
	"ripple/index"
)

// checkChange validates the options that say what has changed, before any indexing,
// and returns the names to analyse first.
func (e *Engine) checkChange(symbols []string, ref string) (names []string, err error) {
	if err := checkNames(symbols, "symbol", "give a git ref instead"); err != nil {
		return nil, err
	}
	if err := git.CheckRef(ref); err != nil {
		return nil, usage("%v", err)
	}
	for _, symbol := range symbols {
		if strings.TrimSpace(symbol) == "" {
			return nil, usage("a symbol is empty: give an ID such as ./src/auth.py:Class.method")
		}
		names = append(names, symbolid.Name(e.languages, symbol))
	}
	return names, nil
}

// checkNames refuses too many names, with the given advice, and any that is too long.
func checkNames(names []string, noun, advice string) error {
	if len(names) > limit.Symbols {
		return usage("%d %ss are more than the %d that one request may name: %s", len(names), noun, limit.Symbols, advice)
	}
	for _, name := range names {
		if len(name) > limit.Name {
			return usage("a %s has %d bytes, and may have %d: give an ID such as ./src/auth.py:Class.method", noun, len(name), limit.Name)
		}
	}
	return nil
}

// change returns what a request asks about: the symbols that it names, and the
// changes since its ref. With neither, those are the changes since HEAD.
func (q *query) change(ctx context.Context, symbols []string, ref string) (*change.Set, error) {
	set := new(change.Set)
	if ref != "" || len(symbols) == 0 {
		var err error
		if set, err = change.Since(ctx, q.Indexer, q.view, cmp.Or(ref, "HEAD"), q.wait); err != nil {
			return nil, err
		}
	}
	for _, symbol := range symbols {
		ids, err := q.resolve(symbol)
		for _, id := range ids {
			set.Name(q.view.Graph, id)
			if g := q.view.Graph; g.Kind(id) == index.KindFile && template.Is(g.Ref(id).Path) {
				set.NameFile(q.view, g.Ref(id).Path)
			}
		}
		if failure, ok := errors.AsType[*symbolid.Error](err); ok && !failure.Ambiguous {
			err = q.addMissing(ctx, set, symbol, failure)
			if err != nil && q.takesWords && q.addWord(set, symbol, failure) {
				continue
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return set, nil
}

// addMissing deals with a name that is not in the index. It may be on its way, or
// be a file that is not code, or a nested function, or a symbol that has just been deleted.
func (q *query) addMissing(ctx context.Context, set *change.Set, symbol string, failure *symbolid.Error) error {
	if q.view.Indexing {
		set.Notes = append(set.Notes, fmt.Sprintf("%q is not in what has been indexed so far.", symbol))
		return nil
	}
	if entry, ok := q.view.Snapshot.Entry(cmp.Or(failure.Path, symbol)); ok && failure.Name == "" {
		if entry.Role != workspace.Source && set.NameFile(q.view, entry.Path) {
			return nil
		}
		why := cmp.Or(entry.Problem, "it is not source in a language that ripple indexes, or it is vendored, test data or excluded")
		return fmt.Errorf("./%s is not analysed: %s", entry.Path, why)
	}
	if q.addRemoved(ctx, set, symbol) || q.addEnclosing(set, failure) {
		return nil
	}
	return q.unknown(failure)
}

// addWord adds a name that is no symbol and no key, and reports whether the project holds it at all.
func (q *query) addWord(set *change.Set, name string, failure *symbolid.Error) bool {
	if failure.Path != "" && strings.ContainsAny(name, `/\`) {
		return false
	}
	word := []string{strings.TrimSpace(name)}
	users, err := possible.Of(q.view, &change.Set{Words: word})
	if err != nil || len(users) == 0 {
		return false
	}
	set.Words = append(set.Words, word...)
	if nearest := symbolid.Nearest(q.view.Graph, word[0], 3); len(nearest) > 0 {
		set.Notes = append(set.Notes, "The nearest symbols are "+strings.Join(nearest, ", ")+".")
	}
	return true
}

// addEnclosing adds the symbol inside which a name is declared, and reports whether there is one.
func (q *query) addEnclosing(set *change.Set, failure *symbolid.Error) bool {
	g := q.view.Graph
	file, indexed := g.Lookup(index.Ref{Path: failure.Path})
	if !indexed {
		return false
	}
	code, ok, _ := q.view.CodeOf(file) // without it, the name stays unknown
	if !ok {
		return false
	}
	id, ok := symbolid.Around(g, q.view.Snapshot.Languages, file, code.Plain, failure.Name)
	if ok {
		set.Name(g, id)
		holder := cmp.Or(g.Ref(id).Name, "its file")
		set.Notes = append(set.Notes, fmt.Sprintf("%s is no symbol of its own: this is for %s, which holds it.", failure.Name, holder))
	}
	return ok
}

// addRemoved adds a symbol that the working tree has lost, and reports whether it has.
func (q *query) addRemoved(ctx context.Context, set *change.Set, symbol string) bool {
	since := set
	if set.Before == nil {
		var err error
		if since, err = change.Since(ctx, q.Indexer, q.view, "HEAD", q.wait); err != nil {
			return false
		}
	}
	id, err := symbolid.Resolve(since.Before, q.view.Snapshot.Languages, q.view.Snapshot.Root(), symbol)
	if err != nil {
		return false
	}
	found := false
	for _, s := range since.Symbols {
		before, _ := s.Before.Get()
		if s.Kind == change.Removed && (before == id || since.Before.FileOf(before) == id) {
			found, set.Before = true, since.Before
			if !slices.Contains(set.Symbols, s) {
				set.Symbols = append(set.Symbols, s)
			}
		}
	}
	return found
}
