package naming

// This file reads what an ORM's classes say of tables, and the fields that its queries name.

import (
	"cmp"
	"path"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang/sketch"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/wiring"
	"ripple/index"
)

// An ORM says how its classes are declared and queried.
type ORM struct {
	Queries *sketch.Queries // nil if no query names fields in its arguments

	Lookups string // the methods of rows whose keywords and first strings name fields
	Lists   string // those whose strings all do
	Nested  string // the calls among their arguments that name further fields

	// Separator stands between the fields of a path. Where there is one, a path may be known on any receiver.
	Separator string

	Writing Writing

	// Mapped returns the column that a field has in a class whose decorator names its table or makes it a model, or "".
	// It is given the field's name and the text of its declaration, and may be nil.
	Mapped func(field, declaration string) string

	Tables  string // the variables of a class, and its decorators, that name its table
	Columns string // the calls and the decorators that make a field a column, and may name that

	// DefaultTable returns the table of a class that has columns and names none. It may be nil.
	DefaultTable func(file, class string) string

	// IsField reports whether a call that is none of Columns makes a column of its field's name. It may be nil.
	IsField func(r *Reader, call *syntax.Expr) bool
}

// readModel records a class's table, and the columns and relations of its fields.
func (r *Reader) readModel(class *syntax.Expr) {
	if r.Declared(class) == 0 {
		return
	}
	model := Member{Place: r.PlaceAt(class.At), Schema: Models, Type: class.Text, Stored: r.tableOf(class)}
	var fields []Member
	for _, e := range class.Args {
		if e.Is(syntax.Assign) && e.Of.Is(syntax.Name) && e.Arg(0).Is(syntax.Call) && r.Declared(e.Of) != 0 {
			if field, ok := r.fieldOf(class, e.Of, e.Arg(0)); ok {
				fields = append(fields, field)
			}
		}
	}
	isMapping := func(decorator *syntax.Expr) bool { return isAmong(decorator.Callee(), r.ORM.Tables) }
	if r.ORM.Mapped != nil && anyOf(class.Decorators, isMapping) {
		model.Stored = cmp.Or(model.Stored, words.Snake(class.Text))
		fields = r.mappedFields(class)
	}
	if model.Stored == "" && len(fields) > 0 && r.ORM.DefaultTable != nil {
		model.Stored = r.ORM.DefaultTable(r.File.Path, class.Text)
	}
	if model.Stored != "" || len(fields) > 0 {
		r.Members = append(append(r.Members, model), fields...)
	}
}

// mappedFields returns those of a class that are columns.
func (r *Reader) mappedFields(class *syntax.Expr) (fields []Member) {
	own := r.OwnerAt(class.At)
	for _, symbol := range r.File.Symbols[own+1:] {
		holder, name := syntax.Split(symbol.Name)
		if holder != r.File.Symbols[own].Name || symbol.Kind != index.KindField {
			continue
		}
		decl := symbol.Decls[0]
		if column := r.ORM.Mapped(name, r.Text.Content[decl.Start:decl.End]); column != "" {
			fields = append(fields, Member{
				Place: r.PlaceAt(decl.Name), Schema: Models, Type: class.Text, Name: name,
				Stored: strings.ToLower(column),
			})
		}
	}
	return fields
}

var columnName = lazy.Regexp(`Column\((?:\s*|[^()]*\bname\s*[=:]\s*)["'](\w+)["']`)

// NamedColumn returns the column that a decorator names in the text of a field's declaration, or "".
func NamedColumn(declaration string) string {
	if match := columnName().FindStringSubmatch(declaration); match != nil {
		return match[1]
	}
	return ""
}

// tableOf returns the table that a class names, or "".
func (r *Reader) tableOf(class *syntax.Expr) string {
	for _, decorator := range class.Decorators {
		if isAmong(decorator.Callee(), r.ORM.Tables) {
			if name := cmp.Or(TextOf(decorator.Arg(0)), TextOf(Keyword(decorator, "name tableName"))); name != "" {
				return strings.ToLower(name)
			}
		}
	}
	for _, e := range class.Args {
		if e.Is(syntax.Assign) && isAmong(e.Of.Callee(), r.ORM.Tables) {
			return strings.ToLower(TextOf(e.Arg(0)))
		}
		if e.Is(syntax.Class) && e.Text == "Meta" {
			return r.tableOf(e)
		}
	}
	return ""
}

// fieldOf returns the field that a call declares, if it declares one.
func (r *Reader) fieldOf(class, name, call *syntax.Expr) (Member, bool) {
	field := Member{Place: r.PlaceAt(name.At), Schema: Models, Type: class.Text, Name: name.Text}
	relation, isRelation := r.ORM.Queries.RelationOf(call.Callee())
	isColumn := isAmong(call.Callee(), r.ORM.Columns) || r.ORM.IsField != nil && r.ORM.IsField(r, call)
	switch {
	case isRelation:
		target := cmp.Or(Keyword(call, "to"), call.Arg(0))
		field.Target = cmp.Or(path.Ext("." + TextOf(target))[1:], target.Callee())
		if field.Target == "self" {
			field.Target = class.Text
		}
		field.Reverse = cmp.Or(TextOf(Keyword(call, "related_query_name related_name")), strings.ToLower(class.Text))
		if relation.Column != "" {
			field.Stored = name.Text + relation.Column
		}
	case isColumn && isAmong(call.Callee(), r.ORM.Columns):
		field.Stored = cmp.Or(TextOf(call.Arg(0)), name.Text)
	case isColumn:
		field.Stored = name.Text
	}
	field.Stored = strings.ToLower(cmp.Or(TextOf(Keyword(call, "db_column")), field.Stored))
	return field, isRelation || isColumn
}

