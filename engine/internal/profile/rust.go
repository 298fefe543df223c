package profile

import (
	"slices"
	"strings"

	"github.com/sourcegraph/go-lsp"

	"ripple/engine/internal/language"
	"ripple/engine/internal/lexer"
	"ripple/engine/internal/source"
	"ripple/index"
	"ripple/lsp/protocol"
)

var rust = &Profile{
	Language:     language.Rust,
	Probe:        struct{ Path, Text string }{rustProbe, "const A: u8 = 0;\nconst B: u8 = A;\n"},
	Setup:        setUpRust,
	Dependencies: crateFolders,
	Adapt:        enableAll,
	Locate:       locateRust,
	Overridden:   "textDocument/declaration",
	Outline:      outlineRust,
	Scan:         scanRust,
	Index:        []string{"mod", "lib"},
	Direct:       true,
	PassesOver:   true,
	ReadsDisk:    true,
	Unseen:       "no crate has it as a module, so its uses are missing",
}

var rustKeywords = setOf(`as async await break const continue dyn else enum extern false fn for if impl in let loop match mod move mut
		pub ref return static struct trait true type unsafe use where while _`)

var rustDialect = &dialect{keywords: rustKeywords, accessors: []string{"."}, amend: amendRust}

// alwaysSet is a configuration option that every crate is given.
const alwaysSet = "r"

// enableAll makes every #[cfg(...)] true, so that the code of all systems and features is seen.
func enableAll(_ string, text *source.Text) string {
	if !strings.Contains(text.Content, "cfg(") {
		return text.Content
	}
	c, shown := newCode(text, lexer.Rust), []byte(text.Content)
	for i := range c.tokens {
		if !c.reads(i, "[", "cfg", "(") || !c.is(i-1, "#", "!") {
			continue
		}
		start, end := c.Offsets(c.inside(i + 2))
		if start == end || strings.ContainsFunc(text.Content[start:end], func(r rune) bool { return r > '~' || r == '$' }) {
			continue
		}
		for n := start; n < end; n++ {
			if shown[n] != '\n' {
				shown[n] = ' '
			}
		}
		copy(shown[start:], alwaysSet)
	}
	return string(shown)
}

func outlineRust(d *Document, outline []protocol.DocumentSymbol) {
	rustDialect.outline(d, outline)
	for i := range d.tokens {
		switch {
		case d.is(i, "use") && !d.is(i+1, "<") || d.reads(i, "extern", "crate"):
			statement := Span{i, d.find(Span{i, len(d.tokens)}, ";")}
			d.imports = append(d.imports, statement)
			d.bindRust(statement)
		case d.is(i, "mod") && d.is(i+2, ";"):
			d.Imported = append(d.Imported, d.word(i+1))
			d.bind(d.word(i+1), d.word(i+1), "mod")
		}
	}
}

// bindRust binds the names that a use declaration brings in.
func (d *Document) bindRust(statement Span) {
	for i := statement.First + 1; i < statement.End; i++ {
		if d.is(i, "*") {
			d.expose(0, statement)
		}
		if !d.isName(i) || !d.is(i+1, ",", "}", ";") {
			continue
		}
		original := i
		if d.is(i-1, "as") {
			original = i - 2
		}
		var from string
		for end := original; end > statement.First; end = d.parent(end) {
			first := end
			for d.follows(first, "::") && d.isName(first-3) {
				first -= 3
			}
			from = d.text(Span{first, end}) + from
		}
		d.bind(d.word(i), d.word(original), from)
	}
}

func amendRust(d *Document, e *entry) {
	if d.isRaw(e.name) {
		e.member = d.word(e.name + 2)
	}
	for i := e.First; d.reads(i, "#", "["); i = d.next(i + 1) {
		attribute := d.inside(i + 1)
		last := d.word(d.find(attribute, "(") - 1)
		switch {
		case e.kind == index.KindFunction && (strings.HasSuffix(last, "test") || slices.Contains([]string{"test_case", "bench", "quickcheck"}, last)):
			e.flags |= index.TestCode | index.TestCase
		case d.reads(attribute.First, "cfg", "(", "test") || d.reads(attribute.First, "cfg", "(", "all", "(", "test"):
			e.flags |= index.TestCode
		}
	}
	public := d.says(e, "pub") && !d.is(d.find(e.Span, "pub")+1, "(") ||
		e.outer.flags&index.Public != 0 && (e.outer.kind == index.KindInterface || e.listed.Kind == lsp.SKEnumMember)
	e.flags |= flagIf(public && e.flags&index.TestCode == 0, index.Public) | flagIf(e.scope == "main", index.Implicit)
	switch {
	case e.listed.Kind == lsp.SKModule:
		e.scope = join(e.qualifier, e.member)
	case e.listed.Kind == lsp.SKObject:
		d.amendImpl(e)
	case d.says(e, "macro_rules"):
		e.flags |= flagIf(slices.Contains(slices.Collect(d.Words(Span{e.First, e.name}, lexer.Name)), "macro_export"), index.Public)
		d.expose(0, e.Span) // it may declare anything
	case e.member == "_":
		e.member = ""
	}
}

// amendImpl makes an impl block one more declaration of its type, if that is in the file.
func (d *Document) amendImpl(e *entry) {
	e.name = d.typeName(d.span(e.listed.SelectionRange))
	e.member, e.kind = d.word(e.name), index.KindType
	if d.is(e.End-1, "}") {
		e.body = d.partner(e.End-1) + 1
	}
	e.scope = join(e.qualifier, e.member)
	if _, declared := d.names[e.scope]; !declared {
		e.group = true
		d.expose(0, Span{e.First, e.body})
	}
}

