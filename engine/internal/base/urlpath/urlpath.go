// Package urlpath reads the paths of routes, in the spellings of the common frameworks, and
// matches URLs against them.
package urlpath

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Hole stands, in a URL or a path, for text that is not known.
const Hole = "\x00"

// AnyMethod stands for the method of a route that takes them all.
const AnyMethod = "ANY"

// A Pattern is the path of a route.
type Pattern struct {
	segments []segment
	slashed  bool // it ends in a slash
}

// A segment's kind also says how specific it is, the most first.
type kind uint8

const (
	fixed   kind = iota
	partial      // fixed text beside a parameter
	number
	parameter
	rest // any number of segments
)

type segment struct {
	kind           kind
	name           string // as it is shown
	prefix, suffix string
	optional       bool
}

var (
	group = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\(\?P?<(\w+)>((?:[^()]|\([^()]*\))*)\)|\(((?:[^()]|\([^()]*\))*)\)`)
	})
	placeholder = sync.OnceValue(func() *regexp.Regexp {
		const (
			braces   = `\{(?:[^{}]|\{[^{}]*\})*\}`
			angles   = `<[^<>]*>`
			colon    = `:\w+(?:\{(?:[^{}]|\{[^{}]*\})*\}|\([^()]*\))?[?*+]?`
			brackets = `\[+[^\[\]]*\]+`
		)
		return regexp.MustCompile(braces + "|" + angles + "|" + colon + "|" + brackets + `|\*+\w*|` + Hole + "+")
	})
	word = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\w+`) })
)

// Join returns the path of some prefixes and a route's own. Any may be a regular expression.
func Join(parts ...string) string {
	joined := ""
	for _, part := range parts {
		if strings.HasPrefix(part, "^") || strings.Contains(part, "(?P<") {
			part = fromRegexp(part)
		}
		if part != "" {
			joined = strings.TrimSuffix(joined, "/") + "/" + strings.TrimPrefix(part, "/")
		}
	}
	return joined
}

func fromRegexp(expression string) string {
	path := group().ReplaceAllStringFunc(strings.Trim(expression, "^$"), func(text string) string {
		m := group().FindStringSubmatch(text)
		name := cmp.Or(m[1], "arg")
		body := m[2] + m[3]
		switch {
		case body == ".*" || body == ".+":
			return "{" + name + "...}"
		case strings.HasPrefix(body, `\d`) || strings.HasPrefix(body, "[0-9]"):
			return "{" + name + ":int}"
		}
		return "{" + name + "}"
	})
	return strings.NewReplacer(`/?`, "/", `\`, "").Replace(path)
}

// Parse reads a path.
func Parse(path string) Pattern {
	path = strings.TrimSuffix(path, "{$}")
	var found []segment
	path = placeholder().ReplaceAllStringFunc(path, func(text string) string {
		found = append(found, readParameter(text))
		return Hole
	})
	p := Pattern{slashed: strings.HasSuffix(path, "/")}
	for _, text := range split(path) {
		s := segment{name: text}
		if holes := strings.Count(text, Hole); holes > 0 {
			s = found[0]
			s.prefix, _, _ = strings.Cut(text, Hole)
			s.suffix = text[strings.LastIndex(text, Hole)+1:]
			s.name = text
			if text != Hole && s.kind != rest {
				s.kind = partial
			}
			for _, inner := range found[:holes] {
				s.name = strings.Replace(s.name, Hole, inner.name, 1)
			}
			found = found[holes:]
		}
		p.segments = append(p.segments, s)
	}
	return p
}

func split(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
}

func readParameter(text string) segment {
	s := segment{kind: parameter, optional: strings.HasSuffix(strings.TrimSuffix(text, "}"), "?")}
	words := append(word().FindAllString(text, -1), "")
	name, constraint := words[0], ""
	if at := strings.IndexAny(text[1:], ":{("); at >= 0 {
		constraint = strings.Trim(text[at+2:], "{}()>")
	}
	if text[0] == '<' && len(words) > 2 { // <int:id>, or <any(a, b):id>
		name, constraint = words[len(words)-2], words[0]
	}
	switch {
	case constraint == "path", constraint == ".*", constraint == ".+", strings.Contains(text, "..."),
		text[0] == '*', strings.HasPrefix(text, "{*"), text[0] == ':' && strings.ContainsAny(text[len(text)-1:], "*+"):
		s.kind, name = rest, name+"..."
	case constraint == "int", constraint == "long", constraint == `\d+`, constraint == `\\d+`, constraint == "[0-9]+":
		s.kind = number
	}
	s.name = "{" + name + "}"
	return s
}

// String spells a pattern with its parameters in braces.
func (p Pattern) String() string {
	var b strings.Builder
	for _, s := range p.segments {
		b.WriteString("/" + s.name)
	}
	if p.slashed || len(p.segments) == 0 {
		b.WriteString("/")
	}
	return b.String()
}

// Key returns a word that every URL which surely matches has as a segment, in small letters, or "".
func (p Pattern) Key() string {
	for _, s := range slices.Backward(p.segments) {
		if s.kind == fixed {
			return strings.ToLower(s.name)
		}
	}
	return ""
}

// Tails returns the pattern less each run of its first fixed segments, the longest first.
func (p Pattern) Tails() (tails []Pattern) {
	for i := 0; i < len(p.segments)-1 && p.segments[i].kind == fixed; i++ {
		tails = append(tails, Pattern{p.segments[i+1:], p.slashed})
	}
	return tails
}

// Shape spells a pattern without the names of its parameters, and without a final slash.
func (p Pattern) Shape() string {
	var b strings.Builder
	for _, s := range p.segments {
		b.WriteString("/")
		if s.kind == fixed {
			b.WriteString(s.name)
		} else {
			b.WriteString(s.prefix + Hole + s.suffix)
		}
	}
	return b.String()
}

// Same reports whether two patterns have one shape.
func (p Pattern) Same(other Pattern) bool { return p.Shape() == other.Shape() }

// A URL is the path that a request asks for.
type URL struct {
	Segments []string
	slashed  bool
}

// ParseURL reads a URL's path. A parameter that is still to be filled in is a hole.
func ParseURL(path string) URL {
	if end := strings.IndexAny(path, "?#"); end >= 0 {
		path = path[:end]
	}
	path = template().ReplaceAllString(path, Hole)
	return URL{split(path), strings.HasSuffix(path, "/")}
}

var template = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{[^{}]*\}|\B:\w+`) })

