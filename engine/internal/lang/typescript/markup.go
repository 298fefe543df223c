package typescript

// This file turns a component into a script of the same length. Its own scripts stay where
// they are, each expression and component in its markup becomes a statement in its place,
// and the rest is blank.

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/syntax"
)

// A markup is a component that is being read.
type markup struct {
	text, kind string // the kind is the file's extension
	script     []byte
	isCode     []bool        // of each byte: the script has it
	notes      []lexer.Token // the comments, and as strings the text that could not be read
	parts      []part        // all but the text and its expressions, in order
	hidden     []syntax.Span // the names that the script spells otherwise

	open []block // the elements, and Svelte's blocks, around the place being read
}

// A block is a part of the markup that may declare variables.
type block struct {
	name   string
	locals []string
}

// An attribute is one of a tag's.
type attribute struct {
	name  string
	at    int         // of the name
	value syntax.Span // without its quotes
}

func readMarkup(file, text string) *markup {
	m := &markup{text: text, kind: path.Ext(file), script: []byte(text), isCode: make([]bool, len(text))}
	for i, c := range m.script {
		if c != '\n' {
			m.script[i] = ' '
		}
	}
	at := 0
	if front := frontMatter().FindStringSubmatchIndex(text); m.kind == ".astro" && front != nil {
		m.keepScript(syntax.Span{Start: front[2], End: front[3]})
		at = front[1]
	}
	for at < len(text) {
		at = max(m.step(at), at+1)
	}
	return m
}

var (
	frontMatter   = lazy.Regexp(`(?s)\A\s*---(.*?)\n\s*---`)
	tagStart      = lazy.Regexp(`\A<(/?)([A-Za-z][\w.:-]*)`)
	styleValue    = lazy.Regexp(`\bv-bind\(['"]?([^'")]+)`)
	indentedStyle = lazy.Regexp(`\blang=["']?(?:sass|styl)`)
	ownDefault    = lazy.Regexp(`(?m)^[ \t]*(export default)\s+((?:abstract )?class\b)?`)
)

// step reads what starts at an offset, and returns its end.
func (m *markup) step(at int) int {
	switch rest := m.text[at:]; {
	case strings.HasPrefix(rest, "<!--"):
		end := min(m.find(at, "-->")+len("-->"), len(m.text))
		m.notes = append(m.notes, lexer.Token{Kind: lexer.Comment, Start: at, End: end})
		m.parts = append(m.parts, part{Span: syntax.Span{Start: at, End: end}, form: commentPart})
		return end
	case rest[0] == '<':
		return m.tag(at)
	case m.kind == ".vue" && strings.HasPrefix(rest, "{{"):
		end := m.find(at, "}}")
		m.keepExpression(syntax.Span{Start: at + len("{{"), End: end})
		return end
	case m.kind != ".vue" && rest[0] == '{':
		end := m.braces(at)
		if word := strings.TrimSpace(keyword().FindString(m.text[at+1 : end])); isBlockWord(word) {
			m.parts = append(m.parts, part{
				Span: syntax.Span{Start: at, End: end}, form: blockPart, opens: word[0] != '/', closes: word[0] != '#',
			})
		}
		return end
	}
	return at + 1
}

func isBlockWord(word string) bool { return word != "" && strings.ContainsAny(word[:1], "#:/") }

// find returns the offset of the next such text, or else the end.
func (m *markup) find(from int, wanted string) int {
	if i := strings.Index(m.text[from:], wanted); i >= 0 {
		return from + i
	}
	return len(m.text)
}

// closing returns the offset of the brace that closes the one at an offset, or else the end.
// A quote that its line does not close is taken for prose.
func (m *markup) closing(open int) int {
	depth := 0
	for i := open; i < len(m.text); i++ {
		switch c := m.text[i]; {
		case c == '{':
			depth++
		case c == '}':
			depth--
			if depth == 0 {
				return i
			}
		case c == '\\':
			i++
		case (c == '"' || c == '\'') && !lexer.InWord(rune(m.text[i-1])):
			if n := strings.IndexAny(m.text[i+1:], string(c)+"\n"); n >= 0 && m.text[i+1+n] == c {
				i += 1 + n
			}
		}
	}
	return len(m.text)
}

