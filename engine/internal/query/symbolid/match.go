package symbolid

import (
	"cmp"
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/lang"
	"ripple/index"
)

// All yields the symbols that the project declares, its files among them.
func All(g *index.Graph) iter.Seq[index.ID] {
	return func(yield func(index.ID) bool) {
		for id := range index.ID(g.Len()) {
			if g.Kind(id) == index.KindOutside || !yield(id) {
				return
			}
		}
	}
}

// matches returns the symbols that have a name. Failing any, it returns those whose
// names end in it, and then those for which it is qualified by a package or module.
func matches(g *index.Graph, languages *lang.Set, among iter.Seq[index.ID], name string) []index.ID {
	plain := languages.PlainName(name)
	_, unqualified, _ := strings.Cut(plain, ".")
	spelled := strings.ReplaceAll(name, "::", ".") // an operator keeps its brackets
	var whole, ending, qualified []index.ID
	for id := range among {
		switch ref := g.Ref(id); {
		case ref.Name == "":
		case ref.Name == plain || ref.Name == spelled:
			whole = append(whole, id)
		case strings.HasSuffix(ref.Name, plain) && ref.Name[len(ref.Name)-len(plain)-1] == '.':
			ending = append(ending, id)
		case isQualified(plain, ref):
			qualified = append(qualified, id)
		}
	}
	if len(whole)+len(ending)+len(qualified) == 0 && strings.Contains(name, "::") { // a namespace or a module
		_, rest, _ := strings.Cut(name, "::")
		return matches(g, languages, among, rest)
	}
	for _, id := range qualified { // only its header may be in a folder of that name
		isListed := func(id index.ID) bool { return slices.Contains(qualified, id) }
		qualified = append(qualified, slices.DeleteFunc(g.Definitions(id), isListed)...)
	}
	ending = distinct(g, ending, slices.Concat(whole, ending))
	whole = distinct(g, whole, whole)
	qualified = distinct(g, qualified, qualified)
	// A bare name that is both a function and a method is ambiguous.
	if found := slices.Concat(whole, ending); len(found) > 0 && (len(whole) == 0 || unqualified == "") {
		return found
	}
	if len(whole) > 0 {
		return whole
	}
	return qualified
}

// isQualified reports whether a name is that of a symbol, after some of its path: "a.b.F" for a/b/c.go:F.
func isQualified(name string, ref index.Ref) bool {
	qualifier, ok := strings.CutSuffix(name, ref.Name)
	if !ok || !strings.HasSuffix(qualifier, ".") {
		return false
	}
	stem := strings.TrimSuffix(ref.Path, path.Ext(ref.Path))
	return strings.Contains("/"+stem+"/", "/"+strings.ReplaceAll(qualifier, ".", "/"))
}

// distinct leaves out each symbol that another one stands for: a declaration whose
// definition is among the others, and a constructor that only repeats its type's name.
func distinct(g *index.Graph, ids, others []index.ID) []index.ID {
	return slices.DeleteFunc(slices.Clone(ids), func(id index.ID) bool {
		return g.Kind(id) == index.KindConstructor && slices.Contains(others, g.Parent(id)) ||
			slices.ContainsFunc(g.Definitions(id), func(definition index.ID) bool {
				return slices.Contains(others, definition)
			})
	})
}

func one(
	g *index.Graph, languages *lang.Set, found []index.ID, among iter.Seq[index.ID], name, text string,
) (index.ID, error) {
	const maxListed = 20
	switch len(found) {
	case 0:
		return 0, &Error{message: fmt.Sprintf("unknown symbol %q", text) + suggest(g, languages, among, name, "")}
	case 1:
		return found[0], nil
	}
	rank := func(id index.ID) int { // what is most used is most likely meant
		if g.Is(id, index.TestCode) {
			return 1
		}
		return -len(g.Users(id))
	}
	slices.SortStableFunc(found, func(a, b index.ID) int { return rank(a) - rank(b) })
	listed := list(g, found[:min(len(found), maxListed)])
	message := fmt.Sprintf("%q is ambiguous: use one of these %d IDs%s", text, len(found), listed)
	if len(found) > maxListed {
		message += fmt.Sprintf("\n  and %d more", len(found)-maxListed)
	}
	return 0, &Error{Ambiguous: true, message: message}
}

func list(g *index.Graph, ids []index.ID) string {
	var b strings.Builder
	for _, id := range ids {
		b.WriteString("\n  " + g.Ref(id).String())
	}
	return b.String()
}

// suggest returns the end of a message that lists what is spelled most like a name,
// in some files or else in all. Without a name, it lists the files most like one.
func suggest(g *index.Graph, languages *lang.Set, among iter.Seq[index.ID], name, file string) string {
	const maxSuggested = 5
	found := nearest(g, among, languages.PlainName(name), file)
	if len(found) == 0 {
		found = nearest(g, All(g), languages.PlainName(name), file)
	}
	if len(found) == 0 {
		return "; nothing is spelled like it. Give an ID such as ./src/auth.py:Class.method, or file:line"
	}
	return "; the nearest are" + list(g, found[:min(len(found), maxSuggested)])
}

// Nearest returns the IDs of up to n symbols that are spelled most like a name.
func Nearest(g *index.Graph, name string, n int) (ids []string) {
	found := nearest(g, All(g), name, "")
	for _, id := range found[:min(len(found), n)] {
		ids = append(ids, g.Ref(id).String())
	}
	return ids
}

func nearest(g *index.Graph, among iter.Seq[index.ID], name, file string) []index.ID {
	want := index.Ref{Name: strings.ToLower(name)}
	if name == "" {
		want.Name = strings.ToLower(lang.Stem(file))
	}
	member := want.Member()
	limit := 1 + len(member)/3
	costs := map[index.ID]int{}
	var found []index.ID
	for id := range among {
		have := g.Ref(id)
		if (have.Name == "") != (name == "") {
			continue
		} else if name == "" {
			have.Name = lang.Stem(have.Path)
		}
		if n := len(have.Member()) - len(member); max(n, -n) > limit && n < 0 {
			continue
		}
		have.Name = strings.ToLower(have.Name)
		cost := limit + 1
		if len(have.Member())-len(member) <= limit {
			cost = distance(member, have.Member())
		}
		if len(member) > 3 && strings.Contains(have.Member(), member) {
			cost = min(cost, limit)
		}
		if cost <= limit {
			costs[id] = 100*cost + distance(want.Name, have.Name)
			found = append(found, id)
		}
	}
	slices.SortStableFunc(found, func(a, b index.ID) int { return cmp.Compare(costs[a], costs[b]) })
	return found
}

// distance returns the number of bytes to insert, drop or replace between two words.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