// A Fit says how well a URL matches a pattern. Of two, the lesser is the better.
type Fit struct {
	Guessed bool   // a hole in the URL would have to hold some of the pattern's fixed text
	rank    string // the kind of each segment, and then whether the final slashes differ
}

// Compare orders fits, the best first.
func (f Fit) Compare(other Fit) int {
	if f.Guessed != other.Guessed {
		if f.Guessed {
			return 1
		}
		return -1
	}
	return strings.Compare(f.rank, other.rank)
}

// IsCatchAll reports whether the pattern took the whole URL as one parameter.
func (f Fit) IsCatchAll() bool { return kind(f.rank[0]) == rest }

// Match reports whether a URL matches the pattern, and how well.
func (p Pattern) Match(u URL) (fit Fit, ok bool) {
	var rank []byte
	left := u.Segments
	for i, s := range p.segments {
		if s.kind == rest {
			keep := min(len(p.segments)-i-1, len(left))
			rank = append(rank, byte(rest))
			left = left[len(left)-keep:]
			continue
		}
		if len(left) == 0 && s.optional {
			continue
		}
		if len(left) == 0 || !s.takes(left[0], &fit) {
			return Fit{}, false
		}
		rank = append(rank, byte(s.kind))
		left = left[1:]
	}
	differ := byte(0)
	if p.slashed != u.slashed {
		differ = 1
	}
	fit.rank = string(append(rank, 0, differ))
	return fit, len(left) == 0
}

// MatchesEnd reports whether a URL matches the pattern, or would after some prefix if that has any fixed text.
func (p Pattern) MatchesEnd(u URL) bool {
	for skipped := 0; skipped == 0 || skipped < len(u.Segments) && p.Key() != ""; skipped++ {
		if _, ok := p.Match(URL{u.Segments[skipped:], u.slashed}); ok {
			return true
		}
	}
	return false
}

func (s segment) takes(text string, fit *Fit) bool {
	before, _, hasHole := strings.Cut(text, Hole)
	after := text[strings.LastIndex(text, Hole)+1:]
	switch {
	case s.kind == fixed && hasHole:
		// A hole right after a whole segment is most often a query.
		fit.Guessed = fit.Guessed || before != s.name
		return strings.HasPrefix(s.name, before) && strings.HasSuffix(s.name, after)
	case s.kind == fixed:
		return strings.EqualFold(text, s.name) // several frameworks ignore case
	case s.kind == number:
		return strings.Trim(text, "-0123456789"+Hole) == ""
	case text == Hole && s.kind == partial:
		fit.Guessed = true
		return true
	}
	return strings.HasPrefix(text, s.prefix) && strings.HasSuffix(text, s.suffix)
}
