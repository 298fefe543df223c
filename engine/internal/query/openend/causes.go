package openend

// This file holds the rule for each cause.

import (
	"slices"
	"strings"

	"ripple/engine/internal/base/filepattern"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/template"
	"ripple/engine/internal/query/keys"
	"ripple/index"
)

// A finder gathers the ends of one symbol.
type finder struct {
	*Ends
	id       index.ID
	language lang.Language
	found    []End
}

func (f *finder) add(cause Cause, detail string) {
	f.found = append(f.found, End{Cause: cause, detail: detail})
}

// addFrom adds a cause that lies in some code, if any of that is outside tests, examples and scripts.
func (f *finder) addFrom(cause Cause, users []index.ID) {
	isOwn := func(user index.ID) bool {
		return f.isProduct(user) && (f.g.FileOf(user) == f.g.FileOf(f.id) || !f.IsAside(f.g.Ref(user).Path))
	}
	if i := slices.IndexFunc(users, isOwn); i >= 0 {
		f.found = append(f.found, End{Cause: cause, detail: f.g.Ref(users[i]).Path, Users: users})
	}
}

func (e *Ends) isProduct(id index.ID) bool { return !e.g.Is(id, index.TestCode) }

func (f *finder) find() {
	g, id := f.g, f.id
	if g.SpaceOf(id) == index.Routes {
		f.findUnjoined([]index.ID{id})
	}
	if g.SpaceOf(id) == index.Columns || g.SpaceOf(id) == index.Fields {
		end := End{Cause: InSchema}
		for _, provider := range keys.Providers(g, id) {
			end.Files = append(end.Files, g.Ref(provider).Path)
		}
		f.found = append(f.found, end)
	}
	if g.Kind(id) == index.KindOutside || g.Is(id, index.TestCode) || IsMain(g, id) {
		return
	}
	f.language = f.languages.OfSource(g.Ref(id).Path)
	if f.language.Info().IsSchema() {
		f.add(InSchema, "")
		return
	}
	if g.Kind(id) == index.KindFile {
		f.findGlobbed()
		return
	}
	if endpoints := f.Served(id); len(endpoints) > 0 { // that is all a framework does with it
		f.findUnjoined(endpoints)
		return
	}
	f.findRegistered()
	f.findNamed()
	if g.Kind(g.Parent(id)).IsType() {
		f.findAsMember()
	} else {
		f.findGlobbed()
		f.findAttached()
	}
	if g.Kind(id) == index.KindType {
		f.findAsClass()
	}
	if len(f.found) == 0 {
		f.findUnimported()
	}
	if len(f.found) == 0 && g.Parent(id) == g.FileOf(id) && f.language.Info().Modules.Loading == lang.ByImport {
		f.findPassedOn()
		f.findTakenWhole()
	}
}

// findAttached is for a function that is assigned to a member of the runtime's or a library's object.
func (f *finder) findAttached() {
	ref := f.g.Ref(f.id)
	object, _, isMember := strings.Cut(ref.Name, ".")
	if !isMember || f.language.Info().Modules.Loading != lang.ByImport {
		return
	}
	if _, isDeclared := f.g.Lookup(index.Ref{Path: ref.Path, Name: object}); !isDeclared {
		f.add(Attached, object)
	}
}

// findPassedOn looks for a framework's file that offers the symbol as its own, if that is code or a table of it.
func (f *finder) findPassedOn() {
	g, id := f.g, f.id
	if !g.Kind(id).Callable() && (g.Kind(id) != index.KindValue || len(f.Inside(id)) == 0) {
		return
	}
	usedInside := map[index.ID]bool{}
	for _, edge := range g.Users(id) {
		isTopLevel := g.Kind(edge.Other) == index.KindFile || g.Kind(edge.Other) == index.KindValue
		if !isTopLevel || edge.Kinds&^(index.Import|index.Read) != 0 {
			usedInside[g.FileOf(edge.Other)] = true
		}
	}
	for _, edge := range g.Users(id) {
		if file := g.FileOf(edge.Other); !usedInside[file] && f.isProduct(file) && f.IsForFramework(file) {
			f.add(PassedOn, g.Ref(file).Path)
			return
		}
	}
}

