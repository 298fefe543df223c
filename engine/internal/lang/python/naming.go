package python

// This file holds what Django, SQLAlchemy, Celery and the libraries for GraphQL mean by certain names.

import (
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang/naming"
	"ripple/engine/internal/lang/sketch"
	"ripple/engine/internal/lang/sql"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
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
		IsField:      isModelField,
	},
	Migrations: naming.Migrations{
		Reversible: "RunSQL",
		Revision:   "revision",
		Follows:    "down_revision",
		Batches:    "batch_alter_table",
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
	Read: readSettings,
}

// isModelField reports whether a call makes a field of a Django model, with a class of Django's or of any library.
func isModelField(r *naming.Reader, call *syntax.Expr) bool {
	qualifier := call.Of.Of.Callee()
	isOther := call.Callee() == "Field" || qualifier == "forms" || qualifier == "serializers"
	isOfModel := qualifier == "models" || !isOther && strings.Contains(r.File.Path, "/models") && r.Holds("django.db")
	return strings.HasSuffix(call.Callee(), "Field") && isOfModel
}

var variablePrefix = lazy.Regexp(`\benv_prefix["']?\s*[=:]\s*["'](\w*)`)

// readSettings records the variables of the environment from which pydantic fills the fields of a class.
func readSettings(r *naming.Reader, class *syntax.Expr) {
	isSettings := func(base *syntax.Expr) bool { return base.Callee() == "BaseSettings" }
	if !class.Is(syntax.Class) || !slices.ContainsFunc(class.Params, isSettings) {
		return
	}
	prefix := ""
	if match := variablePrefix().FindStringSubmatch(r.Spelling(class)); match != nil {
		prefix = match[1]
	}
	own := r.File.Symbols[r.OwnerAt(class.At)].Name
	for _, symbol := range r.File.Symbols {
		holder, name := syntax.Split(symbol.Name)
		if holder == own && symbol.Kind == index.KindField && name != "model_config" && !strings.HasPrefix(name, "_") {
			r.AddKey(symbol.Decls[0].Name, index.Variables.Ref(strings.ToUpper(prefix+name)), index.Require)
		}
	}
}

// djangoTable returns the table that Django gives a model: the name of its application, and then its own.
func djangoTable(file, class string) string {
	application, _, isModels := strings.Cut(file, "/models")
	if !isModels {
		return ""
	}
	return strings.ToLower(path.Base(application) + "_" + class)
}
