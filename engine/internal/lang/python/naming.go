package python

// This file holds what Django, SQLAlchemy, Celery and the libraries for GraphQL mean by certain names.

import (
	"path"
	"strings"

	"ripple/engine/internal/lang/naming"
	"ripple/engine/internal/lang/sketch"
	"ripple/engine/internal/lang/sql"
)

var querySets = &sketch.Queries{
	Managers: "objects _default_manager _base_manager",
	Rows: `alias all annotate bulk_create defer difference distinct exclude extra filter intersection iterator none only
		order_by prefetch_related raw reverse select_for_update select_related union using`,
	Row:     "acreate aearliest afirst aget alast alatest create earliest first get last latest",
	Finders: "get_object_or_404 aget_object_or_404",
	Relations: map[string]sketch.Relation{
		"ForeignKey":      {FromMany: true, Column: "_id"},
		"OneToOneField":   {Column: "_id"},
		"ManyToManyField": {ToMany: true, FromMany: true},
	},
	Reverse: "_set",
}

var namingRules = &naming.Rules{
	Signals: naming.Signals{
		Send:      "emit",
		SendSelf:  "send send_robust asend send_async delay apply_async delay_on_commit enqueue",
		Listen:    "on",
		Connect:   "connect",
		Listeners: "receiver on",
	},
	ORM: naming.ORM{
		Queries:   querySets,
		Lookups:   "filter exclude get aget create acreate update aupdate get_or_create update_or_create annotate aggregate",
		Lists:     "defer distinct earliest latest only order_by prefetch_related select_related values values_list",
		Nested:    "Q F Avg Count Max Min Sum",
		Separator: "__",
		Tables:    "db_table __tablename__",
		Columns:   "Column mapped_column",

		DefaultTable: djangoTable,
	},
	Migrations: naming.Migrations{
		Undoing: "downgrade",
		Tables: map[string]sql.Op{
			"op.create_table": sql.Create, "op.drop_table": sql.Drop, "op.rename_table": sql.Rename,
		},
		Columns: map[string]sql.Op{"op.add_column": sql.Create, "op.drop_column": sql.Drop, "op.alter_column": sql.Modify},
		Others:  "CheckConstraint ForeignKeyConstraint Index PrimaryKeyConstraint UniqueConstraint",
	},
	Resolvers: naming.Resolvers{
		Needs:  "strawberry graphene",
		Types:  "type input interface ObjectType DjangoObjectType",
		Prefix: "resolve_",
	},
}

// djangoTable returns the table that Django gives a model: the name of its application, and then its own.
func djangoTable(file, class string) string {
	application, _, isModels := strings.Cut(file, "/models")
	if !isModels {
		return ""
	}
	return strings.ToLower(path.Base(application) + "_" + class)
}
