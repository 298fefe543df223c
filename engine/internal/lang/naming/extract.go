package naming

// This file walks a program, and hands each part to the rules that may know it.

import (
	"cmp"
	"slices"
	"strings"

	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang/sketch"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/wiring"
	"ripple/index"
)

// Rules are what a language's frameworks mean by certain names. Any part may be empty.
// Lists of names have spaces between them.
type Rules struct {
	Signals    Signals
	ORM        ORM
	Migrations Migrations
	Resolvers  Resolvers

	// Settings names the calls whose first argument may be a variable of the environment, beside those that say so.
	Settings string

	// Renders names the calls whose first argument is a template's path below its folder of views.
	Renders string

	// Read adds what no table can say. It is given the program and then each of its parts, outer ones first.
	Read func(r *Reader, e *syntax.Expr)
}

// HasQueries reports whether the rules, which may be nil, know what an ORM returns. No checker does.
func (rules *Rules) HasQueries() bool { return rules != nil && rules.ORM.Queries != nil }

// A Reader makes the records of one file.
type Reader struct {
	*Rules
	wiring.Source
	Facts

	class      *syntax.Expr            // whose members are being read, or nil
	parameters []*syntax.Expr          // of the function at hand
	seen       map[*syntax.Expr]bool   // the parts of queries that have been read with those
	values     map[string]*syntax.Expr // what each variable or field was last given, by its spelling
	holds      map[string]bool
	undone     []syntax.Span // the code that undoes a migration
}

// NewReader returns a reader that has no rules, for a file that is no program.
func NewReader(s wiring.Source) *Reader {
	return &Reader{
		Rules: new(Rules), Source: s, values: map[string]*syntax.Expr{}, holds: map[string]bool{},
		seen: map[*syntax.Expr]bool{},
	}
}

// Extract gives a file's facts their records. The rules may be nil.
func (rules *Rules) Extract(s wiring.Source) {
	r := NewReader(s)
	if rules != nil {
		r.Rules = rules
	}
	if s.File.Symbols[0].Flags&index.Generated != 0 {
		r.readOrigin()
	}
	if !r.Stubs {
		r.readVariables()
		r.readGraphQL()
		r.visit(s.Program)
		r.readSQL()
		r.orderAlterations()
	}
	r.Store(s.File)
}

func (r *Reader) visit(e *syntax.Expr) {
	if e == nil {
		return
	}
	r.readUndoing(e)
	switch e.Form {
	case syntax.Class:
		defer func(outer *syntax.Expr) { r.class = outer }(r.class)
		r.class = e
		r.readModel(e)
		r.readResolverClass(e)
	case syntax.Function:
		defer func(outer []*syntax.Expr) { r.parameters = outer }(r.parameters)
		r.parameters = slices.Concat(e.Params, r.parameters)
		r.readListener(e)
		r.readResolver(e)
	case syntax.Assign:
		r.readRevision(e)
		defer r.remember(e)
	case syntax.Call:
		r.readEventCall(e)
		r.readWriting(e)
		r.readLookup(e)
		r.readMigration(e)
		r.readRemoteCall(e)
		r.readSetting(e)
		r.readRendering(e)
	case syntax.Literal, syntax.Pair:
		r.readLonePath(e)
	}
	if r.Read != nil {
		r.Read(r, e)
	}
	r.visit(e.Of)
	for _, part := range e.Args {
		r.visit(part)
	}
}

// isAmong reports whether a name is in a list.
func isAmong(name, list string) bool { return sketch.Lists(list, name) }

// Holds reports whether the file's text has any of some words.
func (r *Reader) Holds(list string) bool {
	holds, known := r.holds[list]
	if !known {
		holds = slices.ContainsFunc(strings.Fields(list), func(word string) bool {
			return strings.Contains(r.Text.Content, word)
		})
		r.holds[list] = holds
	}
	return holds
}

// Spelling returns the text of an expression.
func (r *Reader) Spelling(e *syntax.Expr) string { return r.Text.Content[e.Start:max(e.Start, e.End)] }

// PlaceAt returns the place of an offset.
func (r *Reader) PlaceAt(offset int) Place {
	line, col := r.Text.Position(offset)
	return Place{r.OwnerAt(offset), line, col}
}

// NameOf returns the name or the string that an expression spells, at its place.
func (r *Reader) NameOf(e *syntax.Expr) Name { return Name{r.PlaceAt(r.offsetOf(e)), e.Text} }

// offsetOf returns where an expression's name or string starts.
func (r *Reader) offsetOf(e *syntax.Expr) int {
	if e.Is(syntax.Literal) {
		return e.Start + max(strings.Index(r.Spelling(e), e.Text), 0)
	}
	return max(e.At, e.Start)
}

// AddKey records a key at an offset.
func (r *Reader) AddKey(offset int, key index.Ref, kind index.UseKind) {
	r.Keys = append(r.Keys, Key{Place: r.PlaceAt(offset), Ref: key, Kind: kind})
}

// AddStep records a step, and returns the number by which others can follow it.
func (r *Reader) AddStep(s Step) int {
	r.Steps = append(r.Steps, s)
	return len(r.Steps)
}

