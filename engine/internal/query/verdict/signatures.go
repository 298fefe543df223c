package verdict

// This file reads parameters and arguments, and says whether they fit.

import (
	"fmt"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/source"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// A parameter is what a call must know of one.
type parameter struct {
	name               string
	isOptional         bool
	isPattern          bool // it takes its argument apart
	byPosition, byName bool
}

// A signature is the parameters of one declaration.
type signature struct {
	parameters          []parameter
	takesMore, takesAny bool // further arguments by position, and by name
}

// A call is its arguments.
type call struct {
	positional []string // of each, its last word outside brackets
	names      []string
	length     int // of its text
}

// displaced says which argument of a call now goes to another parameter, as its own has moved. It is "" for none.
func displaced(c call, now, old []signature) string {
	if len(now) != 1 || len(old) != 1 {
		return ""
	}
	parameters := now[0].parameters
	for i, was := range old[0].parameters[:min(len(c.positional), len(old[0].parameters))] {
		place := slices.IndexFunc(parameters, func(p parameter) bool { return p.name == was.name })
		isEmpty := slices.Contains([]string{"None", "nil", "null", "undefined"}, c.positional[i])
		switch {
		case place < 0 || place == i || !was.byPosition || was.isPattern || isEmpty:
		case i >= len(parameters):
			return "no longer takes what is given for " + was.name
		case parameters[i].name != c.positional[i] && !parameters[i].isPattern:
			return fmt.Sprintf("now takes as %s what is given for %s", parameters[i].name, was.name)
		}
	}
	return ""
}

// misfit says why a call does not fit, or "" if it does.
func (s signature) misfit(c call, rules lang.Calls) string {
	takesNames := s.takesAny || slices.ContainsFunc(s.parameters, func(p parameter) bool { return p.byName })
	if rules.KeywordsApart && !takesNames && len(c.names) > 0 { // they are one argument, a table
		c = call{positional: append(slices.Clone(c.positional), "")}
	}
	left := len(c.positional)
	for _, p := range s.parameters {
		switch {
		case p.byPosition && left > 0:
			left--
		case !p.isOptional && (!p.byName || !slices.Contains(c.names, p.name)):
			return "is given nothing for " + p.name
		}
	}
	if left > 0 && !s.takesMore && !rules.IgnoresExtra {
		return fmt.Sprintf("is given %d arguments, and takes %d", len(c.positional), len(c.positional)-left)
	}
	for _, name := range c.names {
		if !s.takesAny &&
			!slices.ContainsFunc(s.parameters, func(p parameter) bool { return p.byName && p.name == name }) {
			return "has no parameter " + name
		}
	}
	return ""
}

// signaturesOf returns those of a function's declarations, or none if any cannot be read.
func signaturesOf(l lang.Language, g *index.Graph, id index.ID, text *source.Text) (list []signature) {
	if g.Info(id).Hash != text.Hash {
		return nil
	}
	rules := l.Checks().Calls
	for _, decl := range g.Symbol(id).Decls {
		h := syntax.ReadHeading(text.Content, syntax.Span{Start: decl.Name, End: decl.Body}, decl.Name, l.Info().Syntax)
		isBare := strings.TrimSpace(text.Content[decl.Name:max(decl.Body, decl.Name)]) == g.Ref(id).Member()
		switch {
		case h != nil:
			list = append(list, signatureOf(h.Parameters, rules, l.Info().Types.Receivers, g.Kind(id) != index.KindFunction))
		case isBare && rules.BareCalls:
			list = append(list, signature{})
		default:
			return nil
		}
	}
	return list
}

func signatureOf(parameters []syntax.Parameter, rules lang.Calls, receivers []string, isMethod bool) (s signature) {
	onlyNames := false
	for i, p := range parameters {
		declared := p.Declared.String()
		name := nameOf(p, rules)
		isReceiver := slices.Contains(receivers, name) || name == "self" || strings.HasPrefix(declared, "this ")
		switch {
		case i == 0 && (isMethod && isReceiver || name == "this"):
		case declared == "void", strings.HasPrefix(declared, "&") && rules.BareCalls:
		case strings.HasPrefix(declared, "* *"):
			s.takesAny = true
		case declared == "/":
			for n := range s.parameters {
				s.parameters[n].byName = false
			}
		case p.IsSign():
			onlyNames = true
		case p.IsRest() || strings.HasPrefix(declared, "params ") || strings.HasPrefix(declared, "vararg "):
			s.takesMore, onlyNames = true, !rules.KeywordsApart
			s.takesAny = s.takesAny || declared == "..."
		case rules.KeywordsApart && len(p.Declared) > 1 && p.Declared[1].Text == rules.Keyword:
			s.parameters = append(s.parameters, parameter{name: name, isOptional: len(p.Declared) > 2, byName: true})
		default:
			byName := rules.Keyword != "" && !rules.KeywordsApart
			isMarked := rules.FillsMissing && p.Declared.Index("?") < p.Declared.Index(":")
			s.parameters = append(s.parameters, parameter{
				name: name, isOptional: len(p.Default) > 0 || isMarked, byPosition: !onlyNames, byName: byName,
				isPattern: rules.FillsMissing && lang.HasAnyPrefix(declared, "{", "["),
			})
		}
	}
	return s
}

func nameOf(p syntax.Parameter, rules lang.Calls) (name string) {
	declared := p.Declared
	if rules.NameIsFirst && len(declared) > 0 {
		return declared[0].Text
	}
	if !rules.NameIsLast {
		declared = declared[:declared.Index(":")]
	}
	for _, piece := range declared {
		if word := strings.TrimPrefix(piece.Text, "$"); lexer.IsName(word) {
			name = word
		}
	}
	return name
}

// readCall reads the arguments at the start of a text. It is false if they cannot be counted, as when some are spread.
func readCall(text string, l lang.Language) (c call, ok bool) {
	const maxLength = 4000
	rules := l.Checks().Calls
	text = text[:min(len(text), maxLength)]
	if !strings.HasPrefix(text, "(") {
		rest := strings.TrimLeft(text, " \t")
		return c, rules.BareCalls &&
			(rest == "" || strings.ContainsAny(rest[:1], "\n.,)]}") && !strings.HasPrefix(rest, ".."))
	}
	var argument []string
	depth := 0
	for _, t := range lexer.Tokens(text, l.Info().Syntax) {
		depth += t.Nesting(text)
		switch {
		case t.Kind == lexer.Comment || t.Start == 0:
		case depth == 0 || depth == 1 && t.Is(text, ','):
			if !c.add(argument, rules) {
				return c, false
			}
			argument = nil
			if depth == 0 {
				if rules.HasBlocks && strings.HasPrefix(strings.TrimLeft(text[t.End:], " "), "{") {
					return c, false // it goes to the last parameter, past any that are optional
				}
				c.length = t.End
				return c, true
			}
		case depth == 1:
			argument = append(argument, t.Text(text))
		default:
			argument = append(argument, "")
		}
	}
	return c, false
}

// spells reports whether a call has several arguments, each named as the parameter that it goes to.
func (c call) spells(s signature) bool {
	for i, name := range c.positional {
		if i >= len(s.parameters) || s.parameters[i].name != name {
			return false
		}
	}
	return len(c.positional)+len(c.names) > 1
}

var spacedArgument = lazy.Regexp(`\A\s+((?:(\w+)=)?(?:"[^"]*"|'[^']*'|\([^()]*\)|[^\s"'()%|}]|\|\w)+)`)

// readSpaced reads the arguments that spaces set apart at the start of a text, and returns the rest of that.
func readSpaced(text string) (c call, rest string) {
	for {
		match := spacedArgument().FindStringSubmatch(text[c.length:])
		switch {
		case match == nil || match[1] == "as" || match[1] == "-":
			return c, strings.TrimLeft(text[c.length:], " \t\n-")
		case match[2] != "":
			c.names = append(c.names, match[2])
		default:
			c.positional = append(c.positional, lastWord(match[1]))
		}
		c.length += len(match[0])
	}
}

// readTag reads the arguments of a template's tag. The engine gives the context itself.
func readTag(text string, s signature) (call, bool) {
	c, rest := readSpaced(text)
	if len(s.parameters) > 0 && s.parameters[0].name == "context" {
		c.positional = slices.Insert(c.positional, 0, "context")
	}
	return c, lang.HasAnyPrefix(rest, "%}", "as ")
}

// readAction reads those of a method that starts a template's pipeline.
func readAction(text string) (call, bool) {
	c, rest := readSpaced(text)
	return c, lang.HasAnyPrefix(rest, "}}", ")", "|")
}

// add adds an argument, given its tokens outside brackets. It is false if that may be several, or a part of one.
func (c *call) add(tokens []string, rules lang.Calls) bool {
	switch {
	case len(tokens) == 0 || tokens[0] == "&" && rules.BareCalls:
	case slices.Contains([]string{"*", "."}, tokens[0]), slices.ContainsFunc(tokens, isListSign):
		return false
	case rules.KeywordsApart && slices.Contains(tokens, ">"): // several pairs are one table
		return false
	case len(tokens) > 1 && tokens[1] == rules.Keyword && lexer.IsName(tokens[0]) && (len(tokens) == 2 || tokens[2] != rules.Keyword):
		c.names = append(c.names, tokens[0])
	default:
		c.positional = append(c.positional, lastWord(strings.Join(tokens, " ")))
	}
	return true
}

// isListSign reports whether a token may start a list whose commas are in no brackets.
func isListSign(token string) bool {
	return slices.Contains([]string{"<", "|", "lambda", "for"}, token)
}
