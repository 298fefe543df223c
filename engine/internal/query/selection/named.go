package selection

import (
	"fmt"
	"path"
	"slices"

	"ripple/engine/internal/answer/excerpt"
	"ripple/engine/internal/answer/tokens"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/query/impact"
	"ripple/index"
)

// A line names a symbol without showing it.
type line struct {
	id     index.Optional // of a caller
	ref    index.Ref
	role   string
	text   string
	tokens int
}

// callerLines keeps room for naming the direct callers that are not shown, while the
// related code is chosen.
type callerLines struct {
	s     *Selection
	room  int
	lines []line // their cost is taken from what is left
	made  map[index.ID]line
}

// nameCallers sets aside a line for each direct caller, for as many as fit.
func (s *Selection) nameCallers(room int) *callerLines {
	c := &callerLines{s: s, room: room, made: map[index.ID]line{}}
	c.fill()
	return c
}

// costOf returns what showing a symbol would give back.
func (c *callerLines) costOf(id index.ID) int {
	if i := slices.IndexFunc(c.lines, func(l line) bool { return l.id == index.Some(id) }); i >= 0 {
		return c.lines[i].tokens
	}
	return 0
}

// fill names as many as fit.
func (c *callerLines) fill() {
	lines, _ := c.fitting()
	c.keep(lines)
}

// update gives back the lines of the callers that are now shown. Once the others are
// few enough, they all get one.
func (c *callerLines) update() {
	lines, all := c.fitting()
	if !all {
		lines = slices.DeleteFunc(lines, func(l line) bool {
			return !slices.ContainsFunc(c.lines, func(kept line) bool { return kept.id == l.id })
		})
	}
	c.keep(lines)
}

func (c *callerLines) keep(lines []line) {
	c.s.left += costOfLines(c.lines) - costOfLines(lines)
	c.lines = lines
}

func costOfLines(lines []line) (total int) {
	for _, l := range lines {
		total += l.tokens
	}
	return total
}

// fitting returns the lines of the best callers that are not shown, and whether that is all of them.
func (c *callerLines) fitting() (lines []line, all bool) {
	room := min(c.room, c.s.left+costOfLines(c.lines))
	for _, hit := range c.s.callers {
		if c.s.isShown(hit.ID) {
			continue
		}
		l, ok := c.made[hit.ID]
		if !ok {
			l = c.s.callerLine(hit)
			c.made[hit.ID] = l
		}
		room -= l.tokens
		if room < 0 {
			return lines, false
		}
		lines = append(lines, l)
	}
	return lines, true
}

func (s *Selection) callerLine(hit *impact.Hit) line {
	const maxCode = 100
	text := "## " + prose.Printable(s.g.Ref(hit.ID).String()) + " " + hit.Role.String()
	if code, ok := s.code(hit.ID); ok {
		read := func(string) (string, bool) { return code.Plain.Content, true }
		if sites := s.impact.Sites(hit, read); len(sites) > 0 {
			at := sites[0].Line
			altered := alterations(excerpt.Lines(code, excerpt.Span{First: at, Last: at}))
			quote := prose.Around(code.Line(at), sites[0].Col, maxCode)
			text += fmt.Sprintf(", not shown; line %d%s: %s", at, altered, quote)
		}
	}
	text += "\n"
	return line{index.Some(hit.ID), s.g.Ref(hit.ID), hit.Role.String(), text, tokens.Count(text)}
}

// nameTests sets aside one line that names the nearest tests.
func (s *Selection) nameTests(room int) []line {
	const maxTests = 8
	subject := []string{s.Task}
	for _, seed := range s.seeds[:min(len(s.seeds), maxTests)] {
		subject = append(subject, seed.Ref.Name, path.Base(seed.Ref.Path))
	}
	terms := index.Terms(subject...)
	likeness := func(test index.ID) (sum float64) {
		for _, term := range index.Terms(s.g.Ref(test).Name, path.Base(s.g.Ref(test).Path)) {
			if slices.ContainsFunc(terms, func(t index.Term) bool { return t.Word() == term.Word() }) {
				sum += s.g.Rarity(term)
			}
		}
		return sum
	}
	var refs []index.Ref
	for _, id := range s.impact.NearestTests(maxTests, likeness) {
		refs = append(refs, s.g.Ref(id))
	}
	return s.nameInOneLine("Nearest tests", "test", refs, room)
}

// nameInOneLine names as many symbols as fit, and one in any case if there is room to
// spare. A path is given once for a run of symbols in the same file.
func (s *Selection) nameInOneLine(title, role string, refs []index.Ref, room int) (lines []line) {
	text, file := "## "+title+": ", ""
	for _, ref := range refs {
		if ref.Path == file && ref.Name != "" {
			text += prose.Printable(ref.Name)
		} else {
			text += prose.Printable(ref.String())
			file = ref.Path
		}
		cost := tokens.Count(text) + 1
		if cost > min(room, s.left) && (len(lines) > 0 || cost > s.left/4) {
			break
		}
		lines = append(lines, line{ref: ref, role: role, text: text, tokens: cost})
		room -= cost
		s.left -= cost
		text = ", "
	}
	if len(lines) > 0 {
		lines[len(lines)-1].text += "\n"
	}
	return lines
}
