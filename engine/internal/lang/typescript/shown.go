package typescript

// This file spells a component's markup as words. White space is one of them wherever a
// browser may show it.

import (
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/syntax"
)

// A part is a piece of markup that is no text.
type part struct {
	syntax.Span
	form          form
	name          string // of a tag
	attributes    []attribute
	opens, closes bool // what follows it is inside it; what comes before it is
}

type form uint8

const (
	textPart form = iota // stands for text, and for the expressions in it
	tagPart
	blockPart // one of Svelte's, such as {#if a}
	commentPart
	stylePart
	foreignPart // the content of an element in another language
)

var (
	voidElements = strings.Fields("area base br col embed hr img input link meta source track wbr")

	// blockElements holds those that show no space on either side of their tags.
	blockElements = strings.Fields(`address article aside base blockquote body br caption center col colgroup dd
		details dialog div dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html
		legend li link main menu meta nav ol optgroup option p pre script search section source style summary table
		tbody td tfoot th thead title tr track ul`)

	// boxElements holds those that stand in a line, but show no space at either end of their content.
	boxElements = strings.Fields("audio button meter object progress select template video")

	// verbatimElements holds those that show every space.
	verbatimElements = strings.Fields("pre textarea")
)

// A markupSpeller gathers the words of what is not in a component's script.
type markupSpeller struct {
	*markup
	spelled []syntax.Word

	last     part        // what came before the pending space
	pending  syntax.Span // white space that may be shown
	verbatim int         // the open elements that show every space
}

func (m *markup) words() []syntax.Word {
	s := markupSpeller{markup: m, last: part{form: tagPart, name: "html"}}
	at := 0
	for _, p := range m.parts {
		s.spellText(syntax.Span{Start: at, End: p.Start})
		s.spellPart(p)
		at = p.End
	}
	s.spellText(syntax.Span{Start: at, End: len(m.text)})
	for _, name := range m.hidden {
		s.add(m.textOf(name), name.Start)
	}
	return s.spelled
}

func (s *markupSpeller) add(word string, at int) {
	s.spelled = append(s.spelled, syntax.NewWord(word, at, 0))
}

// spellWord adds the word or the sign at an offset, unless the script has it, and returns its end.
func (s *markupSpeller) spellWord(at, limit int) int {
	end := at + 1
	if s.isCode[at] || s.text[at] <= ' ' {
		return end
	}
	if s.text[at] == ',' && strings.HasPrefix(strings.TrimSpace(s.text[end:limit]), "}") { // it ends a pattern
		return end
	}
	end = max(end, at+len(lexer.WordAt(s.text[:limit], at)))
	if next := slices.Index(s.isCode[at:end], true); next >= 0 {
		end = at + next
	}
	s.add(s.text[at:end], at)
	return end
}

func (s *markupSpeller) spellText(span syntax.Span) {
	for at := span.Start; at < span.End; {
		switch isSpace := s.text[at] <= ' ' && !s.isCode[at]; {
		case isSpace && s.verbatim > 0:
			s.add(s.text[at:at+1], at)
		case isSpace && s.pending.End == 0:
			s.pending = syntax.Span{Start: at, End: at + 1}
		case isSpace:
			s.pending.End = at + 1
		default:
			s.reach(part{form: textPart})
		}
		at = s.spellWord(at, span.End)
	}
}

// reach settles the pending space, now that what follows it is known.
func (s *markupSpeller) reach(next part) {
	if s.pending.End > 0 && s.shows(s.last, next) {
		s.add(" ", s.pending.Start)
	}
	s.last = next
	s.pending = syntax.Span{}
}

// shows reports whether the pending space between two parts is shown.
func (s *markupSpeller) shows(before, after part) bool {
	trims := func(p part) bool { return s.kind == ".svelte" || slices.Contains(boxElements, p.name) }
	switch {
	case slices.Contains(blockElements, before.name), slices.Contains(blockElements, after.name):
		return false
	case before.opens && trims(before), after.closes && trims(after):
		return false
	case s.kind == ".vue" && before.form == tagPart && after.form == tagPart: // its compiler drops most of these
		return !before.opens && !after.closes && !strings.Contains(s.textOf(s.pending), "\n")
	}
	return true
}

func (s *markupSpeller) spellPart(p part) {
	if p.form == commentPart {
		return
	}
	s.reach(p)
	switch p.form {
	case tagPart:
		s.spellTag(p)
	case stylePart:
		s.spelled = append(s.spelled, styleWords(s.textOf(p.Span), p.Start)...)
	case foreignPart:
		s.add(s.textOf(p.Span), p.Start)
	default:
		for at := p.Start; at < p.End; {
			at = s.spellWord(at, p.End)
		}
	}
}

func (s *markupSpeller) spellTag(tag part) {
	isVerbatim := slices.Contains(verbatimElements, tag.name)
	switch {
	case tag.closes:
		s.add("</"+tag.name, tag.Start+1) // a script's last declaration may end in the place of the "<"
		if isVerbatim {
			s.verbatim = max(s.verbatim-1, 0)
		}
		return
	case tag.opens && isVerbatim:
		s.verbatim++
	}
	s.add("<"+tag.name, tag.Start)
	for _, a := range tag.attributes {
		if !strings.HasPrefix(a.name, "{") {
			s.add(a.name, a.at)
		} else {
			s.spellValue(syntax.Span{Start: a.at, End: a.at + len(a.name)})
		}
		switch value := s.textOf(a.value); {
		case s.holdsCode(a):
			s.spellValue(a.value)
		case a.name == "class":
			s.add(strings.Join(strings.Fields(value), " "), a.at)
		case a.name == "style":
			s.spelled = append(s.spelled, styleWords(value, a.value.Start)...)
		default:
			s.add(value, a.at)
		}
	}
	if tag.opens {
		s.add(">", tag.End-1)
	}
}

func (m *markup) holdsCode(a attribute) bool {
	if m.kind != ".vue" {
		return strings.Contains(m.textOf(a.value), "{")
	}
	return vueCode().MatchString(a.name)
}

var vueCode = lazy.Regexp(`\A(?:v-|[:@.#]|(?:ref|generic|slot-scope)\z)`)

// spellValue adds an attribute's value that holds code. In Vue it is all code, and elsewhere
// what stands around the braces is text.
func (s *markupSpeller) spellValue(value syntax.Span) {
	for at := value.Start; at < value.End; at = s.spellWord(at, value.End) {
		if s.kind != ".vue" && s.text[at] <= ' ' && s.text[at-1] > ' ' && !s.isCode[at] {
			s.add(" ", at)
		}
	}
}
