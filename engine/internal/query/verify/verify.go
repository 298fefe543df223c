// Package verify measures how well the context serves one repository, by its own
// commits, and says so when it finds no evidence that it does.
package verify

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"

	"ripple/engine/internal/analyze/indexer"
	"ripple/engine/internal/answer/coverage"
	"ripple/engine/internal/base/cache"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/project/git"
	"ripple/engine/internal/project/workspace"
	"ripple/engine/internal/query/change"
	"ripple/engine/internal/query/history"
	"ripple/engine/internal/query/selection"
	"ripple/index"
)

// MinCases is the number of cases below which an interval means nothing.
const MinCases = 5

const budget = 4000

// A Result is the report, and whether the code that it was measured on was seen whole.
type Result struct {
	Text     string
	Complete bool
}

// Run mines up to n cases from a project's commits, and grades the context on them.
// Of the working tree, it looks only at the names of the files.
func Run(ctx context.Context, project *workspace.Workspace, n int, wait indexer.Wait) (_ Result, err error) {
	repo := git.Repo{Dir: project.Root()}
	null := func(format string, args ...any) Result {
		why := fmt.Sprintf(format, args...)
		return Result{fmt.Sprintf("NULL RESULT for %s: %s\n", prose.Printable(repo.Dir), why), true}
	}
	if _, ok := git.Top(repo.Dir); !ok {
		return null("it is not a git repository, so it has no history."), nil
	}
	snapshot, err := project.Snapshot(ctx)
	if err != nil {
		return Result{}, err
	}
	if !slices.ContainsFunc(snapshot.Paths(), func(path string) bool { return snapshot.Languages.Of(path) != nil }) {
		return null("it has no file in a language that ripple indexes."), nil
	}
	head, err := repo.Resolve(ctx, "HEAD")
	if err != nil {
		return Result{}, err
	} else if head.Base == "" {
		return null("too little history: it has no commits."), nil
	}
	dir, err := scratch()
	if err != nil {
		return Result{}, err
	}
	defer os.RemoveAll(dir)
	w, err := history.Open(ctx, snapshot.Languages, repo, head.Base, n, dir, wait)
	if err != nil {
		return Result{}, err
	}
	defer func() { err = errors.Join(err, w.Close(), w.Remove()) }()

	if len(w.Cases) >= MinCases {
		return grade(ctx, w, repo.Dir)
	}
	advice := ""
	if repo.IsShallow(ctx) {
		advice = " This clone is shallow: run `git fetch --unshallow`."
	} else if w.View != nil && !coverage.Of(w.View).Complete {
		advice = "\n" + strings.TrimSpace(coverage.Of(w.View).String())
	}
	return null("too little history: %s gave %s that changed 2 to 10 functions together, and it takes %d.%s",
		prose.Count(w.Commits, "commit"), prose.Count(len(w.Cases), "case"), MinCases, advice), nil
}

func scratch() (string, error) {
	shared, err := cache.Shared()
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(shared, 0o700); err != nil {
		return "", err
	}
	return os.MkdirTemp(shared, "verify-")
}

// A method returns whether it would show each function, given a changed one.
type method struct {
	name  string
	shows func(seed index.ID) (func(index.ID) bool, error)
}

// A score holds a value for each case.
type score struct{ recall, hits []float64 }

