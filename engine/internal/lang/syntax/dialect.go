package syntax

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	"ripple/engine/internal/lang/tree"
	"ripple/index"
)

// A Dialect says how to make an [Expr] of a grammar's nodes. Calls, members and those that
// are captured as @identifier or @string need no rule.
type Dialect struct {
	Rules map[string]Rule // by kind

	// Decorators returns the expressions that decorate a function or a class. It may be nil.
	Decorators func(declaration tree.Node) []tree.Node

	// Special returns the expression for a node that no rule can describe, or nil. It may be nil.
	Special func(r *Reader, n tree.Node) *Expr

	// Plain lists the decorators that hand their function to no framework.
	Plain []string
}

// A Rule says where the parts of a form are. Each is the name of a field, the number of a
// child, or a kind in round brackets. Several may be given, between bars.
type Rule struct {
	Form     Form
	Name     string // of a key, a function or a class
	Of       string
	Args     string // a node whose children they are; "." is the node itself
	Value    string // the one of Args, or a body. With no form, the node stands for this part
	Body     string // of a loop
	Params   string
	Test     string // of a List that is a choice: the condition, which is none of its values
	Declares bool
	Tail     bool // a body ends with its result
}

func partOf(n tree.Node, where string) tree.Node {
	for choice := range strings.SplitSeq(where, "|") {
		var part tree.Node
		switch {
		case choice == "":
		case choice == ".":
			part = n
		case choice[0] == '(':
			part = n.Part(choice[1 : len(choice)-1])
		case choice[0] <= '9':
			i, _ := strconv.Atoi(choice)
			part = n.Child(i)
		default:
			part = n.Field(choice)
		}
		if part.Exists() {
			return part
		}
	}
	return tree.Node{}
}

// ReadProgram gives the document its program, and marks the symbols that decorators register.
func (r *Reader) ReadProgram(d *Dialect) {
	r.dialect = d
	r.Program = r.Expr(r.Tree.Root())
}

// Expr returns the expression of a node, or nil if there is no node.
func (r *Reader) Expr(n tree.Node) *Expr {
	if !n.Exists() {
		return nil
	}
	if r.dialect.Special != nil {
		if e := r.dialect.Special(r, n); e != nil {
			return e
		}
	}
	if e := r.Access(n); e != nil {
		return e
	}
	rule, hasRule := r.dialect.Rules[n.Kind()]
	switch {
	case hasRule && rule.Form == Other:
		return cmp.Or(r.Expr(partOf(n, rule.Value)), &Expr{Span: n.Span()})
	case hasRule:
		return r.byRule(n, rule)
	case n.Has("string"):
		return r.literal(n)
	case n.Has("identifier") || n.Says("this", "self", "super"):
		return &Expr{Form: Name, Span: n.Span(), Text: n.Text(), At: n.Start()}
	}
	return &Expr{Span: n.Span(), Args: r.statements(n)}
}

// Exprs returns the expressions of a node's children.
func (r *Reader) Exprs(n tree.Node) (list []*Expr) {
	for child := range n.Children() {
		list = append(list, r.Expr(child))
	}
	return list
}

// NamedArgument returns the expression of a node whose children are a name and its value.
func (r *Reader) NamedArgument(n tree.Node) *Expr {
	return &Expr{Form: Pair, Span: n.Span(), Text: n.Child(0).Text(), At: n.Start(), Args: []*Expr{r.Expr(n.Child(1))}}
}

// statements returns what is of interest among a node's children.
func (r *Reader) statements(n tree.Node) []*Expr { return r.statementsOf(n.Children()) }

func (r *Reader) statementsOf(nodes iter.Seq[tree.Node]) (list []*Expr) {
	for child := range nodes {
		if child.IsLeaf() || child.Has("import") || child.Has("comment") {
			continue
		}
		if e := r.Expr(child); e.Form == Other {
			list = append(list, e.Args...)
		} else if !e.Inert() {
			list = append(list, e)
		}
	}
	return list
}

func (r *Reader) byRule(n tree.Node, rule Rule) *Expr {
	e := &Expr{Form: rule.Form, Span: n.Span(), Of: r.Expr(partOf(n, rule.Of)), Declares: rule.Declares}
	name, value := partOf(n, rule.Name), partOf(n, rule.Value)
	e.Text = name.Text()
	e.At = name.Start()
	if name.Has("string") {
		e.Text, e.At = r.Unquote(name.Span())
	}
	e.Args = r.Exprs(partOf(n, rule.Args))
	switch e.Form {
	case Concat:
		if e.Form = operatorForms[n.Child(0).Next().Text()]; e.Form == List {
			e.Choices = e.Args
		}
	case Function, Class:
		r.fillDeclaration(e, n, rule)
	default:
		if value.Exists() {
			e.Args = append(e.Args, r.Expr(value))
		}
		if body := partOf(n, rule.Body); body.Exists() {
			e.Args = append(e.Args, r.Expr(body))
		}
	}
	if e.Is(Index, Assign) && e.Of == nil {
		e.Form = Other
	}
	if test := partOf(n, rule.Test); test.Exists() {
		e.Choices = slices.DeleteFunc(slices.Clone(e.Args), func(arg *Expr) bool {
			return test.Span().Holds(arg.Start)
		})
	}
	if e.Form == Assign {
		e.Branch = BranchOf(n)
	}
	return e
}

