package lang

import (
	"ripple/engine/internal/base/source"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
	"ripple/lsp/protocol"
)

// A Parser reads the syntax of its files with no server. Every built-in language is one, but
// only Go in a build without cgo.
type Parser interface {
	Parse(syntax.Source) *syntax.Document
}

// Read returns the syntax of a file. A language that is no [Parser] has only the
// declarations of its server's outline, which may be nil.
func Read(l Language, s syntax.Source, outline []protocol.DocumentSymbol) *syntax.Document {
	info := l.Info()
	s.Test = info.IsTest(s.Path)
	s.Language = info.Name
	s.Spelling = info.Syntax
	own := s.Text
	s.Text = Script(l, s.Path, own)
	if info.Embeds(s.Path) {
		s.Whole = own.Content
	}
	var d *syntax.Document
	if parser, ok := l.(Parser); ok {
		d = parser.Parse(s)
	} else {
		d = syntax.FromOutline(s, info.Syntax, outline)
		if !isUsers(l) {
			d.File.Gaps = append(d.File.Gaps, index.Gap{Cause: noParser})
		}
	}
	d.Text, d.Script, d.File.Hash = own, s.Text, own.Hash
	d.MarkGenerated()
	d.GovernFile(d.AddDirectives(own.Content, info.Syntax))
	return d
}

// Script returns the text that a language's parser and server read for a file.
func Script(l Language, path string, text *source.Text) *source.Text {
	if !l.Info().Embeds(path) {
		return text
	}
	return source.New(l.Files().Extract(path, text.Content))
}

const noParser = "this ripple has no parser, so overrides, imports, fixtures and some tests are missing: build it with a C compiler"

// Read is like the function of that name, for a source file of any of the languages.
func (s *Set) Read(path string, text *source.Text) *syntax.Document {
	return Read(s.OfSource(path), syntax.Source{Path: path, Text: text}, nil)
}
