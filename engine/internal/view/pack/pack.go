// Package pack gathers what it takes to mend a failure, within a budget of tokens: the
// output, the code that it names, the changes, and the code between them.
//
// Pieces are offered in the order of their worth, and each is taken if it still fits.
// No line is shown twice.
package pack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"ripple/engine/internal/answer/coverage"
	"ripple/engine/internal/answer/document"
	"ripple/engine/internal/answer/excerpt"
	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/answer/redact"
	"ripple/engine/internal/answer/tokens"
	"ripple/engine/internal/view/baseline"
	"ripple/engine/internal/view/survey"
	"ripple/index"
)

// MinBudget is the least budget.
const MinBudget = 1000

// Options say what to pack.
type Options struct {
	Targets                          []string
	Failure, Changes, Tests, Imports bool

	// Output is the failure, masked, and Notes say why there is none.
	Output *document.Block
	Notes  []string
	IsCut  bool // the time ran out before the output's end

	Message string
	Budget  int
	Format  document.Format
}

// NeedsIndex reports whether the pack needs a project with a view.
func (o Options) NeedsIndex(p *survey.Project) bool {
	return o.Failure || o.Changes || o.Tests || o.Imports || p.NamesSymbol(o.Targets, ".")
}

// A piece is some code that is worth showing, and why.
type piece struct {
	survey.Target
	reason string
	focus  []int // the lines to keep if it must be cut; with none it is shown whole or not at all
}

type packer struct {
	*survey.Project
	Options
	g       *index.Graph // nil if only files were asked for
	doc     *document.Document
	room    int // in tokens
	shown   map[string][]excerpt.Span
	skipped map[string]bool
	missed  []piece
	err     error
}

// New returns the text of a pack, and whether the index had a gap.
func New(ctx context.Context, project *survey.Project, o Options) (text string, partial bool, err error) {
	targets, err := project.Resolve(o.Targets, ".")
	if err != nil {
		return "", false, err
	}
	p := &packer{
		Project: project,
		Options: o,
		doc:     project.NewDocument(),
		shown:   map[string][]excerpt.Span{},
		skipped: map[string]bool{},
	}
	p.doc.Message = o.Message
	p.doc.Notes = slices.Clone(o.Notes)
	changes, err := p.changes(ctx)
	if err != nil {
		return "", false, err
	}
	if project.View != nil {
		p.g = project.View.Graph
		cov := coverage.Of(project.View)
		if o.IsCut {
			cov.Add("the time ran out before the log's end, so this is from its start alone")
		}
		cov.Gaps = document.Some(cov.Gaps, o.Budget/3)
		survey.NoteCoverage(p.doc, cov)
	}
	p.doc.Skipped = document.Some(p.doc.Skipped, o.Budget/8)
	p.room = o.Budget - p.size() - p.listBudget()

	for _, t := range targets {
		p.offer(piece{t, "target", []int{firstLine(t)}}, p.room)
	}
	if p.g != nil {
		p.gather(ctx, targets, changes)
	}
	text, err = p.finish()
	return text, p.doc.Partial, cmp.Or(p.err, ctx.Err(), err)
}

func firstLine(t survey.Target) int {
	if len(t.Spans) == 0 {
		return 1
	}
	return t.Spans[0].First
}

