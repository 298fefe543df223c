package possible

// This file adds the code behind a change's open ends, which may use it though it spells no name of it.

import (
	"slices"

	"ripple/engine/internal/base/filepattern"
	"ripple/engine/internal/query/change"
	"ripple/engine/internal/query/keys"
	"ripple/engine/internal/query/openend"
	"ripple/index"
)

func (f *finder) addOpenEnds(c *change.Set) {
	p := &pool{number: len(f.pools)}
	f.pools = append(f.pools, p)
	ends := openend.In(f.view)
	files := slices.Clone(c.Unanalysed)
	classes := map[index.ID]bool{}
	for _, seed := range c.Symbols {
		id, exists := seed.ID.Get()
		if !exists {
			continue
		}
		for _, end := range ends.Of(id) {
			switch {
			case end.Cause == openend.Computed:
				f.addRequirers(p, ends.Keys.Computing(id), Computed)
			case end.Cause == openend.Globbed:
				files = append(files, seed.Ref.Path)
			case end.IsHook() && f.g.Kind(id) == index.KindMethod && !f.g.OverridesForeign(id):
				classes[f.g.Parent(id)] = true
			}
		}
	}
	slices.Sort(files)
	for _, file := range slices.Compact(files) {
		f.addRequirers(p, slices.DeleteFunc(ends.Keys.Loading(file), func(r keys.Requirer) bool {
			return filepattern.IsVague(f.g.Ref(r.Key).Name)
		}), Path)
	}
	for class := range classes {
		f.addMakers(p, class)
	}
}

func (f *finder) addRequirers(p *pool, requirers []keys.Requirer, why Reason) {
	for _, r := range requirers {
		f.addUses(p, r.User, r.Key, why)
	}
}

// addUses adds the places at which one symbol uses another, other than to import it.
func (f *finder) addUses(p *pool, user, used index.ID, why Reason) {
	for use := range f.g.Places(user) {
		if use.To == f.g.Ref(used) && use.Kind != index.Import {
			f.add(p, Site{f.g.Ref(user).Path, use.Line, use.Col, why, index.Some(user), reasons[why].chance})
		}
	}
}

// addMakers adds the code outside tests that makes or names a class or its heirs, or that uses a field of one.
func (f *finder) addMakers(p *pool, class index.ID) {
	g := f.g
	family := openend.WithHeirs(g, class)
	for _, typ := range family {
		for _, edge := range g.Users(typ) {
			user := edge.Other
			if g.Is(user, index.TestCode) || slices.Contains(family, user) || slices.Contains(family, g.Parent(user)) {
				continue
			}
			f.addUses(p, user, typ, Maker)
			if g.Kind(user) == index.KindField {
				for _, reader := range g.Users(user) {
					f.addUses(p, reader.Other, user, Maker)
				}
			}
		}
	}
}
