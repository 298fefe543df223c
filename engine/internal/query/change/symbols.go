package change

import (
	"slices"
	"strings"

	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/source"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// A comparison fills in the symbols of a set.
type comparison struct {
	*Set
	view          *indexed.View
	languages     *lang.Set
	after         *index.Graph
	back, forward func(index.ID) (index.ID, bool)
	listed        map[index.Ref]int // the index of each in Symbols
	documented    map[string]documentation
	reexported    []index.ID // the files that may pass on other names than they did
	newFiles      []index.ID
}

func newComparison(s *Set, v *indexed.View) *comparison {
	return &comparison{
		Set: s, view: v, languages: v.Snapshot.Languages, after: v.Graph,
		back: Translator(v.Graph, s.Before), forward: Translator(s.Before, v.Graph), listed: map[index.Ref]int{},
		documented: map[string]documentation{},
	}
}

// add lists a symbol that is in both graphs.
func (c *comparison) add(ref index.Ref, kind Kind, id, before index.ID) {
	widened := kind == Signature && c.isWidened(id, before)
	c.list(Symbol{Ref: ref, Kind: kind, ID: index.Some(id), Before: index.Some(before), Widened: widened})
}

// addPresent lists a symbol that has no past to be compared with.
func (c *comparison) addPresent(kind Kind, id index.ID) {
	c.list(Symbol{Ref: c.after.Ref(id), Kind: kind, ID: index.Some(id)})
}

// addGone lists a symbol that is only in the graph from before.
func (c *comparison) addGone(kind Kind, before index.ID) {
	c.list(Symbol{Ref: c.Before.Ref(before), Kind: kind, Before: index.Some(before)})
}

func (c *comparison) isListed(ref index.Ref) bool {
	_, ok := c.listed[ref]
	return ok
}

// list adds a symbol. If it is listed already, it has changed in a further way.
func (c *comparison) list(symbol Symbol) {
	if i, isListed := c.listed[symbol.Ref]; isListed {
		c.Symbols[i].Inside = c.Symbols[i].Inside && symbol.Inside
		return
	}
	c.listed[symbol.Ref] = len(c.Symbols)
	c.Symbols = append(c.Symbols, symbol)
}

// compareSource adds a file's changed symbols, and reports whether they tell what its change does.
func (c *comparison) compareSource(path string) bool {
	now, exists := c.after.Lookup(index.Ref{Path: path})
	then, existed := c.Before.Lookup(index.Ref{Path: path})
	if exists && !isDescribed(c.after, now) || existed && !isDescribed(c.Before, then) {
		return false
	}
	if exists {
		for id := range c.after.Siblings(now) {
			c.compareSymbol(id)
		}
	}
	if exists && existed {
		c.compareContexts(now, then)
	} else if exists {
		c.newFiles = append(c.newFiles, now)
	}
	if existed {
		for id := range c.Before.Siblings(then) {
			if _, kept := c.forward(id); !kept {
				c.addGone(Removed, id)
			}
			c.compareImplicit(id)
		}
	}
	hidesCode := exists && isOpaque(c.after, now) || existed && isOpaque(c.Before, then)
	return !hidesCode
}

// compareImplicit adds the type of a method that was run without being named, and no longer
// is. Such a method has no users of its own, but the type's values now behave otherwise.
func (c *comparison) compareImplicit(before index.ID) {
	if c.Before.Kind(before) != index.KindMethod || !c.Before.Is(before, index.Implicit) {
		return
	}
	if id, kept := c.forward(before); kept && c.after.Is(id, index.Implicit) {
		return
	}
	if typ, kept := c.forward(c.Before.Parent(before)); kept && c.after.Kind(typ).IsType() {
		c.compareSymbol(typ) // it may be in another file, and have a greater change of its own
		c.add(c.after.Ref(typ), Body, typ, c.Before.Parent(before))
	}
}

// addWhole adds all the symbols of a file of which it is not known what has changed.
func (c *comparison) addWhole(path string) {
	if file, ok := c.after.Lookup(index.Ref{Path: path}); ok {
		for id := range c.after.Siblings(file) {
			c.addPresent(Named, id)
		}
	}
}

// isDescribed reports whether a file's facts have the hashes of its code. One that was never
// described has no lines.
func isDescribed(g *index.Graph, file index.ID) bool {
	hasLines := slices.ContainsFunc(g.Symbol(file).Decls, func(d index.Decl) bool { return d.StartLine > 0 })
	return !g.Info(file).Pending && (hasLines || !isOpaque(g, file))
}

// isOpaque reports whether a file has a gap, and nothing that ties it to other code.
func isOpaque(g *index.Graph, file index.ID) bool {
	facts := g.Facts(file)
	return len(g.Info(file).Gaps) > 0 && len(facts.Symbols) == 1 && len(facts.Uses) == 0
}

func (c *comparison) compareSymbol(id index.ID) {
	ref := c.after.Ref(id)
	now := c.after.Symbol(id)
	before, existed := c.back(id)
	if !existed {
		if now.Kind != index.KindFile || len(c.after.Facts(id).Symbols) == 1 {
			c.addPresent(Added, id)
		}
		return
	}
	then := c.Before.Symbol(before)
	switch signature := now.SignatureHash != then.SignatureHash; {
	case now.Kind == index.KindFile:
		if signature {
			c.Reimported = append(c.Reimported, ref.Path)
		}
		if signature || now.CodeHash != then.CodeHash {
			c.reexported = append(c.reexported, id)
		}
		if now.CodeHash != then.CodeHash || c.isRedocumented(id, before) {
			c.add(ref, Body, id, before)
		}
	case signature && !sameButForValue(now, then) && !c.isSetting(id, before) || now.Kind != then.Kind:
		c.add(ref, Signature, id, before)
	case c.isRedocumented(id, before), !now.Kind.Callable() && c.fieldsMoved(id, before):
		c.add(ref, Body, id, before)
	case now.CodeHash != then.CodeHash:
		isInside := now.Kind.Callable() && !signature
		c.list(Symbol{Ref: ref, Kind: Body, ID: index.Some(id), Before: index.Some(before), Inside: isInside})
	}
}

// isWidened reports whether a function has only gained optional parameters.
func (c *comparison) isWidened(id, before index.ID) bool {
	file, _ := c.File(c.after.Ref(id).Path)
	now := c.after.Symbol(id)
	then := c.Before.Symbol(before)
	isSameForm := now.Kind == then.Kind && len(now.Decls) == len(then.Decls)
	if !now.Kind.Callable() || !isSameForm || file.Old == nil || file.New == nil {
		return false
	}
	if file.New.Hash != c.after.Info(id).Hash || file.Old.Hash != c.Before.Info(before).Hash {
		return false
	}
	info := c.languages.OfSource(file.Path).Info()
	read := func(text *source.Text, decl index.Decl) *syntax.Heading {
		return syntax.ReadHeading(text.Content, syntax.Span{Start: decl.Start, End: decl.Body}, decl.Name, info.Syntax)
	}
	for i := range now.Decls {
		heading := read(file.New, now.Decls[i])
		old := read(file.Old, then.Decls[i])
		if heading == nil || old == nil || !heading.Widens(old) {
			return false
		}
	}
	// Where types must be equal, a function that is used as a value no longer fits.
	return info.Types.Structural || !slices.ContainsFunc(c.after.Users(id), func(e index.Edge) bool {
		return e.Kinds&index.Read != 0
	})
}

// sameButForValue reports whether two forms of a variable differ only after their "=".
func sameButForValue(a, b *index.Symbol) bool {
	declaredA, _, okA := strings.Cut(a.Signature, " = ")
	declaredB, _, okB := strings.Cut(b.Signature, " = ")
	return (a.Kind == index.KindValue || a.Kind == index.KindField) && okA && okB && declaredA == declaredB
}

// isSetting reports whether a symbol is, and was, a key with its value in an object that is no type.
func (c *comparison) isSetting(id, before index.ID) bool {
	isKey := func(g *index.Graph, id index.ID) bool {
		key, _, hasValue := strings.Cut(g.Symbol(id).Signature, ":")
		isPlainValue := hasValue && !g.Kind(id).Callable() && !g.Kind(g.Parent(id)).IsType()
		return isPlainValue && strings.Trim(key, `"' `) == g.Ref(id).Member()
	}
	return isKey(c.after, id) && isKey(c.Before, before)
}

// fieldsMoved reports whether the fields that a type or a table has kept are in another
// order, which matters to whoever gives them by position or goes through them.
func (c *comparison) fieldsMoved(typ, before index.ID) bool {
	var order []index.ID
	isField := func(id index.ID) bool { return c.after.Parent(id) == typ && c.after.Kind(id) == index.KindField }
	for id := typ + 1; int(id) < c.after.Len() && isField(id); id++ {
		if old, ok := c.back(id); ok && c.Before.Parent(old) == before {
			order = append(order, old)
		}
	}
	return !slices.IsSorted(order)
}

// followExports follows changed imports and exports from file to file, to what is no longer reached.
func (c *comparison) followExports() {
	seen := map[index.ID]bool{}
	for queue := slices.Clone(c.reexported); len(queue) > 0; queue = queue[1:] {
		file := queue[0]
		before, existed := c.back(file)
		if seen[file] || !existed || c.after.Info(file).Pending {
			continue
		}
		seen[file] = true
		if !slices.Contains(c.reexported, file) && !c.addHidden(file) {
			continue
		}
		for _, edge := range c.Before.Users(before) {
			if importer, ok := c.forward(c.Before.FileOf(edge.Other)); ok && edge.Kinds&index.Import != 0 {
				queue = append(queue, importer)
			}
		}
	}
}

// followNewFiles adds the unedited files that import a new one. Their imports led elsewhere before, or nowhere.
func (c *comparison) followNewFiles() {
	for _, file := range c.newFiles {
		if c.languages.OfSource(c.after.Ref(file).Path).Info().Modules.Loading != lang.ByImport {
			continue
		}
		for _, edge := range c.after.Users(file) {
			importer := c.after.FileOf(edge.Other)
			path := c.after.Ref(importer).Path
			if _, isEdited := c.File(path); !isEdited && edge.Kinds&index.Import != 0 {
				c.Reimported = append(c.Reimported, path)
				c.addHidden(importer)
			}
		}
	}
}

// addHidden adds the symbols that an unedited file no longer uses, though they are
// still there, and reports whether there are any. A user that now finds a namesake is rebound.
func (c *comparison) addHidden(file index.ID) (found bool) {
	if _, edited := c.File(c.after.Ref(file).Path); edited || c.after.Info(file).Pending {
		return false
	}
	for id := range c.after.Siblings(file) {
		before, existed := c.back(id)
		if !existed {
			continue
		}
		uses := func(fits func(index.ID) bool) bool {
			return slices.ContainsFunc(c.after.Uses(id), func(e index.Edge) bool { return fits(e.Other) })
		}
		for _, old := range c.Before.Uses(before) {
			target, exists := c.forward(old.Other)
			if !exists || old.Count == 0 || c.after.Kind(target) == index.KindOutside {
				continue
			}
			if uses(func(other index.ID) bool { return other == target }) {
				continue
			}
			c.add(c.after.Ref(target), Hidden, target, old.Other)
			found = true
			isNamesake := func(other index.ID) bool {
				isOwn := c.after.Kind(other) != index.KindOutside
				return isOwn && c.after.Ref(other).Member() == c.after.Ref(target).Member()
			}
			if id != file && uses(isNamesake) {
				c.add(c.after.Ref(id), Rebound, id, before)
			}
		}
	}
	return found
}
