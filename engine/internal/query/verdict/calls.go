package verdict

// This file holds calls against the parameters that a change has given their function.

import (
	"fmt"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/source"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/template"
	"ripple/engine/internal/query/change"
	"ripple/engine/internal/query/symbolid"
	"ripple/index"
)

// A parameter is what a call must know of one.
type parameter struct {
	name               string
	isOptional         bool
	byPosition, byName bool
}

// A signature is the parameters of one declaration.
type signature struct {
	parameters          []parameter
	takesMore, takesAny bool // further arguments by position, and by name
}

// A call is its arguments.
type call struct {
	positional int
	names      []string
}

func (j *judge) addCalls() {
	for _, seed := range j.change.Symbols {
		id, exists := seed.ID.Get()
		before, existed := seed.Before.Get()
		changed, _ := j.change.File(seed.Ref.Path)
		if seed.Kind != change.Signature || !exists || !existed || !j.g.Kind(id).Callable() || changed.Old == nil || changed.New == nil {
			continue
		}
		l := j.view.Snapshot.Languages.OfSource(seed.Ref.Path)
		now := signaturesOf(l, j.g, id, changed.New)
		old := signaturesOf(l, j.change.Before, before, changed.Old)
		if len(now) == 0 || !l.Checks().Calls.AreCounted {
			continue
		}
		j.addCallsOf(seed.Ref, id, now, old, !j.isDecorated(id))
		// A call on a value of unknown type is of this method, if no other has its name.
		isOnly := len(symbolid.NamesOf(j.view)[seed.Ref.Member()]) == 1 && isDistinctive(seed.Ref.Member())
		if name, ok := j.g.Lookup(index.Untyped.Ref(seed.Ref.Member())); ok && len(old) > 0 && !j.hasOldNamesake(seed.Ref) {
			j.addCallsOf(seed.Ref, name, now, old, isOnly && !j.isDecorated(id))
		}
		if isOnly && !j.isDecorated(id) {
			j.addCallsInTemplates(seed.Ref, now, old)
		}
	}
}

// hasOldNamesake reports whether another method of a one-word name has kept its signature, so that a call may be of that one.
func (j *judge) hasOldNamesake(function index.Ref) bool {
	return slices.ContainsFunc(symbolid.NamesOf(j.view)[function.Member()], func(id index.ID) bool {
		isChanged := slices.ContainsFunc(j.change.Symbols, func(seed change.Symbol) bool {
			return seed.Ref == j.g.Ref(id) && (seed.Kind == change.Signature || seed.Kind == change.Added)
		})
		return !isChanged && j.g.Kind(id) == index.KindMethod && !isDistinctive(function.Member())
	})
}

// addCallsInTemplates adds those of a method that fitted it before, and do not now.
func (j *judge) addCallsInTemplates(method index.Ref, now, old []signature) {
	language := j.view.Snapshot.Languages.OfSource(method.Path)
	rules := language.Checks().Calls
	if method.Name == method.Member() {
		return
	}
	for _, s := range j.sightings(words.Set{method.Member(): true}) {
		isOnValue := slices.ContainsFunc([]string{".", "->", "::"}, func(sign string) bool { return strings.HasSuffix(s.before(), sign) })
		if !template.Is(s.path) || !isOnValue || !strings.HasPrefix(s.after(), "(") || !s.isTemplateCode(s.Content, 0) {
			continue
		}
		c, ok := readCall(s.after(), language)
		fits := func(s signature) bool { return s.misfit(c, rules) == "" }
		if ok && !slices.ContainsFunc(now, fits) && slices.ContainsFunc(old, fits) {
			why := method.Name + " " + now[0].misfit(c, rules)
			j.add(s.file, spanOf(s.offset, s.word), Finding{Why: why, Because: method, IsBroken: true})
		}
	}
}

// isDecorated reports whether a decorator may have given a function other parameters than it declares.
func (j *judge) isDecorated(id index.ID) bool {
	isCompiled := j.view.Snapshot.Languages.OfSource(j.g.Ref(id).Path).Checks().IsCompiled != nil
	return !isCompiled && hasDecorator(j.g, id)
}

func hasDecorator(g *index.Graph, id index.ID) bool {
	return g.Is(id, index.Registered) || slices.ContainsFunc(g.Uses(id), func(edge index.Edge) bool {
		return edge.Kinds&(index.Decorate|index.Enclosed) == index.Decorate
	})
}