// changes returns the changes since the baseline, if anything that was asked for needs them.
func (p *packer) changes(ctx context.Context) ([]survey.Change, error) {
	if !p.Changes && (len(p.Targets) > 0 || !p.Tests && !p.Imports) && p.Output == nil {
		return nil, nil
	}
	base, err := p.Base(ctx, ".")
	if errors.Is(err, baseline.ErrNone) {
		p.doc.Note("No changes are shown, as %v.", err)
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if !p.Changes {
		return p.Diffs(new(document.Document), base.Differences), nil
	}
	changes := p.Diffs(p.doc, base.Differences)
	if len(changes)+len(p.doc.Skipped) == 0 {
		base.Note += " No changes."
	}
	p.doc.Note("%s", base.Note)
	return changes, nil
}

func (p *packer) text() string {
	text, _ := redact.Mask(p.doc.Write(p.Format)) // as it will leave
	return text
}

func (p *packer) size() int { return tokens.Count(p.text()) }

// listBudget is the room kept for the list of what did not fit.
func (p *packer) listBudget() int { return min(p.Budget/14, 600) }

// share is the most that one piece may take while others wait.
func (p *packer) share() int { return max(p.Budget/5, 250) }

// add takes a block if it fits within a limit.
func (p *packer) add(block document.Block, limit int) bool {
	const longestToken = 16 // on average, by far
	limit = min(limit, p.room)
	if len(block.Text) > longestToken*limit {
		return false
	}
	cost := tokens.Count(block.Write(p.Format))
	if cost > limit {
		return false
	}
	p.doc.Blocks = append(p.doc.Blocks, block)
	p.room -= cost
	return true
}

// addCut takes as much of an excerpt as fits within a limit, around some lines.
func (p *packer) addCut(
	e excerpt.Excerpt, focus []int, limit int, block func(excerpt.Excerpt) document.Block,
) (taken excerpt.Excerpt, ok bool) {
	const least = 50 // tokens that are worth a block
	if p.add(block(e), limit) {
		return e, true
	}
	for size := min(limit, p.room) - 40; size >= least && len(focus) > 0; size = size * 9 / 10 {
		if cut := e.Cut(focus, size); p.add(block(cut), limit) {
			return cut, true
		}
	}
	return excerpt.Excerpt{}, false
}

// offer shows what is not yet shown of a piece, within a limit.
func (p *packer) offer(c piece, limit int) {
	const leastRoom = 30
	if p.room < leastRoom && p.shown[c.Path] == nil && !p.Workspace.Credential(c.Path) {
		p.missed = append(p.missed, c)
		return
	}
	rest, ok := p.unshown(c)
	if !ok || len(rest.Spans) == 0 {
		return
	}
	taken, _ := p.addCut(rest, c.focus, limit, func(e excerpt.Excerpt) document.Block {
		block := survey.Block(c.Target, e)
		block.Reason = c.reason
		if !slices.Equal(e.Spans, rest.Spans) || e.Shortened() {
			block.Status = "cut"
		}
		return block
	})
	p.shown[c.Path] = append(p.shown[c.Path], taken.Spans...)
	if !slices.Equal(taken.Spans, rest.Spans) {
		p.missed = append(p.missed, c)
	}
}

// unshown returns the lines of a piece that no block has. It reports false, and says why
// in the document, if its file cannot be shown.
func (p *packer) unshown(c piece) (excerpt.Excerpt, bool) {
	code, err := p.Read(c.Path)
	if errors.Is(err, indexed.ErrMoved) {
		p.err = err
	} else if err != nil && !p.skipped[c.Path] {
		p.skipped[c.Path] = true
		p.doc.Skip(c.Path, err)
	}
	if err != nil {
		return excerpt.Excerpt{}, false
	}
	spans := []excerpt.Span{{First: 1, Last: code.LineCount()}}
	if c.Spans != nil {
		spans = slices.Clone(c.Spans)
	}
	for i := range spans {
		spans[i].Last = min(spans[i].Last, code.LineCount())
	}
	e := excerpt.Lines(code, spans...)
	if len(p.shown[c.Path]) > 0 {
		e = e.Without(p.shown[c.Path])
	}
	return e, true
}

// finish lists what was left out, and makes sure of the budget.
func (p *packer) finish() (string, error) {
	leftOut := p.doc.LeftOut
	listed := map[string]bool{}
	for _, c := range p.missed {
		name := c.Path
		if c.Symbol != "" {
			name += ":" + c.Symbol
		} else if c.Spans != nil {
			name += fmt.Sprintf(":%d-%d", c.Spans[0].First, c.Spans[0].Last)
		}
		if p.shown[c.Path] != nil {
			rest, _ := p.unshown(c)
			if len(rest.Spans) == 0 {
				continue
			} else if c.Spans == nil || !rest.Has(firstLine(c.Target)) || !rest.Has(c.Spans[0].Last) {
				name = "the rest of " + name
			}
		}
		if !listed[name] {
			leftOut = append(leftOut, name)
			listed[name] = true
		}
	}
	skipped := p.doc.Skipped
	for size := 3 * (p.listBudget() + max(p.room, 0)); ; size = size * 3 / 4 {
		p.doc.LeftOut = document.Some(leftOut, size)
		p.doc.Skipped = document.Some(skipped, max(size, p.Budget/8))
		if text := p.text(); tokens.Count(text) <= p.Budget {
			return text, nil
		}
		if last := len(p.doc.Blocks) - 1; size < p.listBudget() && last >= 0 {
			leftOut = slices.Insert(leftOut, 0, cmp.Or(p.doc.Blocks[last].Path, p.doc.Blocks[last].Kind))
			size = 3 * p.listBudget()
			p.doc.Blocks = p.doc.Blocks[:last]
		} else if size == 0 {
			return "", fmt.Errorf("the message and notes alone take more than %d tokens: shorten the message, or raise the budget", p.Budget)
		}
	}
}
