package flow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/prose"
	"ripple/index"
)

// A Hop is a step in the form of its JSON.
type Hop struct {
	From     string `json:"from"`
	To       string `json:"to"`
	Way      string `json:"way"`
	Through  string `json:"through,omitempty"` // the method that the code names, if that is not To
	Origin   string `json:"origin,omitempty"`  // the rule that it is inferred by, if no type checker resolved it
	Possible bool   `json:"possible,omitempty"`
	Site     string `json:"site"` // the first, as path:line:column
	Text     string `json:"text"` // of that line

	step Step
	line int
	col  int
}

// hop describes a step.
func (w *Walker) hop(step Step, reader *indexed.Reader) Hop {
	const maxLine = 160
	from := w.g.Ref(step.From)
	h := Hop{
		From:     from.String(),
		To:       w.g.Ref(step.To).String(),
		Way:      step.Way.String(),
		Possible: step.Way.Possible(),
		step:     step,
	}
	if step.Named != step.To && step.Way != Untyped {
		h.Through = w.g.Ref(step.Named).String()
	}
	// A use that no line spells is put at the name of its user.
	h.line = w.g.Symbol(step.From).Decls[0].NameLine
	h.col = 1
	if places := w.Places(step); len(places) > 0 {
		h.line, h.col = places[0].Line, places[0].Col
	}
	h.Origin = w.origin(step).String()
	h.Site = fmt.Sprintf("%s:%d:%d", from.Path, h.line, h.col)
	if code, ok := reader.Code(from.Path); ok {
		h.Text = prose.Around(code.Line(h.line), h.col, maxLine)
	}
	return h
}

// Remark says, after a space, how a step differs from a plain call.
func Remark(g *index.Graph, step Step) string {
	if origin := (&Walker{g: g}).origin(step); origin != 0 {
		return remarkOnWay(g, step) + " (inferred: " + origin.String() + ")"
	}
	return remarkOnWay(g, step)
}

// origin returns the best evidence for a step that is more than possible.
func (w *Walker) origin(step Step) index.Origin {
	places := w.Places(step)
	if len(places) == 0 || step.Way.Possible() {
		return 0
	}
	return slices.MinFunc(places, func(a, b index.Use) int { return cmp.Compare(a.Origin, b.Origin) }).Origin
}

func remarkOnWay(g *index.Graph, step Step) string {
	named := prose.Printable(g.Ref(step.Named).Name)
	switch step.Way {
	case Constructs:
		return " (constructed)"
	case Dispatches:
		return " (through " + named + ")"
	case Passes:
		return " (as a value)"
	case Foreign:
		if step.To == step.Named {
			return " (possible: its value is handed on as an interface)"
		}
		return " (possible: through " + named + ", from outside the project)"
	case Untyped:
		return " (possible: by its name alone)"
	}
	return ""
}

// brief spells an ID without its path, if that is the path of another.
func brief(id, beside index.Ref) string {
	if id.Path == beside.Path {
		return prose.Printable(cmp.Or(id.Name, id.String()))
	}
	return prose.Printable(id.String())
}

func writeHead(b *strings.Builder, title, coverage string, notes []string) {
	b.WriteString(title + "\n" + coverage)
	for _, note := range notes {
		b.WriteString("Note: " + note + "\n")
	}
}