// BranchOf returns the innermost code around a node that runs only under some condition. It is empty if there is none.
func BranchOf(n tree.Node) Span {
	for parent := n.Parent(); parent.Exists(); n, parent = parent, parent.Parent() {
		switch word, _, _ := strings.Cut(parent.Kind(), "_"); word {
		case "if", "elif", "elsif", "unless", "switch", "case", "match", "when", "try", "begin":
			return n.Span()
		}
	}
	return Span{}
}

// operatorForms holds what the binary operators do with their operands, if anything.
var operatorForms = map[string]Form{
	"+": Concat, ".": Concat, "%": Concat,
	"||": List, "??": List, "or": List, "and": List, "?:": List,
}

func (r *Reader) fillDeclaration(e *Expr, n tree.Node, rule Rule) {
	params := partOf(n, rule.Params)
	list := slices.Collect(params.Children())
	if params.Has("identifier") {
		list = []tree.Node{params}
	}
	for _, param := range list {
		if e.Form == Class {
			e.Params = append(e.Params, r.Expr(param))
			continue
		}
		name := cmp.Or(partOf(param, "name|pattern|left|declarator"), param)
		for name.Exists() && !name.IsLeaf() && !name.Has("identifier") {
			name = cmp.Or(name.Field("declarator"), name.Child(0))
		}
		pair := &Expr{Form: Pair, Span: param.Span(), Text: name.Text(), At: name.Start()}
		if value := partOf(param, "value|right|default_value"); value.Exists() {
			pair.Args = []*Expr{r.Expr(value)}
		}
		e.Params = append(e.Params, pair)
	}

	body := partOf(n, rule.Value)
	_, hasRule := r.dialect.Rules[body.Kind()]
	isValue := hasRule || r.accesses[body].kind != 0
	children := slices.Collect(body.Children())
	switch last := len(children) - 1; {
	case isValue && body != n || body.Has("identifier") || body.Has("string"):
		e.Args = []*Expr{r.returned(body)}
	case rule.Tail && last >= 0 && !strings.HasSuffix(children[last].Text(), ";"):
		e.Args = append(r.statementsOf(slices.Values(children[:last])), r.returned(children[last]))
	default:
		e.Args = r.statements(body)
	}
	if r.dialect.Decorators != nil {
		for _, decorator := range r.dialect.Decorators(n) {
			e.Decorators = append(e.Decorators, r.Expr(decorator))
		}
	}
	r.markRegistered(e)
}

func (r *Reader) returned(n tree.Node) *Expr {
	return &Expr{Form: Return, Span: n.Span(), Args: []*Expr{r.Expr(n)}}
}

// markRegistered flags a function that a decorator may hand to a framework.
func (r *Reader) markRegistered(e *Expr) {
	symbol := r.Owner(e.At)
	if e.Form != Function || !r.DeclaresAt(e.At) || symbol.Flags&index.TestCase != 0 {
		return
	}
	for _, decorator := range e.Decorators {
		i, isOwn := r.Symbol(decorator.Callee())
		onlyWraps := isOwn && r.File.Symbols[i].Flags&index.OnlyWraps != 0
		if !onlyWraps && !slices.Contains(r.dialect.Plain, decorator.Callee()) {
			symbol.Flags |= index.Registered
		}
	}
}

// literal returns a string, which is a Concat if it has holes.
func (r *Reader) literal(n tree.Node) *Expr {
	text := n.Text()
	open := strings.IndexAny(text, "\"'`")
	if open < 0 || open > 2 || len(text) < open+2 {
		return &Expr{Span: n.Span()}
	}
	e := &Expr{Form: Concat, Span: n.Span()}
	start := n.Start() + open + 1
	end := n.Start() + len(strings.TrimRight(text, "#")) - 1
	piece := func(end int) {
		e.Args = append(e.Args, &Expr{
			Form: Literal,
			Span: n.Span(),
			Text: r.Text.Content[start:max(start, end)],
			At:   start,
		})
	}
	n.Walk(func(inner tree.Node) bool {
		if inner == n || !inner.Has("hole") {
			return true
		}
		whole := inner.Parent() // with its braces
		if whole == n {
			whole = inner
		}
		if whole.Start() >= start {
			piece(whole.Start())
			e.Args = append(e.Args, r.Expr(inner))
			start = whole.End()
		}
		return false
	})
	piece(end)
	if len(e.Args) == 1 {
		return e.Args[0]
	}
	return e
}
