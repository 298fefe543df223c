package change

// A changed import changes the meaning of code whose own text is as it was. Where
// it names something outside the project, the graphs do not show that, so the
// import statements themselves are compared here.

import (
	"maps"
	"slices"

	"ripple/engine/internal/base/checksum"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/query/symbolid"
	"ripple/index"
)

// importUses returns, for each name that is not a local's, the offsets at which a file uses it.
// A name that only ever follows a dot may be that of an imported extension.
func importUses(d *syntax.Document) map[string][]int {
	uses := map[string][]int{}
	members := map[string][]int{}
	for _, m := range d.Mentions {
		switch {
		case m.Kind == index.Import:
		case m.Place == syntax.Bare && !m.Scope.Local || m.Scope.InFile:
			uses[m.Name] = append(uses[m.Name], m.Offset)
		case m.Place == syntax.Member && d.Global:
			members[m.Name] = append(members[m.Name], m.Offset)
		}
	}
	maps.Copy(members, uses)
	return members
}

// compareImports adds the symbols of a file that use a name whose import has changed.
// An import that nothing uses is there for what it does, or for other files to use,
// so then the file's top-level code has changed.
func (c *comparison) compareImports(file, before index.ID, old, now *syntax.Document) {
	oldUses, uses := importUses(old), importUses(now)
	names := maps.Clone(old.Imports)
	owner := symbolid.Owners(c.after, file)
	maps.Copy(names, now.Imports)
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if old.Imports[name] == now.Imports[name] {
			continue
		}
		if len(oldUses[name])+len(uses[name]) == 0 {
			c.add(c.after.Ref(file), Body, file, before)
		}
		for _, offset := range uses[name] {
			line, _ := now.Text.Position(offset)
			id := owner(line)
			if before, existed := c.back(id); existed {
				c.add(c.after.Ref(id), Rebound, id, before)
			}
		}
	}
}

// Surroundings returns, for each symbol of a file, a hash of the other lines that bear on it: the imports that it uses,
// and those that govern it. The file's own symbol has the imports that nothing uses.
func Surroundings(d *syntax.Document) []uint64 {
	contexts, uses := d.Contexts(), importUses(d)
	sums := make([]uint64, len(d.File.Symbols))
	for i, symbol := range d.File.Symbols {
		sums[i] = checksum.Mix(checksum.Mix(1, contexts[""]), contexts[symbol.Name])
	}
	for _, name := range slices.Sorted(maps.Keys(d.Imports)) {
		users := map[int]bool{0: len(uses[name]) == 0}
		for _, offset := range uses[name] {
			users[d.OwnerAt(offset)] = true
		}
		for user, isUser := range users {
			if isUser {
				sums[user] = checksum.String(checksum.String(sums[user], name), d.Imports[name])
			}
		}
	}
	return sums
}