func grade(ctx context.Context, w *history.Window, root string) (Result, error) {
	methods := append([]method{{"ripple", retrieval(w)}}, baselines(w)...)
	scores := make([]score, len(methods))
	for i, m := range methods {
		for _, c := range w.Cases {
			recall, hits, err := gradeCase(c, m)
			if err = errors.Join(err, ctx.Err()); err != nil {
				return Result{}, err
			}
			scores[i].recall = append(scores[i].recall, recall)
			scores[i].hits = append(scores[i].hits, hits)
		}
	}
	gains := slices.Clone(scores[0].recall)
	for i := range gains {
		gains[i] -= scores[1].recall[i]
	}

	var b strings.Builder
	if low, _ := interval(gains); low > 0 {
		fmt.Fprintf(&b, "Retrieval beats chance in %s: its recall is higher by %s.\n", prose.Printable(root), estimate(gains))
	} else {
		fmt.Fprintf(&b, "NULL RESULT for %s: no gain over chance; the difference in recall is %s.\n", prose.Printable(root), estimate(gains))
	}
	fmt.Fprintf(&b, "%s from later commits, asked on the code of %.8s with %d tokens. Intervals are 95%%, by bootstrap.\n\n", prose.Count(len(w.Cases), "case"), w.Base, budget)
	fmt.Fprintf(&b, "%-10s %-20s %s\n", "", "hit rate", "recall")
	for i, m := range methods {
		fmt.Fprintf(&b, "%-10s %-20s %s\n", m.name, estimate(scores[i].hits), estimate(scores[i].recall))
	}
	b.WriteString("\nGiven one function that a commit changed, recall is the share of its others that are shown, and a hit is at least one.\n")
	cov := coverage.Of(w.View)
	b.WriteString(cov.String())
	if !cov.Complete {
		b.WriteString("Those gaps are in the copy of the older commit, whose dependencies may differ from today's, so a remedy applied to this checkout may not close them.\n")
	}
	return Result{b.String(), cov.Complete}, nil
}

func gradeCase(c history.Case, m method) (recall, hits float64, err error) {
	seeds := c.Seeds()
	for _, seed := range seeds {
		shown, err := m.shows(seed)
		if err != nil {
			return 0, 0, err
		}
		found := 0
		for _, id := range c.Functions {
			if id != seed && shown(id) {
				found++
			}
		}
		recall += float64(found) / float64(len(c.Functions)-1) / float64(len(seeds))
		hits += float64(min(found, 1)) / float64(len(seeds))
	}
	return recall, hits, nil
}

// retrieval is what the context tool does, with its default header.
func retrieval(w *history.Window) func(index.ID) (func(index.ID) bool, error) {
	options := selection.Options{Budget: budget, Meta: selection.Full}
	options.Search = func(text string, n int) []index.Match { return w.Search(w.View, text, n) }
	return func(seed index.ID) (func(index.ID) bool, error) {
		set := new(change.Set)
		set.Name(w.View.Graph, seed)
		s, err := selection.New(w.View, set, options)
		if err != nil {
			return nil, err
		}
		return s.Shows, nil
	}
}

// baselines returns plainer ways to fill the budget, chance first. They pay for no
// header and no comments, so they are if anything flattered.
func baselines(w *history.Window) []method {
	g := w.View.Graph
	var functions []index.ID
	for id := range index.ID(g.Len()) {
		if g.Kind(id).Callable() && !g.Is(id, index.TestCode) {
			functions = append(functions, id)
		}
	}
	by := func(name string, score func(seed, id index.ID) float64) method {
		return method{name, func(seed index.ID) (func(index.ID) bool, error) {
			var order []index.Match
			for _, id := range functions {
				if s := score(seed, id); s > 0 && id != seed {
					order = append(order, index.Match{ID: id, Score: s})
				}
			}
			slices.SortFunc(order, index.Match.Compare)
			shown := map[index.ID]bool{}
			left := budget - selection.Estimate(g, seed)
			for _, match := range order {
				if cost := selection.Estimate(g, match.ID); cost <= left {
					shown[match.ID] = true
					left -= cost
				}
			}
			return func(id index.ID) bool { return shown[id] }, nil
		}}
	}
	random := rand.New(rand.NewPCG(1, 1))
	return []method{
		by("chance", func(_, _ index.ID) float64 { return 1 + random.Float64() }),
		by("same file", func(seed, id index.ID) float64 {
			if g.FileOf(id) != g.FileOf(seed) {
				return 0
			}
			return 1 / float64(1+max(id, seed)-min(id, seed))
		}),
		by("BM25", func(seed, id index.ID) float64 { return g.BM25(g.Symbol(seed).Terms, id) }),
	}
}
