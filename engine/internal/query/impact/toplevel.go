package impact

// This file tells the declarations that run code when their file is loaded.

import (
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/query/change"
	"ripple/index"
)

var (
	quoted = lazy.Regexp(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|(?i)\b(?:true|false|none|null|nil)\b`)

	// computed matches a value that is more than a literal, and activeHeading a decorator or such a default.
	computed      = lazy.Regexp(`(?s)=.*(?:\b[A-Za-z_]|\()`)
	activeHeading = lazy.Regexp(`(?m)^\s*@\w|=\s*[\w.]+[(\[]`)
)

// mayFailToLoad reports whether a symbol that a change touches has code which is run when its file is loaded.
func (l *linker) mayFailToLoad(seed change.Symbol, id index.ID) bool {
	g := l.g
	kind := g.Kind(id)
	isImported := l.loadingOf(id) == lang.ByImport
	switch {
	case g.Is(id, index.Deferred):
		return false
	case kind == index.KindValue || kind == index.KindField && isImported && g.Symbol(id).Decls[0].StartLine > 0:
		code := quoted().ReplaceAllString(l.Code(id), "")
		if !isImported {
			return strings.Contains(code, "(") && computed().MatchString(code)
		}
		return computed().MatchString(code)
	case kind == index.KindType:
		return isImported
	case kind.Callable() && isImported && seed.Kind != change.Body:
		return activeHeading().MatchString(l.heading(id))
	}
	return false
}

// heading returns the text of a symbol's first declaration, up to its body.
func (l *linker) heading(id index.ID) string {
	decl := l.g.Symbol(id).Decls[0]
	code := l.Code(id)
	return code[:min(decl.Body-decl.Start, len(code))]
}

// runsOnLoading reports whether a user makes a call when its file is loaded: in a variable's value, or as a decorator.
func (l *linker) runsOnLoading(edge index.Edge) bool {
	kind := l.g.Kind(edge.Other)
	switch {
	case edge.Kinds&calls == 0, kind == index.KindOutside, l.g.Is(edge.Other, index.Deferred):
		return false
	case l.loadingOf(edge.Other) == lang.ByImport:
		return kind == index.KindValue || kind == index.KindField || kind == index.KindType ||
			edge.Kinds&handed == index.Decorate
	}
	return kind == index.KindValue && l.modulesOf(edge.Other).LoadsWithFolder
}

// asCall takes any use of a value that holds functions for a call of those.
func asCall(g *index.Graph, edge index.Edge, used index.ID) index.Edge {
	if g.Is(used, index.Deferred) {
		edge.Kinds |= index.Call
	}
	return edge
}

// initializedBy returns what is set up by the declaration of a field or a variable, where loading a file does not
// do that: its class, or else all that its file declares. It may make a call, or name a function in an attribute.
func (l *linker) initializedBy(edge index.Edge, why guess) []index.ID {
	g := l.g
	if kind := g.Kind(edge.Other); kind != index.KindField && kind != index.KindValue {
		return nil
	}
	isCall := edge.Kinds&calls != 0 && l.loadingOf(edge.Other) == lang.ByName
	isNamed := why == byQuotedName && g.Kind(edge.Other) == index.KindField && l.loadingOf(edge.Other) != lang.ByImport
	if !isCall && !isNamed {
		return nil
	}
	if holder := g.Parent(edge.Other); g.Kind(holder).IsType() {
		return []index.ID{holder}
	}
	return slices.Collect(g.Siblings(edge.Other))[1:]
}
