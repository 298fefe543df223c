package verdict

// This file holds calls against the parameters that a change has given their function.

import (
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/template"
	"ripple/engine/internal/query/change"
	"ripple/engine/internal/query/symbolid"
	"ripple/index"
)

// A callee is a function whose parameters have changed.
type callee struct {
	index.Ref
	id       index.ID
	language lang.Language
	now, old []signature
}

func (j *judge) addCalls() {
	for _, seed := range j.change.Symbols {
		c, ok := j.calleeOf(seed)
		if !ok {
			continue
		}
		// A call on a value of unknown type is of this method, if no other has its name.
		isOnly := len(symbolid.NamesOf(j.view)[c.Member()]) == 1 && isDistinctive(c.Member())
		j.addCallsInTemplates(c, isOnly)
		j.addNamedArguments(c)
		if rules := c.language.Checks().Calls; !rules.AreCounted && !rules.FillsMissing {
			continue
		}
		j.addCallsOf(c, c.id, !j.isDecorated(c.id))
		if name, ok := j.g.Lookup(index.Untyped.Ref(c.Member())); ok && len(c.old) > 0 && !j.hasOldNamesake(c.Ref) {
			j.addCallsOf(c, name, isOnly && !j.isDecorated(c.id))
		}
	}
}

// calleeOf is false unless a symbol is a function with a new signature, whose calls can be judged.
func (j *judge) calleeOf(seed change.Symbol) (callee, bool) {
	id, exists := seed.ID.Get()
	before, existed := seed.Before.Get()
	changed, _ := j.change.File(seed.Ref.Path)
	if seed.Kind != change.Signature || !exists || !existed || !j.g.Kind(id).Callable() || changed.Old == nil ||
		changed.New == nil {
		return callee{}, false
	}
	l := j.view.Snapshot.Languages.OfSource(seed.Ref.Path)
	c := callee{
		Ref: seed.Ref, id: id, language: l,
		now: signaturesOf(l, j.g, id, changed.New), old: signaturesOf(l, j.change.Before, before, changed.Old),
	}
	rules := l.Checks().Calls
	return c, len(c.now) > 0 && (rules.AreCounted || rules.FillsMissing || rules.InActions)
}

// fits reports whether a call fits any of some signatures.
func (c callee) fits(made call, signatures []signature) bool {
	return slices.ContainsFunc(signatures, func(s signature) bool {
		return s.misfit(made, c.language.Checks().Calls) == ""
	})
}

// addCall adds a call that fitted before and does not now, or that gives an argument to another
// parameter than it did. It is only suspect unless it surely is one of the callee.
func (j *judge) addCall(s sighting, made call, c callee, isSure bool) {
	finding := Finding{Because: c.Ref}
	isAsItWas := !s.hasNewLine(s.offset, s.offset+len(s.word)+made.length)
	fits := c.fits(made, c.now)
	moved := displaced(made, c.now, c.old)
	switch {
	case !fits && j.checked[s.path] && isCompiled(s.file): // the checker has spoken
		return
	case moved != "" && isAsItWas && (fits || c.language.Checks().Calls.FillsMissing):
		// Two parameters may as well have swapped their names as their places.
		finding.Why, finding.IsBroken = c.Name+" "+moved, isSure && len(c.now[0].parameters) != len(c.old[0].parameters)
	case !fits && (c.fits(made, c.old) || !isAsItWas):
		finding.Why = c.Name + " " + c.now[0].misfit(made, c.language.Checks().Calls)
		finding.IsBroken = isSure && (!c.language.Checks().Calls.FillsMissing || isTyped(s.file, j.file(c.Path)) ||
			isAsItWas && j.needsMissing(c, made))
	default:
		return
	}
	j.add(s.file, spanOf(s.offset, s.word), finding)
}

var (
	guardBefore = lazy.Regexp(`(?:\b(?:if|while)\s*\(|!|\btypeof|&&|\|\||[=!]=)\s*\z`)
	guardAfter  = lazy.Regexp(`\A\s*(?:[?=]|!=|&&|\|\||instanceof\b)`)
)

// isTyped reports whether a build holds the calls in one file to the parameters in another.
func isTyped(caller, home *file) bool {
	return home != nil && isCompiled(home) &&
		(isCompiled(caller) || isEmbedded(caller) && strings.Contains(caller.Content, `lang="ts`))
}

// needsMissing reports whether a function cannot do without an argument that a call lacks:
// it reads a member of it or calls it, and never asks whether it is there.
func (j *judge) needsMissing(c callee, made call) bool {
	f := j.file(c.Path)
	if f == nil {
		return false
	}
	decl := j.g.Symbol(c.id).Decls[0]
	body := f.Content[min(decl.Body, decl.End):decl.End]
	parameters := c.now[0].parameters
	return slices.ContainsFunc(parameters[min(len(made.positional), len(parameters)):], func(p parameter) bool {
		isNeeded := p.isPattern
		for offset, name := range (words.Set{p.name: true}).In(body) {
			before, after := body[max(offset-20, 0):offset], body[offset+len(name):]
			isOpened := lang.HasAnyPrefix(after, ".", "(", "[")
			switch {
			case p.isPattern || strings.HasSuffix(before, "."):
			case isOpened:
				isNeeded = true
			case guardBefore().MatchString(before) || guardAfter().MatchString(after):
				return false
			}
		}
		return isNeeded && !p.isOptional
	})
}