// SymbolOf returns the symbol that a name or a member means. Of a type and its constructor, that is the type.
func (r *Reader) SymbolOf(e *syntax.Expr) (wiring.Meaning, bool) {
	if !e.Is(syntax.Name, syntax.Select) {
		return wiring.Meaning{}, false
	}
	return r.symbolAt(e.At)
}

func (r *Reader) symbolAt(offset int) (found wiring.Meaning, ok bool) {
	for _, m := range r.Meanings(offset) {
		if !m.Ref.IsOutside() && m.Kind != index.KindFile && (!ok || m.Kind.IsType()) {
			found, ok = m, true
		}
	}
	return found, ok
}

// NodeOf returns the node of the symbol that a name or a member means, or zero.
func (r *Reader) NodeOf(e *syntax.Expr) wiring.Node {
	if m, ok := r.SymbolOf(e); ok {
		return wiring.SymbolNode(m.Ref)
	}
	return 0
}

// LoadedAt returns the node of what the module that is named at an offset exports by default, or zero.
func (r *Reader) LoadedAt(offset int) wiring.Node {
	line, col := r.Text.Position(offset)
	for _, use := range r.File.Uses {
		if use.Line == line && use.Col == col && use.Kind == index.Read|index.Unwritten && !use.To.IsOutside() {
			return wiring.SymbolNode(use.To)
		}
	}
	return 0
}

// TypesIn returns the nodes of the project's types that a span names, in order.
func (r *Reader) TypesIn(span syntax.Span) (types []wiring.Node) {
	for offset := range words.All(r.Text.Content[span.Start:max(span.Start, span.End)]) {
		if m, ok := r.symbolAt(span.Start + offset); ok && m.Kind.IsType() {
			types = append(types, wiring.SymbolNode(m.Ref))
		}
	}
	return types
}

// Declared returns the node of the symbol that a name declares, or zero.
func (r *Reader) Declared(e *syntax.Expr) wiring.Node {
	symbol := &r.File.Symbols[r.OwnerAt(e.At)]
	if symbol.Name == "" || !slices.ContainsFunc(symbol.Decls, func(d index.Decl) bool { return d.Name == e.At }) {
		return 0
	}
	return wiring.SymbolNode(index.Ref{Path: r.File.Path, Name: symbol.Name})
}

// remember keeps what an assignment gives a variable, unless it only narrows that, as q = q.filter(…) does.
func (r *Reader) remember(assignment *syntax.Expr) {
	if !assignment.Of.Is(syntax.Name, syntax.Select) || assignment.Arg(0) == nil {
		return
	}
	name := r.Spelling(assignment.Of)
	rest, isOwn := strings.CutPrefix(r.Spelling(assignment.Arg(0)), name)
	if !isOwn || !strings.HasPrefix(rest, ".") && !strings.HasPrefix(rest, "->") {
		r.values[name] = assignment.Arg(0)
	}
}

// ValueOf returns what a variable or a field was last given, if that is in the function at hand or is no local.
func (r *Reader) ValueOf(e *syntax.Expr) *syntax.Expr {
	if !e.Is(syntax.Name, syntax.Select) {
		return nil
	}
	value := r.values[r.Spelling(e)]
	if value == nil {
		return nil
	}
	owner := r.OwnerAt(value.Start)
	if e.Is(syntax.Name) && owner != r.OwnerAt(e.Start) && r.File.Symbols[owner].Kind.Callable() {
		return nil
	}
	return value
}

// typeOfParameter returns the first of the project's types that is written for the parameter which a name is, or zero.
func (r *Reader) typeOfParameter(e *syntax.Expr) wiring.Node {
	if parameter := r.parameterOf(e); parameter != nil {
		return cmp.Or(r.TypesIn(parameter.Span)...)
	}
	return 0
}

// parameterOf returns the parameter that a name is, or nil.
func (r *Reader) parameterOf(e *syntax.Expr) *syntax.Expr {
	for _, parameter := range r.parameters {
		if e.Is(syntax.Name) && parameter.Text == e.Text {
			return parameter
		}
	}
	return nil
}

// AddAlias records another name under which a framework lets code use the symbol that is declared at an offset.
func (r *Reader) AddAlias(offset int, alias string) {
	if name := r.File.Symbols[r.OwnerAt(offset)].Name; name != "" && alias != "" && words.Of(alias) == alias {
		r.AddKey(offset, index.Aliases.Ref(r.File.Path+":"+name+" "+alias), index.Provide)
	}
}

// Keyword returns the value of a call's keyword argument, or of a key in a literal among its arguments. It may be nil.
func Keyword(call *syntax.Expr, keys string) *syntax.Expr {
	for _, arg := range call.Parts() {
		if arg.Is(syntax.Pair) && isAmong(arg.Text, keys) {
			return arg.Arg(0)
		}
		if arg.Is(syntax.List) {
			if value := Keyword(arg, keys); value != nil {
				return value
			}
		}
	}
	return nil
}

// TextOf returns an expression's string, or "" if it is none.
func TextOf(e *syntax.Expr) string {
	if e.Is(syntax.Literal) {
		return e.Text
	}
	return ""
}
