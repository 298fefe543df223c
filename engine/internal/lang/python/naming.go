package python

// This file holds what Django, SQLAlchemy, Celery and the libraries for GraphQL mean by certain names.

import (
	"cmp"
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
		Send:      "emit send_task",
		SendSelf:  "send send_robust asend send_async delay apply_async delay_on_commit enqueue",
		Listen:    "on",
		Connect:   "connect connect_via",
		Named:     "signal",
		Listeners: "receiver on",
	},
	ORM: naming.ORM{
		Queries:   querySets,
		Lookups:   "filter exclude get aget create acreate update aupdate get_or_create update_or_create annotate aggregate",
		Lists:     "defer distinct earliest latest only order_by prefetch_related select_related values values_list",
		Nested:    "Q F Avg Count Max Min Sum OuterRef Prefetch When",
		Separator: "__",
		Tables:    "db_table __tablename__",
		Columns:   "Column mapped_column",

		Writing: naming.Writing{
			Saves:   "save asave create acreate get_or_create aget_or_create update_or_create aupdate_or_create",
			Deletes: "delete adelete",
			Adds:    "add add_all merge",
		},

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
	Settings: "config",
	Read: func(r *naming.Reader, e *syntax.Expr) {
		readSettings(r, e)
		readFieldNames(r, e)
		readGenericView(r, e)
		readStageListener(r, e, e.Arg(len(e.Args)-1))
		for _, decorator := range e.Decorators {
			readStageListener(r, decorator, e)
			readRegisteredName(r, decorator, e)
			readBoundResolver(r, decorator, e)
		}
	},
}

// readFieldNames records the members that Django adds for a model's field.
func readFieldNames(r *naming.Reader, field *syntax.Expr) {
	call := field.Arg(0)
	if !field.Is(syntax.Assign) || !field.Of.Is(syntax.Name) || !call.Is(syntax.Call) || r.Declared(field.Of) == 0 {
		return
	}
	name, at := field.Of.Text, field.Of.At
	relation, isRelation := querySets.RelationOf(call.Callee())
	switch {
	case isRelation:
		class, _ := syntax.Split(r.File.Symbols[r.OwnerAt(at)].Name)
		if back := naming.TextOf(naming.Keyword(call, "related_name")); back != "" || relation.FromMany {
			r.AddAlias(at, cmp.Or(back, strings.ToLower(class)+querySets.Reverse))
		}
		if relation.Column != "" {
			r.AddAlias(at, name+relation.Column)
		}
	case !isModelField(r, call):
	case naming.Keyword(call, "choices") != nil:
		r.AddAlias(at, "get_"+name+"_display")
	case strings.HasPrefix(call.Callee(), "Date"):
		r.AddAlias(at, "get_next_by_"+name)
		r.AddAlias(at, "get_previous_by_"+name)
	}
}

// templateSuffixes holds what generic views put after their model's name, in that of their template.
var templateSuffixes = map[string]string{
	"ListView": "_list", "DetailView": "_detail", "CreateView": "_form", "UpdateView": "_form",
	"DeleteView": "_confirm_delete",
}

// readGenericView records the template of a view that names only its model.
func readGenericView(r *naming.Reader, class *syntax.Expr) {
	if !class.Is(syntax.Class) {
		return
	}
	var model *syntax.Expr
	for _, member := range class.Args {
		if member.Is(syntax.Assign) && member.Of.Callee() == "template_name" {
			return
		}
		if member.Is(syntax.Assign) && member.Of.Callee() == "model" {
			model = member.Arg(0)
		}
	}
	for _, base := range class.Params {
		if suffix := templateSuffixes[base.Callee()]; suffix != "" && model != nil {
			r.AddKey(class.At, index.Files.Ref(strings.ToLower(model.Callee())+suffix+".html"), index.MayRequire)
		}
	}
}

// isModelField reports whether a call makes a field of a Django model, with a class of Django's or of any library.
func isModelField(r *naming.Reader, call *syntax.Expr) bool {
	qualifier := call.Of.Of.Callee()
	isOther := call.Callee() == "Field" || qualifier == "forms" || qualifier == "serializers"
	isOfModel := qualifier == "models" || !isOther && strings.Contains(r.File.Path, "/models") && r.Holds("django.db")
	return strings.HasSuffix(call.Callee(), "Field") && isOfModel
}

var (
	variablePrefix = lazy.Regexp(`\benv_prefix["']?\s*[=:]\s*["'](\w*)`)
	variableAlias  = lazy.Regexp(`\b(?:validation_alias|alias|env)\s*=\s*["'](\w+)`)
)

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
			decl, variable := symbol.Decls[0], prefix+name
			if match := variableAlias().FindStringSubmatch(r.Text.Content[decl.Start:decl.End]); match != nil {
				variable = match[1]
			}
			r.AddKey(decl.Name, index.Variables.Ref(strings.ToUpper(variable)), index.Require)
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