// tag reads one, and the content of an element that holds no markup.
func (m *markup) tag(at int) int {
	match := tagStart().FindStringSubmatch(m.text[at:])
	if match == nil {
		return at + 1
	}
	name := match[2]
	if match[1] == "/" {
		m.close(name)
		end := min(m.find(at, ">")+1, len(m.text))
		m.parts = append(m.parts, part{Span: syntax.Span{Start: at, End: end}, form: tagPart, name: name, closes: true})
		return end
	}
	attributes, end := m.attributes(at + len(match[0]))
	isEmpty := strings.HasSuffix(m.text[:end], "/>")
	isTop := len(m.open) == 0
	m.parts = append(m.parts, part{
		Span: syntax.Span{Start: at, End: end}, form: tagPart, name: name, attributes: attributes,
		opens: !isEmpty && !slices.Contains(voidElements, name),
	})
	isForeign := slices.ContainsFunc(attributes, func(a attribute) bool {
		return a.name == "lang" && m.textOf(a.value) != "html"
	})
	if name == "script" || name == "style" || m.kind == ".vue" && isTop && (name != "template" || isForeign) {
		if isEmpty {
			return end
		}
		content := syntax.Span{Start: end, End: m.find(end, "</"+name)}
		m.rawElement(name, content, m.text[at:end])
		return content.End
	}
	m.open = append(m.open, block{name: name})
	if m.kind == ".vue" {
		m.vueTag(name, at+1, attributes)
	} else {
		m.bracedTag(name, at+1, attributes)
	}
	if isEmpty {
		m.close(name)
	}
	return end
}

func (m *markup) close(name string) {
	for i, b := range slices.Backward(m.open) {
		if b.name == name {
			m.open = m.open[:i]
			return
		}
	}
}

func (m *markup) textOf(span syntax.Span) string { return m.text[span.Start:span.End] }

// attributes returns those from an offset on, with the end of their tag.
func (m *markup) attributes(at int) (found []attribute, end int) {
	until := func(stops string) int {
		for at < len(m.text) && strings.IndexByte(stops, m.text[at]) < 0 {
			if m.text[at] == '{' && m.kind != ".vue" {
				at = m.closing(at)
			}
			at = min(at+1, len(m.text))
		}
		return at
	}
	for ; at < len(m.text) && m.text[at] != '>'; at++ {
		if strings.ContainsAny(m.text[at:at+1], " \t\n/") {
			continue
		}
		a := attribute{at: at}
		a.name = m.text[a.at:until(" \t\n=>/")]
		switch rest := m.text[at:]; {
		case strings.HasPrefix(rest, `="`), strings.HasPrefix(rest, "='"), strings.HasPrefix(rest, "=`"):
			at += len(`="`)
			a.value.Start = at
			a.value.End = until(rest[1:2])
		case strings.HasPrefix(rest, "="):
			at++
			a.value.Start = at
			a.value.End = until(" \t\n>")
			at--
		default:
			at--
		}
		found = append(found, a)
	}
	return found, min(at+1, len(m.text))
}

// rawElement reads the content of a script, a style, or a block in another language.
func (m *markup) rawElement(name string, content syntax.Span, tag string) {
	switch {
	case name == "script" && !strings.Contains(tag, "json"):
		m.keepScript(content)
	case name == "style":
		form := stylePart
		if indentedStyle().MatchString(tag) {
			form = foreignPart
		}
		m.parts = append(m.parts, part{Span: content, form: form})
		for _, at := range styleValue().FindAllStringSubmatchIndex(m.textOf(content), -1) {
			m.keepExpression(syntax.Span{Start: content.Start + at[2], End: content.Start + at[3]})
		}
	default:
		m.notes = append(m.notes, lexer.Token{Kind: lexer.String, Start: content.Start, End: content.End})
		m.parts = append(m.parts, part{Span: content, form: foreignPart})
	}
}

// keep puts a span in the script, between semicolons.
func (m *markup) keep(span syntax.Span) {
	copy(m.script[span.Start:], m.textOf(span))
	for i := span.Start; i < span.End; i++ {
		m.isCode[i] = true
	}
	m.sign(span.Start-1, ';')
	m.sign(span.End, ';')
}

// sign puts a character in the place of some markup. A line break stays, as it may end a comment.
func (m *markup) sign(at int, c byte) {
	if at >= 0 && at < len(m.text) && !m.isCode[at] && m.text[at] != '\n' {
		m.script[at] = c
	}
}

// keepScript keeps one. What it exports by default is only a part of the component.
func (m *markup) keepScript(span syntax.Span) {
	m.keep(span)
	if at := ownDefault().FindStringSubmatchIndex(m.textOf(span)); at != nil {
		instead := ";void         "
		if at[4] >= 0 {
			instead = "              "
		}
		copy(m.script[span.Start+at[2]:], instead)
	}
	m.respell(span, nil)
}

