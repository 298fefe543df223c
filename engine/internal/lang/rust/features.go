package rust

// This file finds the features without which a test is not compiled.

import (
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/lexer"
)

// features are those that must be on, and off.
type features struct{ with, without []string }

// featuresFor reads the conditions on a test, on the blocks around it and on the modules above its file.
func featuresFor(p *lang.Project, folder string, t lang.Test) (f features) {
	at := 0
	if t.Name != "" {
		at = p.Graph.Symbol(t.Decl).Decls[0].Name
	}
	f.add(gatesOf(p, t.Path), at)
	for file := t.Path; ; {
		parent, at, ok := declarer(p, folder, file)
		if !ok {
			return f
		}
		f.add(gatesOf(p, parent), at)
		file = parent
	}
}

func (f *features) add(gates []gate, at int) {
	for _, g := range gates {
		if g.start <= at && at < g.end {
			f.with = append(f.with, g.with...)
			f.without = append(f.without, g.without...)
		}
	}
}

// declarer returns the file that declares another as a module, and the offset of that.
func declarer(p *lang.Project, folder, file string) (string, int, bool) {
	module := strings.TrimSuffix(strings.TrimSuffix(file, "/mod.rs"), ".rs")
	dir := path.Dir(module)
	if !lang.Within(folder, dir) || slices.Contains([]string{"lib", "main"}, path.Base(module)) {
		return "", 0, false
	}
	parents := []string{dir + ".rs", path.Join(dir, "mod.rs"), path.Join(dir, "lib.rs"), path.Join(dir, "main.rs")}
	for _, parent := range parents {
		if at := strings.Index(p.Config(parent), "mod "+path.Base(module)+";"); at >= 0 && parent != file {
			return parent, at, true
		}
	}
	return "", 0, false
}

// A gate is the bytes of a file that a cfg attribute governs.
type gate struct {
	start, end int
	features
}

func gatesOf(p *lang.Project, file string) []gate {
	return lang.Once(p, file, func() (gates []gate) {
		text := p.Text(file)
		if !strings.Contains(text, "feature") {
			return nil
		}
		c := code{text, slices.DeleteFunc(lexer.Tokens(text, spelling), func(t lexer.Token) bool {
			return t.Kind == lexer.Comment
		})}
		blocks := []int{0} // where each open bracket starts
		for i, t := range c.tokens {
			if n := t.Nesting(text); n > 0 {
				blocks = append(blocks, t.Start)
			} else if n < 0 && len(blocks) > 1 {
				blocks = blocks[:len(blocks)-1]
			}
			switch {
			case c.word(i) != "#":
			case c.word(i+1) == "[" && c.word(i+2) == "cfg":
				gates = append(gates, gate{t.Start, c.end(i, true), c.condition(i+4, false)})
			case c.word(i+1) == "!" && c.word(i+3) == "cfg":
				gates = append(gates, gate{blocks[len(blocks)-1], c.end(i, false), c.condition(i+5, false)})
			}
		}
		return gates
	})
}

// code is the tokens of a text.
type code struct {
	text   string
	tokens []lexer.Token
}

func (c code) word(i int) string {
	if i >= len(c.tokens) {
		return ""
	}
	return c.tokens[i].Text(c.text)
}

// end returns the offset at which the block around a token ends, or with item the item that it starts.
func (c code) end(i int, item bool) int {
	for depth := 0; i < len(c.tokens); i++ {
		depth += c.tokens[i].Nesting(c.text)
		if depth < 0 || item && depth == 0 && (c.word(i) == ";" || c.word(i) == "}") {
			return c.tokens[i].End
		}
	}
	return len(c.text)
}

// condition returns features that make the condition at a token true, or with negated false.
func (c code) condition(i int, negated bool) (f features) {
	operator := c.word(i)
	if name := strings.Trim(c.word(i+2), `"`); operator == "feature" && negated {
		return features{without: []string{name}}
	} else if operator == "feature" {
		return features{with: []string{name}}
	}
	if c.word(i+1) != "(" {
		return f
	}
	oneIsEnough := operator == "any" && !negated || operator == "all" && negated
	for depth, j := 0, i+1; j < len(c.tokens); j++ {
		depth += c.tokens[j].Nesting(c.text)
		if depth == 0 {
			break
		}
		if depth == 1 && (j == i+1 || c.word(j) == ",") {
			if oneIsEnough && !negated && c.word(j+1) == "test" {
				return features{}
			}
			part := c.condition(j+1, negated != (operator == "not"))
			if !oneIsEnough || f.with == nil && f.without == nil {
				f.with = append(f.with, part.with...)
				f.without = append(f.without, part.without...)
			}
		}
	}
	return f
}
