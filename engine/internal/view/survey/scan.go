package survey

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"ripple/engine/internal/answer/coverage"
	"ripple/engine/internal/answer/document"
	"ripple/engine/internal/answer/excerpt"
	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/bug"
	"ripple/engine/internal/base/limit"
)

// ScanOptions say which files to show.
type ScanOptions struct {
	Folder   string
	Targets  []string // if there are none, all of the folder
	Resolve  bool     // follow their imports, and those files' imports; it needs the index
	MaxBytes int      // beyond which files are not even read; zero means no limit

	// Confirm, if set, is asked before more than a megabyte is read.
	Confirm func(files int, bytes int64) bool
}

const largeScan = 1 << 20

// Scan returns the tree of some files, and their text.
func (p *Project) Scan(ctx context.Context, o ScanOptions) (*document.Document, error) {
	d := p.NewDocument()
	targets, err := p.Resolve(o.Targets, o.Folder)
	if err != nil {
		return nil, err
	}
	if len(o.Targets) == 0 {
		p.noteOmissions(d, o.Folder)
		for _, file := range p.files(o.Folder) {
			targets = append(targets, Target{Path: file})
		}
	}
	reasons := map[string]string{}
	if o.Resolve {
		targets = p.withImports(targets, reasons)
	}
	if p.View != nil {
		NoteCoverage(d, coverage.Of(p.View))
	}
	paths := make([]string, len(targets))
	for i, t := range targets {
		paths[i] = t.Path
	}
	d.Blocks = append(d.Blocks, document.Block{Kind: "tree", Text: drawTree(paths, o.MaxBytes/5)})
	if targets, err = p.affordable(d, targets, o); err != nil {
		return nil, err
	}

	blocks := make([]document.Block, len(targets))
	problems := make([]error, len(targets))
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for i, t := range targets {
		readers.Go(func() (err error) {
			defer bug.Recover(&err)
			if ctx.Err() == nil {
				blocks[i], problems[i] = p.block(t)
			}
			return ctx.Err()
		})
	}
	if err := readers.Wait(); err != nil {
		return nil, err
	}
	for i, block := range blocks {
		if errors.Is(problems[i], indexed.ErrMoved) {
			return nil, problems[i]
		}
		block.Reason = reasons[block.Path]
		if problems[i] != nil {
			d.Skip(targets[i].Path, problems[i])
		} else {
			d.Blocks = append(d.Blocks, block)
		}
	}
	return d, nil
}

func (p *Project) withImports(targets []Target, reasons map[string]string) []Target {
	seen := map[string]bool{}
	for _, t := range targets {
		seen[t.Path] = true
	}
	for i := 0; i < len(targets); i++ {
		for _, file := range Imports(p.View.Graph, p.Snapshot.Languages, targets[i].Path) {
			if !seen[file] {
				seen[file] = true
				reasons[file] = "imported by " + targets[i].Path
				targets = append(targets, Target{Path: file})
			}
		}
	}
	return targets
}

// affordable returns the targets that are worth reading, and lists the others as left out.
func (p *Project) affordable(d *document.Document, targets []Target, o ScanOptions) ([]Target, error) {
	if o.MaxBytes == 0 && o.Confirm == nil {
		return targets, nil
	}
	var total int64
	targets = slices.DeleteFunc(targets, func(t Target) bool {
		info, err := p.Workspace.Stat(t.Path)
		if err != nil || t.Spans != nil || info.Size() > limit.FileSize || p.Workspace.Credential(t.Path) {
			return false
		}
		// Some will prove to be binary, so more is read than can be shown.
		if o.MaxBytes > 0 && total+info.Size() > 16*int64(o.MaxBytes) {
			d.LeftOut = append(d.LeftOut, t.Path)
			return true
		}
		total += info.Size()
		return false
	})
	if o.Confirm != nil && total > largeScan && !o.Confirm(len(targets), total) {
		return nil, errors.New("the scan was declined: name a smaller folder, or use `ripple digest` or `ripple pack`")
	}
	return targets, nil
}

func (p *Project) block(t Target) (document.Block, error) {
	code, err := p.Read(t.Path)
	if err != nil {
		return document.Block{}, err
	}
	if t.Spans == nil {
		return document.Block{
			Kind:    "file",
			Path:    t.Path,
			Text:    code.Content,
			Masked:  code.Masked,
			Warning: code.Warning(),
		}, nil
	}
	return Block(t, excerpt.Lines(code, t.Spans...)), nil
}

// Block returns the block that shows some lines of a target.
func Block(t Target, e excerpt.Excerpt) document.Block {
	b := document.Block{
		Kind:    "file",
		Path:    t.Path,
		Symbol:  t.Symbol,
		Text:    e.String(),
		Masked:  e.Masked(),
		Warning: e.Code.Warning(),
	}
	if whole := (excerpt.Span{First: 1, Last: e.Code.LineCount()}); len(e.Spans) > 1 || e.Range() != whole {
		var ranges []string
		for _, span := range e.Spans {
			ranges = append(ranges, fmt.Sprintf("%d-%d", span.First, span.Last))
		}
		b.Lines = strings.Join(ranges, ",")
	}
	return b
}
