package index

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Term is a hashed word together with the number of times that a text has it.
// Terms sort by word.
type Term uint32

const (
	countBits = 4
	maxCount  = 1<<countBits - 1
	wholeBit  = 1 << countBits
)

// Word returns a number that stands for the word.
func (t Term) Word() uint32 { return uint32(t) >> countBits }

// Count returns how often the word occurs, up to a small limit.
func (t Term) Count() int { return int(t & maxCount) }

// Whole reports whether the term is a whole compound identifier, such as
// "parseArgs", and not one of the plain words that it splits into.
func (t Term) Whole() bool { return t&wholeBit != 0 }

// Terms returns the distinct terms of the texts, in order.
func Terms(texts ...string) []Term {
	all := make([]Term, 0, 256)
	for _, text := range texts {
		splitWords(text, func(word []byte, whole bool) { all = append(all, termOf(word, whole)) })
	}
	slices.Sort(all)
	distinct := all[:0]
	for _, t := range all {
		switch n := len(distinct) - 1; {
		case n < 0 || distinct[n].Word() != t.Word():
			distinct = append(distinct, t)
		case distinct[n].Count() < maxCount:
			distinct[n]++
		}
	}
	return append([]Term(nil), distinct...)
}

func termOf(word []byte, whole bool) Term {
	hash := uint32(2166136261) // FNV-1a
	for _, c := range word {
		hash = (hash ^ uint32(c)) * 16777619
	}
	t := Term(hash^hash>>15)<<(countBits+1) | 1
	if whole {
		t |= wholeBit
	}
	return t
}

// maxIdentifier is the length past which a run of letters is data, not a name.
const maxIdentifier = 80

// splitWords yields the lower-case stems of the words in a text, splitting
// identifiers at underscores and changes of case. An identifier of several
// words is also yielded whole. The slice is valid only during the call.
func splitWords(text string, yield func(word []byte, whole bool)) {
	buf := make([]byte, 0, 2*maxIdentifier)
	for identifier := range strings.FieldsFuncSeq(text, endsIdentifier) {
		if len(identifier) > maxIdentifier {
			continue
		}
		buf = buf[:0]
		start, words := 0, 0
		flush := func() {
			if word := buf[start:]; len(word) > 0 {
				words++
				if len(word) > 1 {
					yield(stem(word), false)
				}
			}
			start = len(buf)
		}
		previous := '_'
		for i, r := range identifier {
			if r == '_' || startsWord(previous, r, identifier[i+utf8.RuneLen(r):]) {
				flush()
			}
			previous = r
			if r != '_' {
				buf = utf8.AppendRune(buf, unicode.ToLower(r))
			}
		}
		flush()
		if words > 1 {
			yield(buf, true)
		}
	}
}

func endsIdentifier(r rune) bool {
	if r < utf8.RuneSelf {
		inside := 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9' || r == '_'
		return !inside
	}
	return !unicode.In(r, unicode.L, unicode.M, unicode.N)
}

// startsWord reports whether r begins a word, as the S does in "httpServer" and
// in "HTTPServer". Chinese and Japanese have no spaces, so each ideograph does.
func startsWord(previous, r rune, rest string) bool {
	if !unicode.IsUpper(r) {
		isHan := func(r rune) bool { return r >= utf8.RuneSelf && unicode.Is(unicode.Han, r) }
		return isHan(r) || isHan(previous)
	}
	next, _ := utf8.DecodeRuneInString(rest)
	return !unicode.IsUpper(previous) || unicode.IsLower(next)
}

// stem drops an English ending, so that "parse", "parses" and "parsing" meet.
func stem(word []byte) []byte {
	for _, suffix := range [...]string{"ing", "ies", "ed", "es", "s", "e", "y"} {
		if n := len(word) - len(suffix); n >= 3 && string(word[n:]) == suffix && (suffix != "s" || word[n-1] != 's') {
			return word[:n]
		}
	}
	return word
}
