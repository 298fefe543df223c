//go:build cgo

package resolve

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"ripple/engine/internal/analyze/checker"
	"ripple/engine/internal/analyze/outline"
	"ripple/engine/internal/base/source"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/analysis"
	"ripple/engine/internal/lang/builtin"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

const code = `class Base:
    def __init__(self): ...
    def flush(self): ...
class Heir(Base): ...
def helper(): ...
def main(value, stream):
    Heir()
    helper()
    helper()
    value.flush()
    stream.flush()
`

// oneFile is a tree that holds the code.
type oneFile struct{ analysis.Tree }

func (oneFile) Hash(string) (uint64, bool)        { return source.New(code).Hash, true }
func (oneFile) Read(string) (*source.Text, error) { return source.New(code), nil }
func (oneFile) Overlaid() []string                { return nil }
func (oneFile) Skipped() []string                 { return nil }

// A listener is a checker that speaks no protocol. It knows the top-level names, and that a
// stream is a library's. The tests of package serverfacts have the real ones.
type listener struct {
	refuses bool
	asked   [][]string // the names of each batch
}

func (l *listener) Steadily(_ context.Context, ask func() error) error { return ask() }

func (l *listener) Errors(context.Context, string) ([]checker.Error, error) {
	return nil, errors.ErrUnsupported
}

func (l *listener) Ask(_ context.Context, file checker.File, questions []checker.Question) ([]checker.Reply, error) {
	replies := make([]checker.Reply, len(questions))
	var names []string
	for i, q := range questions {
		name := lexer.WordAt(code, q.Offset)
		names = append(names, name)
		at := max(strings.Index(code, "\ndef "+name), strings.Index(code, "class "+name))
		switch {
		case l.refuses:
			replies[i].Refused = true
		case strings.HasSuffix(code[:q.Offset], "stream."):
			replies[i].Places = []checker.Place{{Elsewhere: "io"}}
		case at >= 0:
			at += strings.Index(code[at:], name)
			replies[i].Places = []checker.Place{{Path: file.Path, Span: syntax.Span{Start: at, End: at + len(name)}}}
		}
	}
	l.asked = append(l.asked, names)
	return replies, nil
}

func resolveCode(t *testing.T, c checker.Checker) *outline.Unit {
	l := builtin.Languages().Named("python")
	d := lang.Read(l, syntax.Source{Path: "a.py", Text: source.New(code)}, nil)
	units := outline.Units{d.Path: outline.NewUnit(d.File, outline.NewMemo(d, 0))}
	p := &Project{
		Household: lang.Household{Language: l}, Servers: l.Servers(),
		Texts: checker.NewTexts(l, oneFile{}, []string{d.Path}),
		Units: units, Vocabulary: outline.NewVocabulary(l, units, false),
	}
	unit, err := p.WithChecker(t.Context(), d, c, "listener")
	if err != nil {
		t.Fatal(err)
	}
	return unit
}

func TestEachMentionIsAUseOrADoubt(t *testing.T) {
	c := new(listener)
	var got []string
	for _, use := range resolveCode(t, c).File.Uses {
		got = append(got, fmt.Sprint(use.Line, " ", use.To.Space, " ", use.To.Name))
	}
	want := []string{
		"4 project Base", "7 project Base.__init__", "7 project Heir", "8 project helper", "9 project helper",
		"10 untyped flush", "11 library flush",
	}
	if !slices.Equal(got, want) {
		t.Errorf("the uses are %q, want %q", got, want)
	}
	if want := [][]string{{"Base", "Heir", "helper", "flush", "flush"}}; !slices.EqualFunc(c.asked, want, slices.Equal) {
		t.Errorf("the checker was asked %q, want %q", c.asked, want)
	}
}

func TestARefusalIsAGapAndLeavesDoubts(t *testing.T) {
	file := resolveCode(t, &listener{refuses: true}).File
	if len(file.Gaps) != 1 || !strings.HasPrefix(file.Gaps[0].Cause, "listener gave an error") {
		t.Errorf("the gaps are %v", file.Gaps)
	}
	for _, use := range file.Uses {
		if !use.To.Space.IsDoubt() {
			t.Errorf("line %d uses %s", use.Line, use.To)
		}
	}
	if len(file.Uses) != 6 {
		t.Errorf("%d of the 6 mentions are doubts", len(file.Uses))
	}
}

func TestImpliedCallDoesNotHideADoubt(t *testing.T) {
	implied := index.Use{To: index.Ref{Path: "a.py", Name: "A.__len__"}, Kind: index.Call | index.Unwritten}
	doubt := index.Use{To: index.Untyped.Ref("items"), Kind: index.Read}
	if kept := bestUses([]index.Use{doubt, implied}); len(kept) != 2 {
		t.Errorf("kept only %v", kept)
	}
}