// readLookup records the paths of fields among a query's arguments.
func (r *Reader) readLookup(call *syntax.Expr) {
	name := call.Callee()
	rules := &r.ORM
	var rows *syntax.Expr
	switch {
	case rules.Queries == nil || len(call.Args) == 0 || r.seen[call]:
		return
	case isAmong(name, rules.Nested):
		(&lookup{Reader: r}).readArguments(call, true)
		return
	case isAmong(name, rules.Queries.Finders):
		rows = call.Arg(0)
	case !isAmong(name, rules.Lookups) && !isAmong(name, rules.Lists) || len(r.Meanings(call.Of.At)) > 0:
		return
	case call.Of.Is(syntax.Select):
		rows = call.Of.Of
	}
	root, isKnown := r.rootOf(rows)
	if !isKnown && rules.Separator == "" {
		return
	}
	l := lookup{Reader: r, root: root, isKnown: isKnown}
	l.readArguments(call, isAmong(name, rules.Lists))
}

// readLonePath records a string or a key that is written as a path of fields, though it is in no query.
func (r *Reader) readLonePath(e *syntax.Expr) {
	const maxLength = 80
	path := strings.TrimLeft(e.Text, "-^=@")
	if r.ORM.Separator != "" && len(path) < maxLength && strings.Index(path, r.ORM.Separator) > 0 && !r.seen[e] {
		(&lookup{Reader: r}).addPath(r.offsetOf(e)+len(e.Text)-len(path), path)
	}
}

// rootOf returns the step that names the model whose rows an expression gives. With none, that is the class around it.
func (r *Reader) rootOf(rows *syntax.Expr) (Step, bool) {
	const maxSteps = 24
	queries := r.ORM.Queries
	for range maxSteps {
		name := rows.Callee()
		symbol, isSymbol := r.SymbolOf(rows)
		switch {
		case rows == nil && r.class != nil && queries.IsOnClass:
			return Step{Symbol: r.Declared(r.class)}, true
		case isSymbol && (symbol.Kind.IsType() || !queries.IsOnClass && !isAmong(name, queries.Managers)):
			return Step{Symbol: wiring.SymbolNode(symbol.Ref)}, true
		case rows.Is(syntax.Select) && queries.Reverse != "" && strings.HasSuffix(name, queries.Reverse):
			return Step{Name: Name{Text: strings.TrimSuffix(name, queries.Reverse)}}, true
		case rows.Is(syntax.Select) && isAmong(name, queries.Managers):
			rows = rows.Of
		case rows.Is(syntax.Call) && rows.Of.Is(syntax.Select) && isAmong(name, queries.Rows):
			rows = rows.Of.Of
		case r.ValueOf(rows) != nil:
			rows = r.ValueOf(rows)
		default:
			return Step{}, false
		}
	}
	return Step{}, false
}

// A lookup reads the arguments of one query.
type lookup struct {
	*Reader
	root    Step
	isKnown bool // its model is
	first   int  // the number of its root, once that is recorded
}

func (l *lookup) readArguments(call *syntax.Expr, takesList bool) {
	for i, arg := range call.Args {
		switch {
		case arg.Is(syntax.Literal) && (takesList || i == 0 && l.ORM.Separator == ""):
			l.seen[arg] = true
			l.addPath(l.offsetOf(arg), arg.Text)
		case arg.Is(syntax.Pair) && arg.Arg(0).Is(syntax.List) && arg.Arg(0).Arg(0).Is(syntax.Pair) && l.ORM.Separator == "":
			table := l.addPath(arg.At, arg.Text)
			for _, condition := range arg.Arg(0).Args {
				if table != 0 {
					l.AddStep(Step{Name: l.NameOf(condition), Schema: Models, After: table})
				}
			}
		case arg.Is(syntax.Pair):
			l.seen[arg] = true
			l.addPath(arg.At, arg.Text)
			l.readNested(arg.Arg(0))
		case arg.Is(syntax.List):
			l.readArguments(&syntax.Expr{Args: arg.Args}, takesList)
		default:
			l.readNested(arg)
		}
	}
}

// readNested looks for the calls that name further fields, under any operators.
func (l *lookup) readNested(e *syntax.Expr) {
	if e.Is(syntax.Call) && isAmong(e.Callee(), l.ORM.Nested) {
		l.seen[e] = true
		l.readArguments(e, true)
	} else if !e.Is(syntax.Call, syntax.Function) {
		for _, part := range e.Parts() {
			l.readNested(part)
		}
	}
}

// addPath records the fields of a path, and returns the number of the last, or zero. Where the model
// is not known, a lone keyword is a doubt already.
func (l *lookup) addPath(offset int, text string) (last int) {
	if rest, isDescending := strings.CutPrefix(text, "-"); isDescending {
		offset, text = offset+1, rest
	}
	parts := []string{text}
	if l.ORM.Separator != "" {
		parts = strings.Split(text, l.ORM.Separator)
	}
	if text == "" || words.Of(text) != text || !l.isKnown && len(parts) == 1 {
		return 0
	}
	if l.first == 0 {
		l.first = l.AddStep(l.root)
	}
	last = l.first
	for _, part := range parts {
		last = l.AddStep(Step{Name: Name{l.PlaceAt(offset), part}, Schema: Models, After: last})
		offset += len(part) + len(l.ORM.Separator)
	}
	return last
}