// findTakenWhole looks for a framework's file that takes in all of the symbol's, as one of settings does its base.
func (f *finder) findTakenWhole() {
	if !f.g.Is(f.id, index.Public) || len(f.found) > 0 || f.isUsed() && f.g.Kind(f.id) != index.KindValue {
		return
	}
	for _, file := range f.wholeImporters(f.g.FileOf(f.id)) {
		isNamed := len(f.Keys.Loading(f.g.Ref(file).Path)) > 0 && !f.IsImported(file, false)
		if f.isProduct(file) && (isNamed || f.IsForFramework(file)) {
			f.add(PassedOn, f.g.Ref(file).Path)
			return
		}
	}
}

// Served returns the endpoints that a symbol handles itself, or in the place of a method that it overrides.
func (e *Ends) Served(id index.ID) (endpoints []index.ID) {
	add := func(handler index.ID) {
		for _, edge := range e.g.Uses(handler) {
			if edge.Kinds&(index.Provide|index.Enclosed) == index.Provide && e.g.SpaceOf(edge.Other) == index.Routes {
				endpoints = append(endpoints, edge.Other)
			}
		}
	}
	add(id)
	for _, edge := range e.g.Uses(id) {
		if edge.Kinds&index.Override != 0 && e.g.Kind(edge.Other) == index.KindMethod {
			add(edge.Other)
		}
	}
	return endpoints
}

func (f *finder) findUnjoined(endpoints []index.ID) {
	if len(keys.Provided(f.g, f.id, index.Unmatched)) > 0 {
		f.add(Serves, "its path is not fully known")
		return
	}
	users := keys.Unmatched(f.g, index.Routes)
	for _, endpoint := range endpoints {
		users = append(keys.Requirers(f.g, endpoint), users...)
	}
	if len(users) > 0 {
		f.add(Serves, "one in "+f.g.Ref(users[0]).Path+" could not be joined to a route")
	}
}

func (f *finder) findRegistered() {
	g, id := f.g, f.id
	takers := keys.Provided(g, id, index.Takers)
	switch {
	case !g.Is(id, index.Registered):
		// A property is called where it is named, and only its value is handed over.
		isRead := slices.ContainsFunc(g.Users(id), func(edge index.Edge) bool { return edge.Kinds&index.Read != 0 })
		if len(takers) > 0 && isRead {
			f.add(Handed, g.Ref(takers[0]).Name)
		}
	case len(takers) > 0:
		f.add(Registered, " by "+g.Ref(takers[0]).Name)
	case !f.isOnlyWrapped():
		f.add(Registered, "")
	}
}

// isOnlyWrapped reports whether the symbol has decorators of the project's, and all of those only wrap it.
func (f *finder) isOnlyWrapped() bool {
	g := f.g
	heading := g.Symbol(f.id).Decls[0]
	wrapped := false
	for use := range g.Places(f.id) {
		isInHeading := use.Line < heading.NameLine && use.Kind&(index.Call|index.Enclosed) == index.Call
		if !isInHeading || use.To.IsOutside() {
			continue
		}
		if decorator, ok := g.Lookup(use.To); ok {
			if !g.Is(decorator, index.OnlyWraps) {
				return false
			}
			wrapped = true
		}
	}
	return wrapped
}

