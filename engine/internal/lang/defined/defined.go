// Package defined makes languages of the definitions in the user's settings.
package defined

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ripple/engine/internal/base/checksum"
	"ripple/engine/internal/base/program"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/analysis"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/servers"
)

// A Definition is a language as the user's settings spell it.
type Definition struct {
	Extensions []string `toml:"extensions"`
	Command    []string `toml:"command"`
	Safe       bool     `toml:"safe"`
	ID         string   `toml:"language_id"`
	Probe      string   `toml:"probe"`

	LineComment  string   `toml:"line_comment"`
	BlockComment []string `toml:"block_comment"`
	Quotes       []string `toml:"quotes"`

	Config    []string `toml:"config_files"`
	TestFiles []string `toml:"test_files"`

	Initialization map[string]any `toml:"initialization"`
	Settings       map[string]any `toml:"settings"`
}

// New checks a definition against the languages that there are, and returns its own.
func New(name string, d Definition, others []lang.Language) (*Language, error) {
	switch {
	case name == "" || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") != "":
		return nil, errors.New("a language's name may have only small letters, digits and dashes")
	case len(d.Extensions) == 0:
		return nil, errors.New(`it needs extensions, such as [".lua"]`)
	case len(d.Command) == 0 || !filepath.IsAbs(d.Command[0]) && filepath.Base(d.Command[0]) != d.Command[0]:
		return nil, errors.New("it needs a command: a program on PATH or its absolute path, and then its arguments")
	case len(d.BlockComment) != 0 && len(d.BlockComment) != 2,
		slices.Contains(slices.Concat(d.BlockComment, d.Quotes), ""):
		return nil, errors.New("block_comment must be an opener and a closer, and neither they nor a quote may be empty")
	}
	for _, extension := range d.Extensions {
		if len(extension) < 2 || path.Ext(extension) != extension {
			return nil, fmt.Errorf("%q is not an extension: spell it like \".lua\"", extension)
		}
	}
	for _, other := range others {
		if _, hasSlot := other.(slotted); hasSlot || other.Info().IsSchema() {
			continue
		}
		if other.Info().Name == name || slices.ContainsFunc(d.Extensions, other.Info().Owns) {
			return nil, fmt.Errorf("its name or one of its extensions is already that of %s", other.Info().Title)
		}
	}
	syntax := &lexer.Syntax{LineComment: d.LineComment}
	copy(syntax.BlockComment[:], d.BlockComment)
	if d.Quotes == nil {
		d.Quotes = []string{`"`, "'"}
	}
	for _, quote := range slices.SortedFunc(slices.Values(d.Quotes), func(a, b string) int { return len(b) - len(a) }) {
		syntax.Quotes = append(syntax.Quotes, lexer.Quote{Open: quote, Close: quote, Multiline: len(quote) > 1})
	}
	l := &Language{Definition: d}
	l.info = lang.Info{
		Name:       name,
		Title:      strings.ToUpper(name[:1]) + name[1:],
		Extensions: d.Extensions,
		Syntax:     syntax,
		Config:     d.Config,
		Tests:      lang.TestLayout{Files: d.TestFiles, Folders: []string{"test", "tests", "spec"}},
	}
	l.servers = servers.Description{
		Language: name,
		Custom:   &servers.Custom{Command: d.Command, Safe: d.Safe},
		IDs:      map[string]string{},
		Probe:    servers.Probe{Path: "ripple_probe" + d.Extensions[0], Text: d.Probe},
		Loading:  servers.Loading{Unannounced: true},
		Answers:  servers.Answers{Partial: true},
		Gaps:     servers.Gaps{NothingResolved: "the server resolved no name there, so uses may be missing"},
	}
	for _, extension := range d.Extensions {
		l.servers.IDs[extension] = d.ID
	}
	return l, nil
}

// Language implements [lang.Language] and [lang.Defined].
type Language struct {
	lang.Plain
	Definition Definition

	info    lang.Info
	servers servers.Description
}

func (l *Language) Info() *lang.Info              { return &l.info }
func (l *Language) Servers() *servers.Description { return &l.servers }

func (l *Language) Key() uint64 {
	return checksum.String(0, fmt.Sprintf("%s %#v", l.info.Name, l.Definition))
}

func (l *Language) Setup(tree analysis.Tree, _ program.Project, _ *servers.Server) lang.Setup {
	return l.setup(l.info.ConfigFiles(tree))
}

func (l *Language) setup(files map[string]string) lang.Setup {
	basis := maps.Clone(files)
	basis["\x00definition"] = fmt.Sprint(l.Key()) // no file's name has that byte
	return lang.Setup{
		Files:          files,
		Basis:          basis,
		Borrow:         func(string, bool) bool { return false }, // the server could write through a link
		Initialization: l.Definition.Initialization,
		Settings:       l.Definition.Settings,
	}
}
