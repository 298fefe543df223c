package verdict

// This file finds the code that still names what a schema has lost, and the templates that have lost a value.

import (
	"cmp"
	"slices"
	"strings"

	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/query/change"
	"ripple/engine/internal/query/symbolid"
	"ripple/index"
)

func (j *judge) addLostSchemas() {
	before := j.change.Before
	if j.change.Past == nil {
		return
	}
	fields := map[string]index.Ref{} // by each of their spellings
	for _, seed := range j.change.Symbols {
		id, existed := seed.Before.Get()
		if !existed || seed.Kind != change.Removed || j.hasFault(seed.Ref.Path) {
			continue
		}
		for _, edge := range before.Users(id) {
			j.addSchemaUses(edge.Other, seed.Ref)
		}
		isField := before.Kind(id) == index.KindField && j.view.Snapshot.Languages.IsSchema(seed.Ref.Path) ||
			seed.Ref.Space == index.Columns || seed.Ref.Space == index.Fields
		if name := seed.Ref.Member(); isField && isDistinctive(name) {
			fields[name], fields[words.Camel(name)] = seed.Ref, seed.Ref
		}
	}
	j.addMemberReads(fields)
}

// hasFault reports whether a schema does not parse, and so may only seem to have lost something.
func (j *judge) hasFault(path string) bool {
	id, ok := j.g.Lookup(index.Ref{Path: path})
	return ok && j.view.Snapshot.Languages.IsSchema(path) && len(j.g.Info(id).Gaps) > 0
}

// addSchemaUses adds the places at which a symbol from before the change named something that is lost, if
// their lines are as they were and nothing else is found there.
func (j *judge) addSchemaUses(pastUser index.ID, lost index.Ref) {
	before := j.change.Before
	ref := before.Ref(pastUser)
	user, isThere := j.g.Lookup(ref)
	if !isThere || ref.IsOutside() || lang.IsMigration(ref.Path) {
		return
	}
	var spelled []index.Use
	for use := range before.Places(pastUser) {
		if use.To == lost && isSpelledInSchema(use) {
			spelled = append(spelled, use)
		}
	}
	if len(spelled) == 0 {
		return
	}
	f := j.file(ref.Path)
	old, err := j.change.Past.Read(ref.Path)
	if f == nil || f.facts == nil || err != nil {
		return
	}
	finding := Finding{Why: lost.Name + " is gone from the schema", Because: lost, IsBroken: true}
	decl := j.g.Symbol(user).Decls[0]
	for _, use := range spelled {
		for line := max(decl.StartLine, 1); line <= decl.EndLine; line++ {
			isHere := f.oldLines != nil || line == use.Line
			if isHere && f.Line(line) == old.Line(use.Line) && !isFoundAt(f.facts, line, use.Col) {
				offset := f.offsetOf(line, use.Col)
				j.add(f, spanOf(offset, lexer.WordAt(f.Content, offset)), finding)
			}
		}
	}
}

func isSpelledInSchema(use index.Use) bool {
	return use.Origin == index.BySchema && use.Kind&index.Unwritten == 0
}

// isFoundAt reports whether a schema has, or may have, what is named at a place.
func isFoundAt(facts *index.File, line, col int) bool {
	return slices.ContainsFunc(facts.Uses, func(use index.Use) bool {
		return use.Line == line && use.Col == col && use.Origin == index.BySchema && !use.To.Space.IsDoubt()
	})
}

// addMemberReads adds the members of unknown values that have the name of a lost field, and of nothing else.
func (j *judge) addMemberReads(fields map[string]index.Ref) {
	names := words.Set{}
	isWritten := func(id index.ID) bool {
		return !j.g.Is(id, index.Generated|index.TestCode) && !lang.IsMigration(j.g.Ref(id).Path) &&
			j.g.Kind(j.g.Parent(id)).IsType()
	}
	for name := range fields {
		if !slices.ContainsFunc(symbolid.NamesOf(j.view)[name], isWritten) && !j.isColumn(name) {
			names[name] = true
		}
	}
	for _, s := range j.sightings(names) {
		inString := isInString(s.facts, s.offset)
		isMember := strings.HasSuffix(s.before(), ".") || strings.HasSuffix(s.before(), "->")
		if isMember && !inString && !lang.IsMigration(s.path) &&
			(s.facts == nil || s.facts.Symbols[0].Flags&index.Generated == 0) {
			lost := fields[s.word]
			j.add(s.file, spanOf(s.offset, s.word), Finding{Why: lost.Name + " is gone from the schema", Because: lost})
		}
	}
}

// isColumn reports whether any table has a column of a name.
func (j *judge) isColumn(name string) bool {
	for id := range j.g.Space(index.Columns) {
		if j.g.Ref(id).Member() == name {
			return true
		}
	}
	return false
}

func (j *judge) addLostContext() {
	lost, err := j.change.LostContext(j.view)
	j.err = cmp.Or(j.err, err)
	for _, name := range lost {
		if f := j.file(name.Path); f != nil && !j.isWrittenAnew(name.Name, nil) {
			finding := Finding{Why: name.Giver.Name + " no longer gives " + name.Name, Because: name.Giver}
			j.add(f, spanOf(f.offsetOf(name.Line, name.Col), name.Name), finding)
		}
	}
}
