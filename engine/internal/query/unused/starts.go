package unused

// This file tells the symbols that may run though no resolved use leads to them.

import (
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/query/openend"
	"ripple/engine/internal/query/routes"
	"ripple/index"
)

// A judge reads declarations for what the graph does not say of them.
type judge struct {
	*marker
	reader indexed.Reader
	ends   *openend.Ends
}

// isEntry reports whether the language itself runs a symbol, or whether it is not for us to judge.
func (j *judge) isEntry(id index.ID) bool {
	name := j.g.Ref(id).Member()
	g := j.g
	isMember := g.Kind(g.Parent(id)).IsType()
	isSpecial := name == "_" || strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__")
	isImplicit := !isMember && (g.Is(id, index.Implicit) || isSpecial) || openend.IsMain(g, id) ||
		g.Is(id, index.Implicit) && slices.Contains(strings.Fields(g.Symbol(id).Signature), "static")
	isBuilt := g.Is(id, index.Generated) || strings.Contains(path.Base(g.Ref(id).Path), ".min.") ||
		j.reader.View.Snapshot.Languages.IsSchema(g.Ref(id).Path)
	return !g.Is(id, index.TestCode) && (isBuilt || isImplicit || routes.IsEntryPoint(g, id))
}

// attribute matches a decorator or an attribute, and its group the last word of the name.
var attribute = lazy.Regexp(`(?m)(?:^\s*(?:@\b|#\[)|__attribute__\(\(|__declspec\()(?:\w+\.)*(\w*)`)

// isRegistered reports whether merely declaring a symbol may hand it to someone: it has a decorator or an
// attribute, or is a value made by a call.
func (j *judge) isRegistered(id index.ID) bool {
	if j.g.Is(id, index.TestCode) {
		return false
	}
	text, ok := j.reader.Plain(j.g.Ref(id).Path)
	if !ok {
		return true
	}
	inert := j.reader.View.Snapshot.Languages.OfSource(j.g.Ref(id).Path).Info().Types.Inert
	mayRegister := func(match []string) bool { return !slices.Contains(inert, match[1]) }
	return slices.ContainsFunc(j.g.Symbol(id).Decls, func(d index.Decl) bool {
		isComputed := j.g.Kind(id) == index.KindValue && strings.Contains(text[d.Name:d.End], "(")
		attributes := attribute().FindAllStringSubmatch(text[d.Start:d.Name], -1)
		return isComputed || slices.ContainsFunc(attributes, mayRegister)
	})
}

var counted = lazy.Regexp(`^\w+[ \t]*(?://.*)?$|\biota\b`)

// holdsPlace reports whether a symbol is one of a run of counted constants: to delete it would renumber the rest.
func (j *judge) holdsPlace(id index.ID) bool {
	if j.g.Kind(id) != index.KindValue || j.g.Is(id, index.TestCode) {
		return false
	}
	text, ok := j.reader.Plain(j.g.Ref(id).Path)
	d := j.g.Symbol(id).Decls[0]
	return ok && counted().MatchString(text[d.Name:d.End])
}

// doubt says what to check before a symbol is deleted, or "" if nothing could use it unseen. What is
// needed whenever its type is has no doubt of its own.
func (j *judge) doubt(id index.ID, possibleUses int) string {
	if j.g.Is(id, index.TestCode) || j.held[id] {
		return ""
	}
	for _, end := range j.ends.Of(id) {
		// Another project may import the file or make the class, which "public" says already.
		isOfValue := end.Cause == openend.Unmade || end.Cause == openend.Accessor
		isOffered := end.Cause == openend.Unimported || isOfValue && j.isPublic(j.g.Parent(id))
		if !isOffered || !j.ends.MayBeImported(j.g.Ref(id).Path) {
			return end.String()
		}
	}
	if j.g.Is(id, index.Public) && j.ends.IsForTool(j.g.FileOf(id)) {
		return "is in a file that nothing imports, and that a tool may read"
	}
	if possibleUses > 0 {
		return "has " + prose.Count(possibleUses, "possible use")
	}
	return ""
}

// checklist returns the clusters that someone must check: one for each symbol that no other in use needs,
// and one for all those of a file whose loading is in doubt.
func (j *judge) checklist(unsure []index.ID) (clusters [][]index.ID) {
	g := j.g
	ofFile := map[index.ID]int{}
	for _, id := range unsure {
		ends := j.ends.Of(id)
		isOfFile := len(ends) > 0 && (ends[0].Cause == openend.Unimported || ends[0].Cause == openend.OnlyTested)
		n, hasCluster := ofFile[g.FileOf(id)]
		switch {
		case isOfFile && hasCluster:
			clusters[n] = append(clusters[n], id)
		case isOfFile:
			ofFile[g.FileOf(id)] = len(clusters)
			clusters = append(clusters, []index.ID{id})
		case !j.isCalledByOpenEnd(id):
			clusters = append(clusters, []index.ID{id})
		}
	}
	return clusters
}

// isCalledByOpenEnd reports whether an open end calls a function, and is not called by it in turn.
func (j *judge) isCalledByOpenEnd(id index.ID) bool {
	return j.g.Kind(id).Callable() && slices.ContainsFunc(j.g.Users(id), func(e index.Edge) bool {
		return e.Kinds&index.Call != 0 && j.reach[e.Other] == byOpenEnd && !slices.Contains(j.needs(id), e.Other)
	})
}

// isPublic reports whether code outside the project may use a symbol.
func (j *judge) isPublic(id index.ID) bool {
	ref := j.g.Ref(id)
	g := j.g
	if !j.ends.MayBeImported(ref.Path) {
		return false
	}
	if g.Is(id, index.Public|index.TestCode) {
		return !g.Is(id, index.TestCode)
	}
	// Where nothing hides a member, whoever is handed a value can use it, though its type has no public name.
	l := j.reader.View.Snapshot.Languages.OfSource(ref.Path)
	if parent := g.Parent(id); g.Kind(parent).IsType() {
		isOpen := l != nil && l.Info().Types.ModulesAreValues && !strings.ContainsAny(ref.Member()[:1], "_#")
		if !isOpen || g.Is(parent, index.Public) {
			return false
		}
		return j.reach[parent] != unreached || j.hasUser(parent, false) || j.isPublic(parent)
	}
	return slices.ContainsFunc(g.Users(id), func(e index.Edge) bool { return j.passesOn(e, id) })
}

// passesOn reports whether an edge is the import of a symbol by a file that makes no use of it.
func (j *judge) passesOn(edge index.Edge, id index.ID) bool {
	file := j.g.FileOf(edge.Other)
	if edge.Kinds != index.Import || j.g.Is(file, index.TestCode) {
		return false
	}
	return !slices.ContainsFunc(j.g.Users(id), func(e index.Edge) bool {
		return e.Kinds != index.Import && j.g.FileOf(e.Other) == file
	})
}
