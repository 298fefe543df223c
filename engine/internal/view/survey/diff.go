package survey

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"ripple/engine/internal/answer/document"
	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/base/source"
	"ripple/engine/internal/project/git"
	"ripple/engine/internal/query/change"
	"ripple/engine/internal/view/baseline"
)

// A Change is the difference in one file's text.
type Change struct {
	document.Block       // a unified diff, masked
	Lines          []int // the present lines at which it is
}

// Base returns what the project is compared with, and the differences in a folder.
func (p *Project) Base(ctx context.Context, folder string) (baseline.Base, error) {
	base, err := baseline.Compare(ctx, p.Workspace, p.Snapshot, p.Trusted)
	base.Differences = slices.DeleteFunc(base.Differences, func(d git.Difference) bool {
		return !Under(folder, d.Path)
	})
	return base, err
}

// Diff returns the changes to the text in a folder.
func (p *Project) Diff(ctx context.Context, folder string) (*document.Document, error) {
	base, err := p.Base(ctx, folder)
	if err != nil {
		return nil, err
	}
	d := p.NewDocument()
	for _, c := range p.Diffs(d, base.Differences) {
		d.Blocks = append(d.Blocks, c.Block)
	}
	if n := len(d.Blocks) + len(d.Skipped); n == 0 {
		d.Note("%s No changes.", base.Note)
	} else {
		d.Note("%s %s changed.", base.Note, prose.Count(n, "file"))
	}
	return d, nil
}

// Diffs returns the changes that can be shown, and names the others in a document.
func (p *Project) Diffs(d *document.Document, differences []git.Difference) []Change {
	var changes []Change
	for _, difference := range differences {
		file, changed := change.Texts(p.Workspace, p.Snapshot, difference)
		if !changed {
			data, err := p.Workspace.ReadBytes(file.Path)
			if err == nil && file.Old != nil && !slices.Equal(data, difference.Old) {
				d.Skip(file.Path, "only its line endings or encoding differ")
			}
			continue
		}
		if o, _ := p.Snapshot.Omission(file.Path); o.IsSparse() {
			d.Skip(file.Path, "changed, but "+o.Reason)
			continue
		}
		c := Change{Block: document.Block{Kind: "diff", Path: file.Path, Status: "modified"}}
		if _, err := p.Workspace.Stat(file.Path); errors.Is(err, fs.ErrNotExist) {
			c.Status = "deleted"
			file.New = source.New("")
		} else if difference.Old == nil && !difference.Lost {
			c.Status = "added"
			file.Old = source.New("")
		}
		if err := p.describe(&c, file); err != nil {
			d.Skip(file.Path, c.Status+"; "+err.Error())
		} else {
			changes = append(changes, c)
		}
	}
	return changes
}

// describe fills in a change from both texts, which it masks whole first.
func (p *Project) describe(c *Change, file change.File) error {
	if p.Workspace.Credential(file.Path) {
		return errWithheld
	}
	if file.New == nil {
		if _, err := p.Read(file.Path); err != nil {
			return err
		}
	}
	if file.Old == nil || file.New == nil {
		return errors.New("it was binary or too large")
	}
	before := indexed.Mask(p.Snapshot, file.Path, file.Old)
	after := indexed.Mask(p.Snapshot, file.Path, file.New)
	c.Warning = cmp.Or(before.Warning(), after.Warning())
	if file.Lossy() && file.Old.Content == file.New.Content {
		return errors.New("the difference cannot be shown, as it is " + c.Warning)
	}
	if before.Content == after.Content && c.Status == "modified" {
		return errors.New("only a masked secret differs")
	}
	from := "a/" + prose.Printable(file.Path)
	to := "b/" + prose.Printable(file.Path)
	switch c.Status {
	case "added":
		from = "/dev/null"
	case "deleted":
		to = "/dev/null"
	}
	edits := udiff.Lines(before.Content, after.Content)
	unified, err := udiff.ToUnifiedDiff(from, to, before.Content, edits, udiff.DefaultContextLines)
	c.Text = unified.String()
	shift := 0 // lines added less lines deleted so far
	for _, hunk := range unified.Hunks {
		line := hunk.FromLine + shift
		for _, l := range hunk.Lines {
			if l.Kind != udiff.Equal {
				c.Lines = append(c.Lines, max(min(line, after.LineCount()), 1))
			}
			if l.Kind == udiff.Delete {
				shift--
				continue
			} else if l.Kind == udiff.Insert {
				shift++
			}
			if slices.Contains(after.Masked, line) {
				c.Masked = append(c.Masked, line)
			}
			line++
		}
	}
	c.Lines = slices.Compact(c.Lines)
	return err
}
