package typescript

// This file holds what emitters, Prisma, Knex, Angular and Nuxt mean by certain names.

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang/naming"
	"ripple/engine/internal/lang/sketch"
	"ripple/engine/internal/lang/sql"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/template"
	"ripple/engine/internal/lang/wiring"
	"ripple/index"
)

var namingRules = &naming.Rules{
	Signals: naming.Signals{
		Send:   "emit emitAsync $emit publish execute trigger CustomEvent",
		Queue:  "add send",
		Listen: "on once $on addListener prependListener addEventListener subscribe",
		Listeners: `OnEvent EventPattern MessagePattern SubscribeMessage Process EventsHandler CommandHandler
			QueryHandler`,
		Handlers: "execute handle",
	},
	ORM:      naming.ORM{Tables: "Entity", Mapped: columnOf},
	Settings: "get getOrThrow",
	Migrations: naming.Migrations{
		Tables: map[string]sql.Op{
			"schema.createTable": sql.Create, "schema.alterTable": sql.Modify, "schema.table": sql.Modify,
			"schema.dropTable": sql.Drop, "schema.dropTableIfExists": sql.Drop, "schema.renameTable": sql.Rename,
		},
		Edits:   map[string]sql.Op{"dropColumn": sql.Drop, "dropColumns": sql.Drop, "renameColumn": sql.Rename},
		Several: "dropColumns",
		Others:  "charset collate comment dropForeign dropIndex dropPrimary dropUnique engine foreign index primary unique",
		Implied: map[string]string{"increments": "id", "timestamps": "created_at updated_at"},
	},
	Resolvers: naming.Resolvers{
		Needs:  "graphql",
		Types:  "ObjectType InputType",
		Holder: "Resolver",
		Fields: map[string]string{
			"Query": "Query", "Mutation": "Mutation", "Subscription": "Subscription",
			"ResolveField": "", "FieldResolver": "",
		},
	},
	Read: func(r *naming.Reader, e *syntax.Expr) {
		readPrisma(r, e)
		readComponents(r, e)
		readHandlers(r, e)
	},
}

// readHandlers records the functions that NestJS, Connect and grpc-js are given for procedures.
func readHandlers(r *naming.Reader, e *syntax.Expr) {
	for _, decorator := range e.Decorators {
		if sketch.Lists("GrpcMethod GrpcStreamMethod GrpcStreamCall", decorator.Callee()) {
			service := cmp.Or(naming.TextOf(decorator.Arg(0)), r.File.Symbols[r.OwnerAt(e.At)].Name)
			r.AddHandler(e.At, r.Declared(e), service, cmp.Or(naming.TextOf(decorator.Arg(1)), e.Text))
		}
	}
	if !e.Is(syntax.Call) || !sketch.Lists("service addService", e.Callee()) || len(e.Args) < 2 {
		return
	}
	for _, member := range cmp.Or(r.ValueOf(e.Arg(1)), e.Arg(1)).Parts() {
		function := member
		if member.Is(syntax.Pair) {
			function = member.Arg(0)
		}
		r.AddHandler(member.Start, r.NodeOf(function), r.Spelling(e.Arg(0)), member.Text)
	}
}

// columnOf is [naming.ORM.Mapped], for TypeORM.
func columnOf(field, declaration string) string {
	if !strings.Contains(declaration, "Column(") || strings.Contains(declaration, "JoinColumn()") {
		return ""
	}
	if strings.Contains(declaration, "name:") {
		return naming.NamedColumn(typeArgument().ReplaceAllString(declaration, "Column("))
	}
	return field
}

// typeArgument matches the start of a column whose first argument is its type.
var typeArgument = lazy.Regexp(`Column\(\s*["']\w+["']\s*,`)

var selectorName = lazy.Regexp(`[A-Za-z][\w-]*`)

// readComponents records the names under which symbols are rendered with no import, and the markup that may do so.
func readComponents(r *naming.Reader, e *syntax.Expr) {
	switch {
	case e == r.Program:
		addMarkup(r)
		addFileComponent(r)
	case e.Is(syntax.Class):
		for _, decorator := range e.Decorators {
			addDecorated(r, e, decorator)
		}
		addBindings(r, e)
	case e.Is(syntax.Call) && e.Callee() == "definePageMeta":
		addNamedFiles(r, "layouts/", naming.Keyword(e, "layout"))
		addNamedFiles(r, "middleware/", naming.Keyword(e, "middleware"))
	case e.Is(syntax.Call) && sketch.Lists("define component", e.Callee()) && e.Arg(0).Is(syntax.Literal):
		if component := componentOf(r, e.Arg(1)); component != 0 {
			r.AddComponentOf(e.Arg(1).Start, component, e.Arg(0).Text)
		}
	case e.Is(syntax.Pair) && e.Text == "components" && path.Ext(r.File.Path) == ".vue":
		for _, pair := range e.Arg(0).Parts() {
			if component := componentOf(r, pair.Arg(0)); component != 0 && pair.Is(syntax.Pair) {
				r.BindComponent(pair.Text, component)
			}
		}
	}
}

