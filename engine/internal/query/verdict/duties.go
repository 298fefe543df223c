package verdict

// This file finds the types that lack a method which the change has made their duty.

import (
	"slices"
	"strings"

	"ripple/engine/internal/lang"
	"ripple/engine/internal/query/change"
	"ripple/engine/internal/query/openend"
	"ripple/index"
)

func (j *judge) addUnmetDuties() {
	for _, seed := range j.change.Symbols {
		id, exists := seed.ID.Get()
		if !exists || seed.Kind != change.Added && seed.Kind != change.Signature || j.g.Kind(id) != index.KindMethod ||
			!j.isAbstract(id) {
			continue
		}
		for _, heir := range openend.WithHeirs(j.g, j.g.Parent(id))[1:] {
			if j.g.Kind(heir) == index.KindType && !j.implements(heir, seed.Ref.Member()) {
				j.addUnmetDuty(heir, seed.Ref)
			}
		}
	}
}

// isAbstract reports whether a method is left for the heirs of its type to define.
func (j *judge) isAbstract(method index.ID) bool {
	f := j.file(j.g.Ref(method).Path)
	if f == nil || f.facts == nil || f.language.Checks().Abstract == nil {
		return false
	}
	return slices.ContainsFunc(j.g.Symbol(method).Decls, func(decl index.Decl) bool {
		heading, body := f.Content[decl.Start:max(decl.Body, decl.Start)], f.Content[min(decl.Body, decl.End):decl.End]
		return f.language.Checks().Abstract(heading, body, j.g.Kind(j.g.Parent(method)) == index.KindInterface)
	})
}

// implements reports whether a type, or one of its bases, defines a member.
func (j *judge) implements(class index.ID, member string) bool {
	return slices.ContainsFunc(append(index.Ancestry(class, j.g.Bases), class), func(ancestor index.ID) bool {
		holder := j.g.Ref(ancestor)
		id, ok := j.g.Lookup(index.Ref{Path: holder.Path, Name: holder.Name + "." + member})
		return ok && !j.isAbstract(id)
	})
}

// addUnmetDuty adds a type that is not abstract itself. Where any type may be, it adds the places that make one.
func (j *judge) addUnmetDuty(class index.ID, method index.Ref) {
	f := j.file(j.g.Ref(class).Path)
	if f == nil || f.facts == nil || j.checked[f.path] && isCompiled(f) {
		return
	}
	// C# seals the types that can have no heirs, and Kotlin those that must.
	isSealed := hasModifier(j.g, class, f.Content, "sealed") && f.language.Checks().Calls.HasBlocks
	if isSealed || hasModifier(j.g, class, f.Content, "abstract", "trait") {
		return
	}
	name := j.g.Ref(class).Member()
	finding := Finding{Why: name + " lacks " + method.Name, Because: method, IsBroken: true}
	if f.language.Info().Modules.Loading != lang.ByImport {
		// A library's base, a delegate or another part of the type may have it.
		decl := j.g.Symbol(class).Decls[0]
		isDelegated := strings.Contains(f.Content[decl.Name:max(decl.Body, decl.Name)], " by ")
		finding.IsBroken = !extendsLibrary(j.g, class) && !isDelegated && !hasModifier(j.g, class, f.Content, "partial", "enum") &&
			!strings.Contains(f.Content[decl.Name:decl.End], method.Member()) && !isAccessor(method.Member(), f)
		j.add(f, spanOf(decl.Name, name), finding)
		return
	}
	// Only a base from a library can make the language refuse such a type.
	finding.IsBroken = slices.ContainsFunc(append(index.Ancestry(class, j.g.Bases), class), func(ancestor index.ID) bool {
		return strings.Contains(j.g.Symbol(ancestor).Signature, "ABC")
	})
	for _, edge := range j.g.Users(class) {
		user := j.file(j.g.Ref(edge.Other).Path)
		for use := range j.g.Places(edge.Other) {
			if user == nil || use.To != j.g.Ref(class) || use.Passive {
				continue
			}
			if start := user.offsetOf(use.Line, use.Col); strings.HasPrefix(user.Content[start:], name+"(") {
				j.add(user, spanOf(start, name), finding)
			}
		}
	}
}

// isAccessor reports whether a method may be generated for a field that a file spells.
func isAccessor(method string, f *file) bool {
	for _, prefix := range []string{"get", "set", "is"} {
		if field, ok := strings.CutPrefix(method, prefix); ok && field != "" && isCompiled(f) {
			return strings.Contains(f.Content, strings.ToLower(field[:1])+field[1:])
		}
	}
	return false
}