// keepExpression keeps one of the markup's.
func (m *markup) keepExpression(span syntax.Span) {
	code := strings.TrimSpace(m.text[span.Start:max(span.Start, span.End)])
	if code == "" {
		return
	}
	m.keep(span)
	if code[0] == '{' { // it is an object, and no block
		m.sign(span.Start-2, ';')
		m.sign(span.Start-1, '!')
	}
	var locals []string
	for _, b := range m.open {
		locals = append(locals, b.locals...)
	}
	m.respell(span, locals)
}

var runes = strings.Fields("$state $derived $effect $props $bindable $inspect $host")

// respell hides the markup's own variables, which may have the names of the script's, and
// takes the dollar from the value of a Svelte store.
func (m *markup) respell(span syntax.Span, locals []string) {
	if len(locals) == 0 && m.kind != ".svelte" {
		return
	}
	code := m.textOf(span)
	for _, t := range lexer.Tokens(code, spelling) {
		name := t.Text(code)
		before := code[:t.Start]
		place := syntax.Span{Start: span.Start + t.Start, End: span.Start + t.End}
		switch {
		case t.Kind != lexer.Name || strings.HasSuffix(before, ".") && !strings.HasSuffix(before, "..."):
		case slices.Contains(locals, name):
			copy(m.script[place.Start:], strings.Repeat("$", len(name)))
			m.hidden = append(m.hidden, place)
		case m.kind == ".svelte" && len(name) > 1 && name[0] == '$' && name[1] != '$' && !slices.Contains(runes, name):
			m.script[place.Start] = ' '
			m.hidden = append(m.hidden, place)
		}
	}
}

// keepName puts a name in the script, in the place of the one that the markup spells.
func (m *markup) keepName(at int, written, name string) {
	isDotted := !slices.ContainsFunc(strings.Split(name, "."), func(part string) bool { return !lexer.IsName(part) })
	if isDotted && len(name) <= len(written) {
		span := syntax.Span{Start: at, End: at + len(written)}
		m.keepExpression(span)
		if name != written {
			copy(m.script[at:], name+strings.Repeat(" ", len(written)-len(name)))
		}
	}
}

// declare adds the variables of a pattern to the innermost block.
func (m *markup) declare(pattern string) {
	if len(m.open) == 0 {
		m.open = []block{{}}
	}
	b := &m.open[len(m.open)-1]
	tokens := lexer.Tokens(pattern, spelling)
	for i, t := range tokens {
		isKey := i+1 < len(tokens) && tokens[i+1].Is(pattern, ':') && strings.Contains(pattern[:t.Start], "{")
		isDefault := i > 0 && tokens[i-1].Is(pattern, '=')
		if t.Kind == lexer.Name && !isKey && !isDefault && !syntax.IsCapitalized(t.Text(pattern)) {
			b.locals = append(b.locals, t.Text(pattern))
		}
	}
}

// keepDefaults keeps the values that a pattern gives its variables where they have none.
func (m *markup) keepDefaults(pattern syntax.Span) {
	code := m.textOf(pattern)
	start, depth := -1, 0
	for _, t := range lexer.Tokens(code, spelling) {
		depth += t.Nesting(code)
		switch {
		case start < 0 && t.Is(code, '='):
			start, depth = t.End, 0
		case start >= 0 && (depth < 0 || depth == 0 && t.Is(code, ',')):
			m.keepExpression(syntax.Span{Start: pattern.Start + start, End: pattern.Start + t.Start})
			start = -1
		}
	}
	if start >= 0 {
		m.keepExpression(syntax.Span{Start: pattern.Start + start, End: pattern.End})
	}
}

var (
	vueLoop         = lazy.Regexp(`(?s)\A(.*?)\s(?:in|of)\s`)
	dynamicArgument = lazy.Regexp(`\A(?:[:@#]|v-[\w-]+:)\[(.+)\]`)
)

