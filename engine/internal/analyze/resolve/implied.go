package resolve

// This file finds the calls that do not name what they run: of a class held in a
// variable, of an object, and of an operator's method.

import (
	"cmp"
	"context"
	"slices"

	"ripple/engine/internal/analyze/checker"
	"ripple/engine/internal/analyze/outline"
	"ripple/engine/internal/base/parallel"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

func (r *resolver) addImplied(ctx context.Context) error {
	if r.Language.Info().Types.CallMethod == "" {
		return nil
	}
	var steps []func(context.Context) error
	for i := range r.doc.Mentions {
		m, a := &r.doc.Mentions[i], r.answers[i]
		isVariable := slices.ContainsFunc(a.targets, func(t target) bool {
			return t.Is(syntax.Accessor) || t.Kind() == index.KindField || t.Kind() == index.KindValue
		})
		if m.Links.Producer.Exists() && !m.Implied.OnResult {
			continue // the server knows nothing of it
		}
		if m.Place == syntax.Own {
			class, _ := r.unit.SymbolAt(m.From).Parent()
			steps = append(steps, func(ctx context.Context) error { return r.constructUnnamed(ctx, m, class) })
		} else if m.Kind == index.Call && (isVariable || m.Scope.Local) && !m.Links.Producer.Exists() {
			steps = append(steps, func(ctx context.Context) error { return r.callValue(ctx, m, a) })
		}
		if slices.ContainsFunc(m.Implied.Methods, func(name string) bool { return r.Vocabulary[name] != 0 }) {
			steps = append(steps, func(ctx context.Context) error { return r.callOperators(ctx, m, a) })
		}
	}
	return parallel.Each(ctx, len(steps), r.oracle.inFlight(), func(ctx context.Context, i int) error {
		return steps[i](ctx)
	})
}

// typesOf returns the symbols that declare the type of a mention's value.
func (r *resolver) typesOf(ctx context.Context, m *syntax.Mention) ([]target, error) {
	a, err := r.oracle.ask(ctx, checker.Type, r.doc.File.Path, m.Offset, &syntax.Mention{Offset: m.Offset}, maxHops)
	return a.targets, err
}

// callValue records what calling a variable runs.
func (r *resolver) callValue(ctx context.Context, m *syntax.Mention, a answer) error {
	held, err := r.resultsOf(ctx, slices.DeleteFunc(slices.Clone(a.targets), func(t target) bool {
		return t.Kind().Callable()
	}), m.Offset)
	for _, class := range held {
		err = cmp.Or(err, r.constructUnnamed(ctx, m, class.Symbol))
	}
	if err != nil || len(held) > 0 {
		return err
	}
	types, err := r.typesOf(ctx, m)
	if err != nil {
		return err
	}
	holdsClass := false
	if slices.ContainsFunc(types, isType) {
		if holdsClass, err = r.oracle.holdsClass(ctx, m); err != nil {
			return err
		}
	}
	for _, t := range types {
		switch {
		case t.Kind().Callable() && !t.Is(syntax.Accessor):
			r.use(m, t.Ref(), index.Call|index.Unwritten)
		case !isType(t):
		case holdsClass:
			err = r.constructUnnamed(ctx, m, t.Symbol)
		default:
			err = r.callMembers(ctx, m, t.Symbol, []string{r.Language.Info().Types.CallMethod}, index.Call)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *resolver) constructUnnamed(ctx context.Context, m *syntax.Mention, class outline.Symbol) error {
	r.use(m, class.Ref(), index.Construct|index.Unwritten)
	return r.construct(ctx, m, class, index.Call)
}

// callOperators records the methods that the language calls on an operand.
func (r *resolver) callOperators(ctx context.Context, m *syntax.Mention, a answer) error {
	types, err := r.operandTypes(ctx, m, a)
	for _, t := range types {
		if isType(t) && err == nil {
			err = r.callMembers(ctx, m, t.Symbol, m.Implied.Methods, index.Call)
		}
	}
	return err
}

func (r *resolver) operandTypes(ctx context.Context, m *syntax.Mention, a answer) ([]target, error) {
	if !m.Implied.OnResult {
		return r.typesOf(ctx, m)
	}
	return r.resultsOf(ctx, a.targets, m.Offset)
}

// resultsOf returns the types that calling the symbols gives, as far as they name them.
func (r *resolver) resultsOf(ctx context.Context, callees []target, offset int) ([]target, error) {
	var types []target
	for _, callee := range callees {
		if isType(callee) {
			types = append(types, callee)
			continue
		}
		r.depend(offset, outline.ResultKey(callee.Ref()))
		if !callee.within && !callee.Is(syntax.Operator) && callee.Memo.Symbols[callee.Index].Result > 0 {
			results, err := r.resultOf(ctx, callee.Symbol)
			if err != nil {
				return nil, err
			}
			types = append(types, results...)
		}
	}
	for _, t := range types {
		r.depend(offset, outline.RefKey(t.Ref()))
	}
	return types, nil
}

func (r *resolver) resultOf(ctx context.Context, function outline.Symbol) ([]target, error) {
	if known, ok := r.results.Load(function); ok {
		return known.([]target), nil
	}
	kind := checker.Definition
	if function.Is(syntax.ResultIsValue) {
		kind = checker.Type
	}
	offset := function.Memo.Symbols[function.Index].Result
	a, err := r.oracle.ask(ctx, kind, function.File.Path, offset, &syntax.Mention{}, maxHops)
	types := slices.DeleteFunc(a.targets, func(t target) bool { return !isType(t) })
	if err == nil {
		r.results.Store(function, types)
	}
	return types, err
}
