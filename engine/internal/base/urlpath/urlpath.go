// Package urlpath reads the paths of routes, in the spellings of the common frameworks, and
// matches URLs against them.
package urlpath

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"ripple/engine/internal/base/lazy"
)

// Hole stands, in a URL or a path, for text that is not known.
const Hole = "\x00"

// Unknown is how a route's path shows a hole.
const Unknown = "…"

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
	lost // the same, in place of text that is not known
)

type segment struct {
	kind           kind
	name           string // as it is shown
	prefix, suffix string
	optional       bool
	rule           func(string) bool // that a parameter must pass, or nil
	isLimited      bool              // it has a rule, which may not be understood
}

var (
	placeholder = sync.OnceValue(func() *regexp.Regexp {
		const (
			braces   = `\{(?:[^{}]|\{[^{}]*\}|\{\{[^{}]*\}\})*\}`
			angles   = `<[^<>]*>`
			colon    = `:\w+(?:\{(?:[^{}]|\{[^{}]*\})*\}|\([^()]*\))?[?*+]?`
			escaped  = `\\+:|::`
			brackets = `\[+[^\[\]]*\]+`
		)
		return regexp.MustCompile(strings.Join([]string{
			braces, angles, escaped, colon, brackets, `\*+\w*`, "[" + Hole + Unknown + "]+",
		}, "|"))
	})
	word = lazy.Regexp(`\w+`)
)

// Join returns the path of some prefixes and a route's own.
func Join(parts ...string) string {
	joined := ""
	for _, part := range parts {
		if part != "" {
			joined = strings.TrimSuffix(joined, "/") + "/" + strings.TrimPrefix(part, "/")
		}
	}
	return joined
}