// findNamed looks for the symbol's name where no checker does.
func (f *finder) findNamed() {
	g, id := f.g, f.id
	kind := g.Kind(id)
	isMember := g.Kind(g.Parent(id)).IsType()
	isLinked := f.language.Info().Modules.Loading == lang.ByLinking
	if kind == index.KindConstructor || isLinked && isMember && !g.Is(id, index.Public) && !isHeld(g, id) {
		return // nothing can find it by its name
	}
	var computing []index.ID
	for _, r := range f.Keys.Computing(id) {
		if g.Ref(r.Key).Name != index.AnyMethodAtHand || !isPrivate(g, id) {
			computing = append(computing, r.User)
		}
	}
	f.addFrom(Computed, computing)
	if isLinked && !isMember { // only a macro can make up its name
		return
	}

	isCode := kind.Callable() || kind == index.KindType
	var templates, settings []string
	for _, place := range f.Keys.Naming(id) {
		isSeenByTemplates := isMember || f.language.Info().Modules.Loading == lang.ByName || g.Is(id, index.Registered)
		if lang.IsAside(place.Path) && !lang.IsAside(g.Ref(id).Path) {
			continue
		}
		if isTemplate := template.Is(place.Path); isTemplate && isSeenByTemplates && !isPrivate(g, id) && !isMarkedPrivate(g, id) {
			templates = append(templates, place.Path)
		} else if !isTemplate && isCode && !isLinked && !lang.IsFixture(place.Path) {
			settings = append(settings, place.Path)
		}
	}
	for _, key := range keys.Provided(g, id, index.Components) {
		for _, place := range f.Keys.Outside(g, g.Ref(key)) {
			templates = append(templates, place.Path)
		}
	}
	for cause, files := range map[Cause][]string{InTemplate: templates, InSettings: settings} {
		if len(files) > 0 {
			f.found = append(f.found, End{Cause: cause, detail: files[0], Files: slices.Compact(files)})
		}
	}
	if isCode {
		f.findQuoted()
	}
}

// isHeld reports whether a member's name is one that its language lets others see, though its type's may not be.
func isHeld(g *index.Graph, id index.ID) bool {
	name := g.Ref(id).Member()
	return name != "" && 'A' <= name[0] && name[0] <= 'Z'
}

// findGlobbed is for a file, and for what it exports.
func (f *finder) findGlobbed() {
	g, id := f.g, f.id
	if f.language.Info().Modules.Loading == lang.ByLinking || g.Kind(id) != index.KindFile && !g.Is(id, index.Public) {
		return
	}
	loading := f.Keys.Loading(g.Ref(id).Path)
	if len(loading) == 0 {
		return
	}
	// A path explains a file that nothing imports, or a setting that nothing reads.
	isUnexplained := !f.IsImported(g.FileOf(id), true) || g.Kind(id) == index.KindValue && !f.isUsed()
	var users []index.ID
	for _, r := range loading {
		isOwn := g.Info(r.User).Language == g.Info(id).Language && f.languages.ConfiguredBy(g.Ref(r.User).Path) == nil
		if isOwn && (filepattern.IsGlob(g.Ref(r.Key).Name) || !f.loadsOther(r) && isUnexplained) {
			users = append(users, r.User)
		}
	}
	f.addFrom(Globbed, users)
}

// loadsOther reports whether a path to the symbol's file goes on to another of its top-level symbols, and so gets
// only that.
func (f *finder) loadsOther(r keys.Requirer) bool {
	ref, key := f.g.Ref(f.id), f.g.Ref(r.Key)
	name := key.Member()
	_, isSymbol := f.g.Lookup(index.Ref{Path: ref.Path, Name: name})
	isOwn := ref.Name == "" || ref.Name == name || strings.HasPrefix(ref.Name, name+".")
	return isSymbol && !isOwn && name != lang.Stem(ref.Path) && !strings.Contains(key.Name, "/")
}

// findUnimported is for a symbol that is offered by a file which the product does not import and which is no
// program, and so would be there for nothing unless a framework finds it.
func (f *finder) findUnimported() {
	g, id := f.g, f.id
	isOffered := g.Is(id, index.Public) && (!f.isUsed() || g.Kind(id).IsType()) && g.Kind(id) != index.KindField
	isForOther := func(r keys.Requirer) bool { return f.isProduct(r.User) && f.loadsOther(r) }
	switch {
	case !isOffered || f.language.Info().Modules.Loading == lang.ByLinking:
	case slices.ContainsFunc(f.Keys.Loading(g.Ref(id).Path), isForOther): // that is why the file is there
	case f.IsForFramework(g.FileOf(id)):
		f.add(Unimported, "")
	case f.isOnlyTested(g.FileOf(id)):
		f.add(OnlyTested, "")
	}
}
