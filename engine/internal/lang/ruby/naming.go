package ruby

// This file holds what Active Record, Active Job, Sidekiq and graphql-ruby mean by certain names.

import (
	"strings"

	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/naming"
	"ripple/engine/internal/lang/sketch"
	"ripple/engine/internal/lang/sql"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/wiring"
	"ripple/index"
)

var activeRecord = &sketch.Queries{
	Bases:     "ApplicationRecord ActiveRecord.Base",
	IsOnClass: true,
	Rows: `all and distinct eager_load except excluding from group having includes joins left_joins left_outer_joins limit
		load lock merge none not offset or order preload readonly references reload reorder reverse_order rewhere to_a
		unscope unscoped where`,
	Row: `build create create! create_or_find_by find find_by find_by! find_or_create_by find_or_create_by!
		find_or_initialize_by find_sole_by first first! first_or_create first_or_initialize last last! second sole take take!`,
	Relations: map[string]sketch.Relation{
		"belongs_to": {}, "has_one": {}, "has_many": {ToMany: true}, "has_and_belongs_to_many": {ToMany: true},
	},
}

var namingRules = &naming.Rules{
	Signals: naming.Signals{
		Send:     "instrument publish broadcast enqueue",
		SendSelf: "perform_later perform_now perform_async perform_in perform_at perform_inline perform_bulk",
		Listen:   "subscribe on",
		Handlers: "perform",
	},
	ORM: naming.ORM{
		Queries: activeRecord,
		Lookups: `average create create! exists? find_by find_by! find_or_create_by find_or_create_by! find_or_initialize_by
			maximum minimum not rewhere sum update_all where`,
		Lists:  "group order pick pluck reorder select",
		Tables: "table_name",
	},
	Migrations: naming.Migrations{
		Tables: map[string]sql.Op{
			"create_table": sql.Create, "change_table": sql.Modify, "drop_table": sql.Drop, "rename_table": sql.Rename,
		},
		Columns: map[string]sql.Op{
			"add_column": sql.Create, "change_column": sql.Modify, "change_column_null": sql.Modify,
			"change_column_default": sql.Modify, "remove_column": sql.Drop, "rename_column": sql.Rename,
			"add_reference": sql.Create, "remove_reference": sql.Drop, "remove_columns": sql.Drop,
		},
		Edits: map[string]sql.Op{
			"remove": sql.Drop, "rename": sql.Rename, "change": sql.Modify, "remove_references": sql.Drop,
		},
		Others: `check_constraint foreign_key index remove_check_constraint remove_foreign_key remove_index
			rename_index`,
		Several: "bigint boolean date datetime decimal float integer references remove remove_columns string text",
		Implied: map[string]string{
			"timestamps": "created_at updated_at", "references": "*_id", "belongs_to": "*_id",
			"add_reference": "*_id", "remove_reference": "*_id", "remove_references": "*_id",
		},
	},
	Resolvers: naming.Resolvers{Needs: "field", Types: "BaseObject", Suffix: "Type", Declarer: "field"},
	Renders:   "render render_to_string",
	Read: func(r *naming.Reader, e *syntax.Expr) {
		readDelegation(r, e)
		readAction(r, e)
		readOtherNames(r, e)
		readMailing(r, e)
		readLayout(r, e)
	},
}

// readDelegation records the longer names under which a class passes methods on.
func readDelegation(r *naming.Reader, call *syntax.Expr) {
	if !call.Is(syntax.Call) || call.Callee() != "delegate" || naming.Keyword(call, "prefix") == nil {
		return
	}
	prefix := naming.TextOf(naming.Keyword(call, "prefix"))
	if prefix == "" {
		prefix = naming.TextOf(naming.Keyword(call, "to"))
	}
	for _, method := range call.Args {
		if method.Is(syntax.Literal) {
			r.AddKey(method.At, index.Aliases.Ref(method.Text+" "+prefix+"_"+method.Text), index.Provide)
		}
	}
}

// readOtherNames records the methods that an alias or an association adds.
func readOtherNames(r *naming.Reader, call *syntax.Expr) {
	if !call.Is(syntax.Call) || !call.Arg(0).Is(syntax.Literal) {
		return
	}
	name, at := call.Arg(0).Text, call.Arg(0).At
	switch relation, isRelation := activeRecord.RelationOf(call.Callee()); {
	case strings.HasPrefix(call.Callee(), "alias_") && call.Arg(1).Is(syntax.Literal):
		r.AddKey(at, index.Aliases.Ref(call.Arg(1).Text+" "+name), index.Provide)
	case isRelation && relation.ToMany:
		r.AddAlias(at, words.Singular(name)+"_ids")
		r.AddAlias(at, name+"_attributes")
	case isRelation:
		for _, alias := range []string{"build_" + name, "create_" + name, "reload_" + name, name + "_attributes"} {
			r.AddAlias(at, alias)
		}
	}
}

// methodsOfColumn is [lang.Names.OfColumn].
func methodsOfColumn(column string) (methods []string) {
	const forms = `find_by_* *_changed *_change *_was *_previously_changed *_previously_was *_before_last_save
		*_in_database *_before_type_cast saved_change_to_* will_save_change_to_* restore_*`
	return strings.Fields(strings.ReplaceAll(forms, "*", column))
}

// readMailing records a call on a mailer's class, which runs that method of an instance.
func readMailing(r *naming.Reader, call *syntax.Expr) {
	if !call.Is(syntax.Call) || !call.Of.Is(syntax.Select) {
		return
	}
	mailer := call.Of.Of
	if mailer.Is(syntax.Call) && mailer.Callee() == "with" {
		mailer = mailer.Of.Of
	}
	if class, ok := r.SymbolOf(mailer); ok && strings.HasSuffix(class.Ref.Name, "Mailer") {
		method := wiring.SymbolNode(index.Ref{Path: class.Ref.Path, Name: syntax.Join(class.Ref.Name, call.Callee())})
		at := naming.Name{Place: r.PlaceAt(call.Of.At)}
		r.Events = append(r.Events, naming.Event{Name: at, Symbol: method, Handler: method})
	}
}

// readLayout records the layout that a call names, and the template that stands beside a component.
func readLayout(r *naming.Reader, e *syntax.Expr) {
	switch {
	case e.Is(syntax.Class) && strings.HasSuffix(r.File.Path, "component.rb"):
		r.AddKey(e.At, index.Files.Ref(strings.TrimSuffix(r.File.Path, ".rb")), index.MayRequire)
	case e.Is(syntax.Call) && e.Callee() == "layout" && e.Arg(0).Is(syntax.Literal):
		r.AddView(e.Arg(0).At, "layouts/"+e.Arg(0).Text)
	case e.Is(syntax.Call) && e.Callee() == "render" && naming.Keyword(e, "layout").Is(syntax.Literal):
		r.AddView(e.Of.At, "layouts/"+naming.Keyword(e, "layout").Text)
	}
}

// readAction records the template that a controller's or a mailer's method renders unless it says otherwise.
func readAction(r *naming.Reader, method *syntax.Expr) {
	isAction := method.Is(syntax.Function) && r.Declared(method) != 0 && !strings.ContainsAny(method.Text, "?!=")
	if isAction && lang.HoldsAny("/"+r.File.Path, "/controllers/", "/mailers/") {
		r.AddOwnView(method.At, method.Text)
	}
}