// KeepColons returns a path in which only a colon that starts a segment starts a parameter.
func KeepColons(path string) string {
	if !strings.Contains(path, ":") {
		return path
	}
	for _, at := range slices.Backward(placeholder().FindAllStringIndex(path, -1)) {
		if start := at[0]; start > 0 && path[start] == ':' && path[start-1] != '/' {
			path = path[:start] + `\` + path[start:]
		}
	}
	return path
}

// Parse reads a path.
func Parse(path string) Pattern {
	path = strings.TrimSuffix(path, "{$}")
	var found []segment
	path = placeholder().ReplaceAllStringFunc(path, func(text string) string {
		if strings.HasSuffix(text, ":") {
			return ":"
		}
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
				s.kind, s.rule = partial, nil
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
	if strings.Trim(text, Hole+Unknown) == "" {
		return segment{kind: lost, name: Unknown}
	}
	s := segment{kind: parameter, optional: strings.HasSuffix(strings.TrimSuffix(text, "}"), "?")}
	words := append(word().FindAllString(text, -1), "")
	name, constraint := words[0], ""
	switch at := strings.IndexAny(text[1:], ":{(=") + 1; {
	case text[0] == '<' && len(words) > 2: // <int:id>, or <any(a, b):id>
		name, constraint = words[len(words)-2], words[0]
	case text[0] == '[': // [[id]], or [id=matcher]
		s.optional, s.isLimited = strings.HasPrefix(text, "[["), at > 0
	case at > 0 && text[at] == '=': // it has a default
		s.optional = true
	case at > 0 && text[0] == ':':
		inner := strings.TrimRight(text[at:], "?*+")
		constraint = inner[1:max(len(inner)-1, 1)]
	case at > 0:
		constraint = strings.TrimSuffix(text[at+1:len(text)-1], "?")
	}
	constraint = strings.ReplaceAll(constraint, `\\`, `\`)
	s.rule = ruleOf(constraint)
	s.isLimited = s.isLimited || !slices.Contains([]string{"", "str", "string", "[^/]+"}, constraint)
	switch converter, _, _ := strings.Cut(constraint, ":"); {
	case constraint == "path", s.rule != nil && s.rule("a/b"), strings.Contains(text, "..."),
		text[0] == '*', strings.HasPrefix(text, "{*"), text[0] == ':' && strings.ContainsAny(text[len(text)-1:], "*+"):
		s.kind, s.rule, name = rest, nil, name+"..."
	case converter == "int", converter == "long", constraint == `\d+`, constraint == "[0-9]+":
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

var template = lazy.Regexp(`\{[^{}]*\}|\B:\w+|%[sd]\b|` + Unknown)

// LessFormat returns a URL without the extension of its last segment, and whether it has one.
func (u URL) LessFormat() (URL, bool) {
	last := len(u.Segments) - 1
	if last < 0 || u.slashed || strings.LastIndexByte(u.Segments[last], '.') <= 0 {
		return u, false
	}
	stem := u.Segments[last][:strings.LastIndexByte(u.Segments[last], '.')]
	return URL{Segments: append(slices.Clone(u.Segments[:last]), stem)}, true
}

// A Fit says how well a URL matches a pattern. Of two, the lesser is the better.
type Fit struct {
	Guessed   bool // a hole in the URL would have to hold some of the pattern's fixed text
	IsBlind   bool // and nothing of that segment is written
	Refused   bool // a parameter breaks its rule, so the route most likely does not take the URL
	IsLoose   bool // it is not known whether a parameter keeps its rule
	Skips     bool // it takes some segments for the part of the pattern that is not known
	Recased   bool // some fixed text differs in its capitals
	Reslashed bool // only one of the two ends in a slash

	rank string // the kind of each segment, and then whether the final slashes differ
}

// Compare orders fits, the best first.
func (f Fit) Compare(other Fit) int {
	return cmp.Or(f.doubt()-other.doubt(), strings.Compare(f.rank, other.rank))
}

func (f Fit) doubt() int {
	switch {
	case f.Refused:
		return 3
	case f.IsBlind:
		return 2
	case f.Guessed:
		return 1
	}
	return 0
}

// IsCatchAll reports whether the pattern took the whole URL as one parameter.
func (f Fit) IsCatchAll() bool { return kind(f.rank[0]) == rest }

// Match reports whether a URL matches the pattern, and how well.
func (p Pattern) Match(u URL) (fit Fit, ok bool) {
	var rank []byte
	left := u.Segments
	for i, s := range p.segments {
		if s.kind >= rest {
			keep := min(p.required(i+1), len(left))
			fit.Skips = fit.Skips || s.kind == lost && keep < len(left)
			rank = append(rank, byte(s.kind))
			left = left[len(left)-keep:]
			continue
		}
		if s.optional && len(left) <= p.required(i+1) {
			continue
		}
		if len(left) == 0 || !s.takes(left[0], &fit) {
			return Fit{}, false
		}
		rank = append(rank, byte(s.kind))
		left = left[1:]
	}
	differ := byte(0)
	fit.Reslashed = p.slashed != u.slashed && !p.endsOpen()
	if fit.Reslashed {
		differ = 1
	}
	fit.rank = string(append(rank, 0, differ))
	return fit, len(left) == 0
}

// required counts the segments from some place on that cannot be left out.
func (p Pattern) required(from int) (n int) {
	for _, s := range p.segments[from:] {
		if !s.optional && s.kind < rest {
			n++
		}
	}
	return n
}

func (p Pattern) endsOpen() bool {
	return len(p.segments) > 0 && p.segments[len(p.segments)-1].kind >= rest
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
		fit.IsBlind = fit.IsBlind || before == "" && after == ""
		return strings.HasPrefix(s.name, before) && strings.HasSuffix(s.name, after)
	case s.kind == fixed:
		fit.Recased = fit.Recased || text != s.name
		return strings.EqualFold(text, s.name)
	case s.kind == number:
		fit.IsLoose = fit.IsLoose || hasHole
		return strings.Trim(text, "-0123456789"+Hole) == ""
	case text == Hole && s.kind == partial:
		fit.Guessed, fit.IsBlind = true, true
		return true
	case s.rule != nil && !hasHole:
		fit.Refused = fit.Refused || !s.rule(text)
	case s.isLimited:
		fit.IsLoose = true
	}
	return strings.HasPrefix(text, s.prefix) && strings.HasSuffix(text, s.suffix)
}