var baseCall = lazy.Regexp(`(?:\bparent::|\bbase\.|\bsuper(?:\([\w, ]*\))?\.)\z`)

// addCallsOf adds the calls of a target that fit none of a function's signatures, unless they did not before either.
func (j *judge) addCallsOf(function index.Ref, target index.ID, now, old []signature, isSure bool) {
	language := j.view.Snapshot.Languages.OfSource(function.Path)
	rules := language.Checks().Calls
	isOwn := j.g.Kind(target) != index.KindOutside
	for _, edge := range j.g.Users(target) {
		f := j.file(j.g.Ref(edge.Other).Path)
		if f == nil || f.language != language {
			continue
		}
		for use := range j.g.Places(edge.Other) {
			start := f.offsetOf(use.Line, use.Col)
			isOfBase := use.Kind == index.ExactCall && baseCall().MatchString(f.Content[max(start-40, 0):start])
			isPlainCall := (use.Kind&^index.Unwritten == index.Call || isOfBase) && use.Origin < index.ByConvention
			isImplied := use.Kind&index.Unwritten != 0 && j.g.Kind(target) != index.KindConstructor
			if use.To != j.g.Ref(target) || !isPlainCall || isImplied {
				continue
			}
			name := lexer.WordAt(f.Content, start)
			c, ok := readCall(f.Content[start+len(name):], language)
			fits := func(s signature) bool { return s.misfit(c, rules) == "" }
			switch {
			case !ok:
			case slices.ContainsFunc(now, fits):
				if why := displaced(c, now, old); why != "" && isOwn && !f.isNew(start) {
					j.add(f, spanOf(start, name), Finding{Why: function.Name + " " + why, Because: function})
				}
			case j.checked[f.path] && isCompiled(f): // the checker has spoken
			case slices.ContainsFunc(old, fits) || isOwn && f.isNew(start):
				why := function.Name + " " + now[0].misfit(c, rules)
				j.add(f, spanOf(start, name), Finding{Why: why, Because: function, IsBroken: isSure})
			}
		}
	}
}

// displaced says which argument of a call now goes to another parameter, as its own has moved. It is "" for none.
func displaced(c call, now, old []signature) string {
	if len(now) != 1 || len(old) != 1 {
		return ""
	}
	parameters := now[0].parameters
	for i, was := range old[0].parameters[:min(c.positional, len(parameters), len(old[0].parameters))] {
		place := slices.IndexFunc(parameters, func(p parameter) bool { return p.name == was.name })
		if place >= 0 && place != i && parameters[i].name != was.name && was.byPosition {
			return fmt.Sprintf("now takes as %s what is given for %s", parameters[i].name, was.name)
		}
	}
	return ""
}

// misfit says why a call does not fit, or "" if it does.
func (s signature) misfit(c call, rules lang.Calls) string {
	takesNames := s.takesAny || slices.ContainsFunc(s.parameters, func(p parameter) bool { return p.byName })
	if rules.KeywordsApart && !takesNames && len(c.names) > 0 { // they are one argument, a table
		c = call{positional: c.positional + 1}
	}
	left := c.positional
	for _, p := range s.parameters {
		switch {
		case p.byPosition && left > 0:
			left--
		case !p.isOptional && (!p.byName || !slices.Contains(c.names, p.name)):
			return "is given nothing for " + p.name
		}
	}
	if left > 0 && !s.takesMore && !rules.IgnoresExtra {
		return fmt.Sprintf("is given %d arguments, and takes %d", c.positional, c.positional-left)
	}
	for _, name := range c.names {
		if !s.takesAny && !slices.ContainsFunc(s.parameters, func(p parameter) bool { return p.byName && p.name == name }) {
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
		case i == 0 && isMethod && isReceiver, declared == "void", strings.HasPrefix(declared, "&") && rules.BareCalls:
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
			s.parameters = append(s.parameters, parameter{name, len(p.Default) > 0, !onlyNames, byName})
		}
	}
	return s
}

func nameOf(p syntax.Parameter, rules lang.Calls) (name string) {
	declared := p.Declared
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
		return c, rules.BareCalls && (rest == "" || strings.ContainsAny(rest[:1], "\n.,)]}") && !strings.HasPrefix(rest, ".."))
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
		c.positional++
	}
	return true
}

// isListSign reports whether a token may start a list whose commas are in no brackets.
func isListSign(token string) bool {
	return slices.Contains([]string{"<", "|", "lambda", "for"}, token)
}