func (m *markup) vueTag(name string, at int, attributes []attribute) {
	if syntax.IsCapitalized(name) && !strings.Contains(name, "-") {
		m.keepName(at, name, name)
	} else if strings.Contains(name, "-") || !slices.Contains(elements, name) && m.imports(pascalCase(name)) {
		m.keepName(at, name, pascalCase(name))
	}
	for _, a := range attributes { // a loop's variables are seen by all the attributes
		if loop := vueLoop().FindStringSubmatch(m.textOf(a.value)); a.name == "v-for" && loop != nil {
			m.keepExpression(syntax.Span{Start: a.value.Start + len(loop[0]), End: a.value.End})
			m.declare(loop[1])
		}
	}
	for _, a := range attributes {
		directive, _, _ := strings.Cut(strings.ReplaceAll(a.name, ".", ":"), ":")
		if at := dynamicArgument().FindStringSubmatchIndex(a.name); at != nil {
			m.keepExpression(syntax.Span{Start: a.at + at[2], End: a.at + at[3]})
		}
		switch {
		case a.name == "" || directive == "v-for":
		case directive == "v-slot" || a.name[0] == '#' || a.name == "slot-scope":
			m.keepDefaults(a.value)
			defer m.declare(m.textOf(a.value))
		case a.name[0] == ':' && a.value.End == 0: // it stands for the variable of its name
			m.keepName(a.at+1, a.name[1:], camelCase(a.name[1:]))
		case a.name == "ref":
			m.keepName(a.value.Start, m.textOf(a.value), m.textOf(a.value))
		case strings.HasPrefix(directive, "v-") && !slices.Contains(vueDirectives, directive):
			m.keepName(a.at, directive, camelCase(directive))
			fallthrough
		case strings.HasPrefix(directive, "v-") || strings.ContainsAny(a.name[:1], ":@."):
			m.keepExpression(a.value)
		}
	}
}

var (
	vueDirectives = strings.Fields(`v-if v-else v-else-if v-show v-on v-bind v-model v-text v-html v-pre v-once
		v-memo v-cloak`)

	// elements holds those of HTML after which components are often named.
	elements = strings.Fields(`article aside button dialog footer form header input label link main menu nav
		option progress section select table`)
)

func (m *markup) imports(name string) bool { return strings.Contains(m.text, "import "+name+" ") }

func camelCase(name string) string {
	first, rest, _ := strings.Cut(name, "-")
	return first + pascalCase(rest)
}

// bracedTag reads a tag of Svelte or Astro.
func (m *markup) bracedTag(name string, at int, attributes []attribute) {
	if syntax.IsCapitalized(name) || strings.Contains(name, ".") {
		m.keepName(at, name, name)
	}
	for _, a := range attributes {
		directive, subject, _ := strings.Cut(a.name, ":")
		subject, _, _ = strings.Cut(subject, "|")
		switch {
		case strings.HasPrefix(a.name, "{"):
			a.value = syntax.Span{Start: a.at, End: a.at + len(a.name)}
		case m.kind != ".svelte":
		case directive == "let":
			m.declare(cmp.Or(m.textOf(a.value), subject))
			continue
		case slices.Contains(svelteFunctions, directive),
			a.value.End == 0 && (directive == "bind" || directive == "class" || directive == "style"):
			m.keepName(a.at+len(directive)+1, subject, subject)
		}
		for at := a.value.Start; at < a.value.End; at++ {
			if m.text[at] == '{' {
				at = m.braces(at) - 1
			}
		}
	}
}

var (
	// svelteFunctions holds the directives that name a function.
	svelteFunctions = strings.Fields("use transition in out animate")

	keyword     = lazy.Regexp(`\A\s*(?:\.\.\.|:else if\b|[#:/@]\w+)?`)
	eachClause  = lazy.Regexp(`(?s)\A(.*)\sas\s([^(]*)(?:\((.*)\))?`)
	awaitClause = lazy.Regexp(`(?s)\A(.*)\s(?:then|catch)\b(.*)`)
)

// braces reads an expression, or a tag of one of Svelte's blocks, and returns its end.
func (m *markup) braces(open int) int {
	end := m.closing(open)
	word := keyword().FindString(m.text[open+1 : end])
	span := syntax.Span{Start: open + 1 + len(word), End: end}
	code := m.textOf(span)
	part := func(at []int, n int) syntax.Span {
		return syntax.Span{Start: span.Start + max(at[2*n], 0), End: span.Start + max(at[2*n+1], 0)}
	}
	word = strings.TrimSpace(word)
	if strings.HasPrefix(word, "#") {
		m.open = append(m.open, block{name: word})
	}
	each := eachClause().FindStringSubmatchIndex(code)
	await := awaitClause().FindStringSubmatchIndex(code)
	switch {
	case strings.HasPrefix(word, "/"):
		m.close("#" + word[1:])
	case word == "#each" && each != nil:
		m.keepExpression(part(each, 1))
		m.declare(m.textOf(part(each, 2)))
		m.keepExpression(part(each, 3))
	case word == "#await" && await != nil:
		m.keepExpression(part(await, 1))
		m.declare(m.textOf(part(await, 2)))
	case word == ":then" || word == ":catch" || word == "#snippet":
		m.declare(code)
	case word == "@const":
		pattern, _, _ := strings.Cut(code, "=")
		m.keepExpression(syntax.Span{Start: min(span.Start+len(pattern)+1, end), End: end})
		m.declare(pattern)
	default:
		m.keepExpression(span)
	}
	return min(end+1, len(m.text))
}