// typeName returns the token that names a type: c in "&'a mut b::c<d>".
func (d *Document) typeName(span Span) int {
	for i := span.First; i < span.End; i++ {
		if word := d.word(i); d.isName(i) && !rustKeywords[word] && word[0] != '\'' && !d.spells(i+1, "::") {
			return i
		}
	}
	return span.First
}

// An impl is the heading of an impl block, as tokens. It has no trait if that is zero.
type impl struct{ trait, self int }

// impls returns the impl blocks, by their opening braces.
func (d *Document) impls() map[int]impl {
	impls := map[int]impl{}
	for i := range d.tokens {
		if !d.is(i, "impl") || i > 0 && !d.is(i-1, "}", "{", ";", "]", "unsafe") {
			continue
		}
		first, open := d.angled(i+1), d.find(Span{i, len(d.tokens)}, "{", ";")
		block := impl{self: d.typeName(Span{first, open})}
		if word := d.find(Span{first, open}, "for", "where"); d.is(word, "for") && !d.is(word+1, "<") {
			block = impl{trait: block.self, self: d.typeName(Span{word + 1, open})}
		}
		impls[open] = block
	}
	return impls
}

// selfType returns the token that names the type of the impl block around a token, or -1.
func (d *Document) selfType(i int, impls map[int]impl) int {
	for open := d.parent(i); open >= 0; open = d.parent(open) {
		if block, ok := impls[open]; ok {
			return block.self
		}
	}
	return -1
}

func scanRust(d *Document) {
	impls, traits, imports, seen := d.impls(), map[int]bool{}, d.imports, repeats{}
	mentionAt := map[int]int{} // by token
	for _, block := range impls {
		traits[block.trait] = block.trait > 0
	}
	for i := 0; d.has(i); i++ {
		for len(imports) > 0 && imports[0].End <= i {
			imports = imports[1:]
		}
		switch block := impls[d.parent(i)]; {
		case d.is(i, "self") && !d.spells(i+1, "::"), d.is(i-1, "$") && !d.is(i, "crate"), d.isName(i) && d.word(i)[0] == '\'':
			continue
		case d.isRaw(i):
			if !d.declares(i) {
				d.mentionRaw(i)
			}
			i += 2
			continue
		case d.isString(i) && d.is(d.parent(i)-1, "!"):
			d.mentionCaptures(i)
		case block.trait > 0 && d.is(i-1, "fn", "type", "const") && d.declares(i):
			m := d.mention(i, Inherited, index.Override|index.Unwritten)
			m.Foreign = d.word(block.trait) + "." + m.Name
			continue
		}
		m := rustDialect.mentionName(d, i)
		if m != nil {
			mentionAt[i] = len(d.Mentions) - 1
		}
		switch {
		case m == nil:
		case len(imports) > 0 && imports[0].First < i || d.is(i-1, "mod"):
			m.Kind, m.Scoped = index.Import, true
		case traits[i] && d.owner(i).Kind.IsType():
			m.Kind = index.Extend
		default:
			d.amendRustMention(i, m, seen)
			if m.Name == "Self" { // the server leads only to the block, which is no symbol if its type is in another file
				m.Same = mentionAt[d.selfType(i, impls)]
			}
		}
	}
}

// isRaw reports whether a raw identifier, such as r#type, starts at a token.
func (c *code) isRaw(i int) bool { return c.is(i, "r") && c.spells(i, "r#") && c.isName(i+2) }

func (d *Document) mentionRaw(i int) {
	m := d.mention(i, Bare, index.Read)
	if m.Name = d.word(i + 2); d.follows(i, ".") {
		m.Place = Member
	}
	switch {
	case d.is(i+3, "("):
		m.Kind = index.Call
	case d.assigns(i + 3), d.is(i+3, ":") && d.is(i-1, "{", ",") && d.inBody(i):
		m.Kind = index.Write
	}
}

// mentionCaptures adds the constants that a format string names, as "{LIMIT:>4}" does.
func (d *Document) mentionCaptures(i int) {
	text := strings.ReplaceAll(d.word(i), "{{", "  ")
	for at := range len(text) {
		if text[at] != '{' {
			continue
		}
		if name := lexer.WordAt(text, at+1); isCapitalized(name) && strings.IndexAny(text[at+1+len(name):], "}:") == 0 {
			m := d.mention(i, Bare, index.Read)
			m.Offset, m.Name = m.Offset+at+1, name
		}
	}
}

func (d *Document) amendRustMention(i int, m *Mention, seen repeats) {
	isField := d.is(i+1, ":") && !d.spells(i+1, "::") && d.is(i-1, "{", ",") && d.is(d.parent(i), "{") && d.inBody(i)
	switch {
	case d.spells(i+1, "::<") && d.is(d.angled(i+3), "("), d.is(i+1, "!") && d.is(i+2, "(", "[", "{"):
		m.Kind = index.Call
	case isCapitalized(m.Name) && d.is(i+1, "(", "{") && d.inBody(i) && !d.is(i-1, "for", "impl") && !d.follows(i, "->"):
		m.Kind = index.Construct
	case isField:
		m.Kind = index.Write
	case m.Kind == index.Write && m.Place == Bare && !d.is(i-1, ";", "{", "}", "*"):
		m.Kind = index.Read
	}
	if m.Name == "Self" {
		m.Scoped = true
	} else if d.spells(i+1, "::") && !d.follows(i, "::") && !isCapitalized(m.Name) { // a module, which may pass on what follows
		m.Scoped = true
		seen.note(d, d.owner(i).Name, m.Name)
	}
}