var dynamicImport = lazy.Regexp(`\bimport\(\s*(?:/\*.*?\*/\s*)?["'\x60]`)

// componentOf returns the symbol that an expression names, or that an import() inside it loads. It may be zero.
func componentOf(r *naming.Reader, e *syntax.Expr) wiring.Node {
	if e == nil {
		return 0
	}
	if at := dynamicImport().FindStringIndex(r.Spelling(e)); at != nil {
		return r.LoadedAt(e.Start + at[1])
	}
	return r.NodeOf(e)
}

// addNamedFiles records the files of a folder that a string names, or a list of those.
func addNamedFiles(r *naming.Reader, folder string, names *syntax.Expr) {
	for _, name := range wiring.Elements(names) {
		if name.Is(syntax.Literal) {
			r.AddKey(name.At, index.Files.Ref(folder+name.Text), index.MayRequire)
		}
	}
}

func addDecorated(r *naming.Reader, class, decorator *syntax.Expr) {
	var selector string
	switch decorator.Callee() {
	case "Component", "Directive":
		selector = naming.TextOf(naming.Keyword(decorator, "selector tag"))
	case "Pipe":
		selector = naming.TextOf(naming.Keyword(decorator, "name"))
	case "customElement":
		selector = naming.TextOf(decorator.Arg(0))
	}
	for _, name := range selectorName().FindAllString(selector, -1) {
		if isOwn := len(words.Parts(name)) > 1 || decorator.Callee() == "Pipe"; isOwn { // and no element of HTML
			r.AddComponent(class.At, name)
		}
	}
}

var binding = lazy.Regexp(`@(?:Input|Output)\(\s*["'](\w+)|\balias:\s*["'](\w+)`)

// addBindings records the other names under which markup binds the members of Angular's classes.
func addBindings(r *naming.Reader, class *syntax.Expr) {
	if len(class.Decorators) == 0 || !r.Holds("@angular") {
		return
	}
	for _, at := range binding().FindAllStringSubmatchIndex(r.Spelling(class), -1) {
		start, end := class.Start+max(at[2], at[4]), class.Start+max(at[3], at[5])
		if r.OwnerAt(start) != r.OwnerAt(class.At) {
			r.AddAlias(start, r.Text.Content[start:end])
		}
	}
}

func addMarkup(r *naming.Reader) {
	whole := syntax.Span{End: len(r.Text.Content)}
	if path.Ext(r.File.Path) == ".vue" {
		r.AddRendered(whole, template.Tags)
	} else {
		r.AddRendered(whole, template.CustomElements)
	}
	for _, piece := range r.File.Strings {
		if r.Holds("@angular") && template.IsEmbedded(r.Text.Content[piece.Start:piece.End]) {
			r.AddRendered(syntax.Span(piece), template.Directives)
		}
	}
}

// addFileComponent gives a component the names that Nuxt does: that of its file, after those of its folders.
func addFileComponent(r *naming.Reader) {
	_, below, ok := strings.Cut("/"+r.File.Path, "/components/")
	if !ok || path.Ext(below) != ".vue" {
		return
	}
	stem, _, _ := strings.Cut(path.Base(below), ".")
	own := words.Parts(strings.TrimSuffix(stem, "index"))
	folders := words.Parts(strings.TrimPrefix(path.Dir(below), "global"))
	for i := range folders { // a name that repeats its folders has them once
		if len(folders)-i <= len(own) && slices.Equal(folders[i:], own[:len(folders)-i]) {
			folders = folders[:i]
			break
		}
	}
	name := strings.Join(append(folders, own...), "-")
	component := wiring.SymbolNode(index.Ref{Path: r.File.Path, Name: componentName(r.File.Path)})
	for _, prefix := range []string{"", "lazy-"} {
		r.AddComponentOf(0, component, prefix+name)
	}
}
