// Package schema is the language of the files that declare data for other languages to use: Protocol Buffers,
// GraphQL, Prisma and SQL. No server reads them, and package join ties them to their users.
package schema

import (
	"path"
	"strings"

	"ripple/engine/internal/base/program"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/analysis"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/naming"
	"ripple/engine/internal/lang/servers"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/wiring"
	"ripple/index"
)

// A format is one kind of schema.
type format struct {
	title    string
	spelling *lexer.Syntax

	// read declares a file's symbols, and returns what gives it its records once those are in order.
	read func(d *syntax.Document) func(*naming.Reader)
}

var (
	quotes  = []lexer.Quote{{Open: `"`, Close: `"`}, {Open: "'", Close: "'"}}
	slashed = &lexer.Syntax{LineComment: "//", BlockComment: [2]string{"/*", "*/"}, Quotes: quotes}

	graphQL = format{"GraphQL", &lexer.Syntax{
		LineComment: "#", Docstrings: true,
		Quotes: []lexer.Quote{{Open: `"""`, Close: `"""`, Multiline: true}, quotes[0]},
	}, readGraphQL}

	formats = map[string]format{
		".proto":    {"Protobuf", slashed, readProto},
		".prisma":   {"Prisma", slashed, readPrisma},
		".graphql":  graphQL,
		".graphqls": graphQL,
		".gql":      graphQL,
		".sql": {"SQL", &lexer.Syntax{
			LineComment: "--", BlockComment: [2]string{"/*", "*/"},
			Quotes: []lexer.Quote{{Open: "'", Close: "'", Multiline: true, Raw: true}},
		}, readSQL},
	}
)

func formatOf(file string) format { return formats[strings.ToLower(path.Ext(file))] }

var info = lang.Info{
	Name:       "schema",
	Title:      "Schema",
	Extensions: []string{".gql", ".graphql", ".graphqls", ".prisma", ".proto", ".sql", ".SQL"},
	Syntax:     slashed,
	Modules:    lang.Modules{Loading: lang.AsData},
}

// Language implements [lang.Language], [lang.Parser] and [lang.InProcess].
type Language struct{ lang.Plain }

func (Language) Info() *lang.Info              { return &info }
func (Language) Servers() *servers.Description { return &servers.Description{Language: info.Name} }

func (Language) Setup(analysis.Tree, program.Project, *servers.Server) lang.Setup {
	return lang.Setup{}
}

func (Language) Files() lang.Files {
	return lang.Files{Title: func(file string) string { return formatOf(file).title }}
}

func (Language) Names() lang.Names { return lang.Names{Generated: generatedNames} }

func (Language) NewAnalyzer(program.Project, []string) analysis.Analyzer { return analyzer{} }

func (Language) Toolchain(program.Project) (string, error) { return "", nil }

func (Language) Parse(s syntax.Source) *syntax.Document {
	f := formatOf(s.Path)
	s.Spelling = f.spelling
	d := syntax.NewDocument(s, syntax.Lexed(s.Text, f.spelling))
	record := f.read(d)
	d.EndOutline()
	r := naming.NewReader(wiring.Source{File: d.File, Text: s.Text, OwnerAt: d.OwnerAt})
	record(r)
	r.Store(d.File)
	return d
}

// declareType declares a type, whose heading ends with its name.
func declareType(d *syntax.Document, qualifier, name string, at int, span syntax.Span) {
	d.Declare(&syntax.Declaration{
		Span: span, NameAt: at, BodyAt: at, Qualifier: qualifier, Name: name, Kind: index.KindType,
	})
}

// declareField declares a member, all of which is its heading.
func declareField(d *syntax.Document, qualifier, name string, at int, span syntax.Span) {
	d.Declare(&syntax.Declaration{
		Span: span, NameAt: at, BodyAt: span.End, Qualifier: qualifier, Name: name, Kind: index.KindField,
	})
}

// noteFault records that a file does not parse from some offset on.
func noteFault(d *syntax.Document, offset int) {
	offset = min(offset, len(d.Text.Content))
	d.Faults = append(d.Faults, syntax.Span{Start: offset, End: offset})
	if len(d.Faults) == 1 {
		d.File.Gaps = append(d.File.Gaps, index.Gap{Cause: "mend its syntax error, which may hide declarations"})
	}
}

// blockEnd returns the index of the token that closes the first braces from a token on, or else that of the last.
func blockEnd(d *syntax.Document, tokens []lexer.Token, from int) int {
	depth := 0
	for i := from; i < len(tokens); i++ {
		depth += tokens[i].Nesting(d.Text.Content)
		if depth == 0 && tokens[i].Is(d.Text.Content, '}') {
			return i
		}
	}
	return len(tokens) - 1
}