// hasOldNamesake reports whether another method of a one-word name has kept its signature, so that a call may be
// of that one.
func (j *judge) hasOldNamesake(function index.Ref) bool {
	return slices.ContainsFunc(symbolid.NamesOf(j.view)[function.Member()], func(id index.ID) bool {
		isChanged := slices.ContainsFunc(j.change.Symbols, func(seed change.Symbol) bool {
			return seed.Ref == j.g.Ref(id) && (seed.Kind == change.Signature || seed.Kind == change.Added)
		})
		return !isChanged && j.g.Kind(id) == index.KindMethod && !isDistinctive(function.Member())
	})
}

// addCallsInTemplates adds those that templates make. Only its name ties one to the callee.
func (j *judge) addCallsInTemplates(c callee, isOnly bool) {
	isMethod := c.Name != c.Member()
	isGlobal := !isMethod && c.language.Info().Modules.Loading == lang.ByName
	for _, s := range j.sightings(words.Set{c.Member(): true}) {
		if !template.Is(s.path) || len(c.old) == 0 || !s.isTemplateCode(s.Content, 0) {
			continue
		}
		isOnValue := lang.HasAnySuffix(s.before(), ".", "->", "::")
		switch {
		case opensTag().MatchString(s.lineBefore()) && !isMethod && j.isDecorated(c.id) && j.isOnlyDecorated(c):
			if made, ok := readTag(s.after(), c.now[0]); ok {
				j.addCall(s, made, c, true)
			}
		case j.isDecorated(c.id):
		case isMethod && c.language.Checks().Calls.InActions && opensAction().MatchString(s.lineBefore()):
			if made, ok := readAction(s.after()); ok && (isOnly || j.fitsNone(made, c)) {
				j.addCall(s, made, c, true)
			}
		case strings.HasPrefix(s.after(), "(") && (isOnValue && isMethod || !isOnValue && isGlobal):
			if made, ok := readCall(s.after(), c.language); ok && (isOnly || j.fitsNone(made, c)) {
				j.addCall(s, made, c, true)
			}
		}
	}
}

var (
	opensTag    = lazy.Regexp(`\{%-?\s*\z`)
	opensAction = lazy.Regexp(`(?:\{\{-?\s*(?:(?:if|else if|range|with)\s+)?|\(|:=\s*)[$\w.]*\.\z`)
)

// isOnlyDecorated reports whether no other function of a callee's name may be registered under it.
func (j *judge) isOnlyDecorated(c callee) bool {
	return !slices.ContainsFunc(symbolid.NamesOf(j.view)[c.Member()], func(id index.ID) bool {
		return id != c.id && hasDecorator(j.g, id)
	})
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

// isCallOf reports whether more than its name shows that a call on a value of unknown type fails for a callee's change.
func (j *judge) isCallOf(s sighting, made call, c callee) bool {
	class := j.g.Ref(j.g.Parent(c.id))
	isOnNamesake := class.Name != "" && isNamedFor(s.receiver(), class.Member()) &&
		(isDistinctive(s.word) || isDistinctive(s.receiver()) || usesType(s.file, class))
	return !j.isDecorated(c.id) && (isOnNamesake || j.fitsNone(made, c) || made.spells(c.old[0]))
}

// fitsNone reports whether a call that fitted a callee of several words now fits no function of that name.
func (j *judge) fitsNone(made call, c callee) bool {
	mayFit := func(id index.ID) bool {
		f := j.file(j.g.Ref(id).Path)
		if f == nil || f.language != c.language || !j.g.Kind(id).Callable() {
			return true
		}
		signatures := signaturesOf(c.language, j.g, id, f.Text)
		return len(signatures) == 0 || c.fits(made, signatures)
	}
	namesakes := symbolid.NamesOf(j.view)[c.Member()]
	return isDistinctive(c.Member()) && c.fits(made, c.old) && !slices.ContainsFunc(namesakes, mayFit)
}

// addCallsOf adds the calls of a target, which is the callee or else its bare name.
func (j *judge) addCallsOf(c callee, target index.ID, isSure bool) {
	for _, edge := range j.g.Users(target) {
		f := j.file(j.g.Ref(edge.Other).Path)
		if f == nil || f.language != c.language {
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
			s := sighting{f, start, lexer.WordAt(f.Content, start)}
			// By its name alone, a call is one of the callee only if it fitted that.
			if made, ok := readCall(s.after(), c.language); ok && (target == c.id || c.fits(made, c.old)) {
				j.addCall(s, made, c, isSure || target != c.id && j.isCallOf(s, made, c))
			}
		}
	}
}
