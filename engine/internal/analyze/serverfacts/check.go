package serverfacts

import (
	"context"
	"errors"
	"io/fs"

	"ripple/engine/internal/analyze/checker"
	"ripple/engine/internal/base/source"
	"ripple/engine/internal/lang/analysis"
)

// Check starts a language's server on a project that holds only the probe, and sees it resolve
// a name. The error continues a sentence that begins with the server's name.
func Check(ctx context.Context, options Options) error {
	a := newAnalyzer(options)
	tree := emptyTree(options.Root)
	a.refreshSetting(&analysis.Job{Tree: tree})
	if a.setting.missing != nil {
		return a.setting.missing
	}
	return errors.Join(a.connection.connect(ctx, a.setting, checker.NewTexts(a.Language, tree, nil)), a.Close())
}

// An emptyTree is the root of a project that has no files.
type emptyTree string

func (t emptyTree) Root() string                    { return string(t) }
func (emptyTree) Paths() []string                   { return nil }
func (emptyTree) Hash(string) (uint64, bool)        { return 0, false }
func (emptyTree) Read(string) (*source.Text, error) { return nil, fs.ErrNotExist }
func (emptyTree) Overlaid() []string                { return nil }
func (emptyTree) Skipped() []string                 { return nil }
