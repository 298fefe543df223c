package change

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"ripple/engine/internal/analyze/indexer"
	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/limit"
	"ripple/engine/internal/base/source"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/project/git"
	"ripple/engine/internal/project/workspace"
	"ripple/engine/internal/query/keys"
)

// Since returns the change from a git ref to the working tree.
func Since(ctx context.Context, ix *indexer.Indexer, v *indexed.View, ref string, wait indexer.Wait) (*Set, error) {
	repo, err := ix.Workspace.Git(v.Trusted)
	if err != nil {
		return nil, fmt.Errorf("%w, so it has no changes to go by: name the symbols instead", err)
	}
	span, err := repo.Resolve(ctx, ref)
	if err != nil {
		return nil, err
	}
	differences, err := repo.Differences(ctx, span.Base, limit.FileSize)
	if err != nil {
		return nil, err
	}
	s, err := Compare(ctx, ix, v, differences, wait)
	if err != nil {
		return nil, err
	}
	s.Base = describeBase(ref, span)
	if span.Tip != "" && !isWorkingTree(ctx, repo, span.Tip) {
		s.Notes = append(s.Notes, fmt.Sprintf("The working tree is not %s. This answer is for the working tree: check out %[1]s to ask about that.", span.Tip))
	}
	return s, nil
}

func describeBase(ref string, span git.Range) string {
	from, _, _ := strings.Cut(ref, "..")
	switch {
	case span.Base == "":
		return "the empty repository"
	case strings.Contains(ref, "..."):
		return fmt.Sprintf("the merge base of %s (%.8s)", ref, span.Base)
	case from == "":
		return "HEAD"
	}
	return from
}

func isWorkingTree(ctx context.Context, repo git.Repo, name string) bool {
	commit, err := repo.Commit(ctx, name)
	if err != nil {
		return false
	}
	differences, err := repo.Differences(ctx, commit, 0)
	return err == nil && len(differences) == 0
}

// Compare returns the change from some files' old contents, given by path, to the view.
func Compare(
	ctx context.Context, ix *indexer.Indexer, v *indexed.View, differences []git.Difference, wait indexer.Wait,
) (*Set, error) {
	s := &Set{Before: v.Graph}
	overlay := map[string]*source.Text{}
	for _, d := range differences {
		file, changed := Texts(ix.Workspace, v.Snapshot, d)
		if !changed {
			continue
		}
		s.Files = append(s.Files, file)
		entry, _ := v.Snapshot.Entry(d.Path)
		omission, _ := v.Snapshot.Omission(d.Path) // what cannot be seen has not been removed
		isAnalysed := v.Snapshot.RoleOf(d.Path) != workspace.Other && entry.Problem == ""
		if isAnalysed && d.Lost {
			s.lost = append(s.lost, d.Path)
		} else if isAnalysed && !omission.Gap && file.Old != file.New {
			overlay[d.Path] = file.Old
		}
	}
	if len(overlay) > 0 {
		past, err := ix.Past(ctx, v.Snapshot.With(overlay), wait)
		if err != nil {
			return nil, err
		}
		s.Before, s.Past, s.Indexing = past.Graph, past.Snapshot, past.Indexing
	}
	c := newComparison(s, v)
	for _, file := range s.Files {
		if slices.Contains(s.lost, file.Path) {
			c.addWhole(file.Path)
			continue
		}
		_, overlaid := overlay[file.Path]
		analysed := overlaid && v.Snapshot.RoleOf(file.Path) == workspace.Source && c.compareSource(file.Path)
		embedded := c.addEmbedders(file.Path)
		versioned := c.addDependencies(file)
		rendered := file.New != nil && c.addRenderers(file.Path)
		c.addVariables(file)
		c.addProperties(file)
		switch {
		case analysed || embedded || versioned || rendered:
		case lang.IsProse(file.Path) && !mayBeRead(v, file.Path):
			s.Prose = append(s.Prose, file.Path)
		default:
			s.Unanalysed = append(s.Unanalysed, file.Path)
		}
	}
	c.followExports()
	c.followNewFiles()
	if !v.Indexing && !s.Indexing {
		for _, id := range keys.Lost(s.Before, v.Graph) {
			c.addLostKey(id)
		}
	}
	return s, keys.Of(v).Err()
}

// Texts reads both sides of a difference, and reports whether they differ in
// more than their line ends and encoding. It needs no index.
func Texts(w *workspace.Workspace, snapshot *workspace.Snapshot, d git.Difference) (File, bool) {
	file := File{Path: d.Path, lost: d.Lost}
	if o, omitted := snapshot.Omission(d.Path); omitted && (o.IsSparse() || !o.Gap && d.Old == nil) {
		return file, o.IsSparse()
	}
	if d.Old != nil {
		file.Old, _ = snapshot.Decode(d.Old) // nil if it is binary
	}
	if _, watched := snapshot.Hash(d.Path); watched {
		file.New, _ = snapshot.Read(d.Path) // nil if it has just gone
		return file, file.Old == nil || file.New == nil || file.Old.Hash != file.New.Hash
	}
	data, err := w.ReadBytes(d.Path)
	if err != nil {
		return file, d.Old != nil || d.Lost || !errors.Is(err, fs.ErrNotExist)
	}
	file.New, _ = snapshot.Decode(data)
	if file.Old != nil && file.New != nil {
		return file, file.Old.Hash != file.New.Hash
	}
	return file, d.Old == nil || !bytes.Equal(d.Old, data)
}

// Lossy reports whether either side has bytes that could not be decoded.
func (f File) Lossy() bool { return f.Old != nil && f.Old.Lossy || f.New != nil && f.New.Lossy }
