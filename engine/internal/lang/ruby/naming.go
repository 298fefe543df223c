package ruby

// This file holds what Active Record, Active Job, Sidekiq and graphql-ruby mean by certain names.

import (
	"strings"

	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/naming"
	"ripple/engine/internal/lang/sketch"
	"ripple/engine/internal/lang/sql"
	"ripple/engine/internal/lang/syntax"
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
		Send:     "instrument publish broadcast",
		SendSelf: "perform_later perform_now perform_async perform_in perform_at perform_inline",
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

// readAction records the template that a controller's or a mailer's method renders unless it says otherwise.
func readAction(r *naming.Reader, method *syntax.Expr) {
	isAction := method.Is(syntax.Function) && r.Declared(method) != 0 && !strings.ContainsAny(method.Text, "?!=")
	if isAction && lang.HoldsAny("/"+r.File.Path, "/controllers/", "/mailers/") {
		r.AddOwnView(method.At, method.Text)
	}
}
