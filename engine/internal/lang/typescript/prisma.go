package typescript

// This file reads the models and the fields that code names to Prisma's client.

import (
	"cmp"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang/naming"
	"ripple/engine/internal/lang/sketch"
	"ripple/engine/internal/lang/syntax"
)

const (
	prismaMethods = `aggregate count create createMany createManyAndReturn delete deleteMany findFirst findFirstOrThrow
		findMany findUnique findUniqueOrThrow groupBy update updateMany updateManyAndReturn upsert`
	prismaArguments = "where select include data orderBy"
)

// prismaType matches a generated type of arguments. Its group is the model.
var prismaType = lazy.Regexp(`\bPrisma\.(\w+?)(?:Unchecked)?(?:Where|Select|Include|OrderBy|Create|Update|Upsert|Find|Delete)`)

// accessName matches the name of a function that may pass its arguments on to a client.
var accessName = lazy.Regexp(`^(?:count|create|delete|find|get|list|save|update|upsert)[A-Z]`)

// readPrisma records the fields in a client's arguments: those of its own methods, of a variable that has a generated
// type, and of a function that may pass them on.
func readPrisma(r *naming.Reader, e *syntax.Expr) {
	root := naming.Step{Schema: naming.Generated}
	switch {
	case e == r.Program && r.Holds("prisma"):
		addImportedModels(r)
	case e.Is(syntax.Call) && sketch.Lists(prismaMethods, e.Callee()) &&
		e.Of.Is(syntax.Select) && e.Of.Of.Is(syntax.Select):
		root.Name = r.NameOf(e.Of.Of)
		addArguments(r, cmp.Or(r.ValueOf(e.Arg(0)), e.Arg(0)), r.AddStep(root))
	case e.Is(syntax.Call) && accessName().MatchString(e.Callee()) && r.NodeOf(e.Of) != 0:
		for i, argument := range e.Args {
			if argument.Is(syntax.List) {
				root.Symbol = naming.Parameter(r.NodeOf(e.Of), i)
				addArguments(r, argument, r.AddStep(root))
			}
		}
	case e.Is(syntax.Assign) && e.Arg(0).Is(syntax.List):
		if root.Text = prismaModel(r, e.Start, e.Arg(0).Start); root.Text != "" {
			addArguments(r, e.Arg(0), r.AddStep(root))
		}
	case e.Is(syntax.Function) && r.Holds("Prisma.") && r.Declared(e) != 0:
		for i, parameter := range e.Params {
			if root.Text = prismaModel(r, parameter.Start, parameter.End); root.Text != "" {
				root.Symbol = naming.Parameter(r.Declared(e), i)
				r.AddStep(root)
			}
		}
	}
}

// addImportedModels records where the file names a type that it has from a generated client.
func addImportedModels(r *naming.Reader) {
	names := words.Set{}
	for name, library := range r.Libraries {
		if strings.Contains(library, "prisma") && !strings.HasPrefix(name, "Prisma") && syntax.IsCapitalized(name) {
			names[name] = true
		}
	}
	for offset, name := range syntax.Loose(r.File, r.Text, names.In(r.Text.Content)) {
		if _, inString := syntax.SpanAt(r.File.Strings, offset); !inString {
			r.AddStep(naming.Step{Name: naming.Name{Place: r.PlaceAt(offset), Text: name}, Schema: naming.Generated})
		}
	}
}

// prismaModel returns the model whose generated type is written between two offsets, or "".
func prismaModel(r *naming.Reader, start, end int) string {
	if !r.Holds("Prisma.") {
		return ""
	}
	if match := prismaType().FindStringSubmatch(r.Text.Content[start:max(start, end)]); match != nil {
		return match[1]
	}
	return ""
}

// addArguments is like addKeys, for an object whose own keys may be a method's arguments, and so no fields.
func addArguments(r *naming.Reader, object *syntax.Expr, after int) {
	if !object.Is(syntax.List) {
		return
	}
	fields := *object
	fields.Args = nil
	for _, pair := range object.Args {
		switch {
		case pair.Is(syntax.Pair) && sketch.Lists("by distinct", pair.Text):
			for _, name := range append(slices.Clone(pair.Arg(0).Parts()), pair.Arg(0)) {
				if name.Is(syntax.Literal) {
					r.AddStep(naming.Step{Name: r.NameOf(name), Schema: naming.Generated, After: after})
				}
			}
		case sketch.Lists(prismaArguments, pair.Text):
			addKeys(r, cmp.Or(r.ValueOf(cmp.Or(pair.Arg(0), pair)), pair.Arg(0)), after)
		default:
			fields.Args = append(fields.Args, pair)
		}
	}
	addKeys(r, &fields, after)
}

// addKeys records the keys of the literals in an expression, each after the one that it is under.
func addKeys(r *naming.Reader, e *syntax.Expr, after int) {
	if e == nil || e.Is(syntax.Call, syntax.Function) {
		return
	}
	isObject := e.Is(syntax.List) && strings.HasPrefix(r.Spelling(e), "{")
	for _, part := range e.Args {
		if part.Is(syntax.Pair) || isObject && part.Is(syntax.Name) {
			step := r.AddStep(naming.Step{Name: r.NameOf(part), Schema: naming.Generated, After: after})
			addKeys(r, part.Arg(0), step)
		} else {
			addKeys(r, part, after)
		}
	}
}
