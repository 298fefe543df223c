package php

// This file holds what Eloquent, Blade, and the events of Laravel and Symfony mean by certain names.

import (
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang/naming"
	"ripple/engine/internal/lang/sketch"
	"ripple/engine/internal/lang/sql"
	"ripple/engine/internal/lang/syntax"
)

var eloquent = &sketch.Queries{
	Bases:     "Eloquent.Model Auth.User Relations.Pivot Relations.MorphPivot",
	IsOnClass: true,
	Rows: `all cursor distinct doesntHave findMany get groupBy has join latest lazy leftJoin limit lockForUpdate newQuery
		offset oldest onlyTrashed orWhere orderBy orderByDesc query select skip take unless when where whereBetween
		whereDate whereDoesntHave whereHas whereIn whereKey whereNot whereNotIn whereNotNull whereNull whereRaw with
		withCount withTrashed withoutGlobalScopes`,
	Row: `create find findOrFail findOrNew first firstOrCreate firstOrFail firstOrNew firstWhere forceCreate make sole
		updateOrCreate`,
	Relations: map[string]sketch.Relation{
		"belongsTo": {}, "hasOne": {}, "hasOneThrough": {}, "morphOne": {},
		"belongsToMany": {ToMany: true}, "hasMany": {ToMany: true}, "hasManyThrough": {ToMany: true},
		"morphMany": {ToMany: true}, "morphToMany": {ToMany: true}, "morphedByMany": {ToMany: true},
	},
}

var namingRules = &naming.Rules{
	Signals: naming.Signals{
		Send:      "event dispatch dispatch_sync dispatchSync dispatchNow broadcast",
		SendSelf:  "dispatch dispatchSync dispatchIf dispatchUnless dispatchAfterResponse",
		Listen:    "listen addListener",
		Listeners: "AsEventListener",
		Handlers:  "handle __invoke",
	},
	ORM: naming.ORM{
		Queries: eloquent,
		Lookups: `avg create decrement firstOrCreate firstWhere increment latest max min oldest orWhere orderBy orderByDesc
			sum update updateOrCreate value where whereBetween whereDate whereIn whereNot whereNotIn whereNotNull whereNull`,
		Lists:  "groupBy pluck select",
		Tables: "$table table",
		Writing: naming.Writing{
			Saves: `save saveOrFail create forceCreate firstOrCreate updateOrCreate update restore touch increment
				decrement`,
			Deletes: "delete deleteOrFail destroy forceDelete",
		},
	},
	Migrations: naming.Migrations{
		Tables: map[string]sql.Op{
			"Schema.create": sql.Create, "Schema.table": sql.Modify, "Schema.rename": sql.Rename,
			"Schema.drop": sql.Drop, "Schema.dropIfExists": sql.Drop,
		},
		Edits: map[string]sql.Op{
			"dropColumn": sql.Drop, "dropConstrainedForeignId": sql.Drop, "dropMorphs": sql.Drop,
			"dropSoftDeletes": sql.Drop, "dropTimestamps": sql.Drop, "renameColumn": sql.Rename,
		},
		Several: "dropColumn",
		Others: `charset collation comment dropForeign dropIndex dropPrimary dropUnique engine foreign fullText index primary
			renameIndex unique`,
		Implied: map[string]string{
			"id": "id", "timestamps": "created_at updated_at", "nullableTimestamps": "created_at updated_at",
			"softDeletes": "deleted_at", "rememberToken": "remember_token", "morphs": "*_id *_type",
			"nullableMorphs": "*_id *_type", "dropMorphs": "*_id *_type", "dropSoftDeletes": "deleted_at",
			"dropTimestamps": "created_at updated_at",
		},
	},
	Renders: "view markdown",
	Read: func(r *naming.Reader, e *syntax.Expr) {
		readListeners(r, e)
		readSubscriber(r, e)
		readComponent(r, e)
		readObserver(r, e)
		readDiscovered(r, e)
		readCommand(r, e)
		readRelation(r, e)
	},
}

// readRelation records the attributes that queries add for a relation to many.
func readRelation(r *naming.Reader, method *syntax.Expr) {
	if !method.Is(syntax.Function) || r.Declared(method) == 0 {
		return
	}
	for call := method.Arg(len(method.Args) - 1).Arg(0); call.Is(syntax.Call); call = call.Of.Of {
		if relation, _ := eloquent.RelationOf(call.Callee()); relation.ToMany {
			r.AddAlias(method.At, words.Snake(method.Text)+"_count")
			r.AddAlias(method.At, words.Snake(method.Text)+"_exists")
		}
	}
}

// pairsIn returns the outermost pairs in an expression.
func pairsIn(e *syntax.Expr) (pairs []*syntax.Expr) {
	if e.Is(syntax.Pair) {
		return []*syntax.Expr{e}
	}
	for _, part := range e.Parts() {
		pairs = append(pairs, pairsIn(part)...)
	}
	return pairs
}

// readComponent records the tag of a class of Blade or Livewire.
func readComponent(r *naming.Reader, class *syntax.Expr) {
	if !class.Is(syntax.Class) {
		return
	}
	for _, kind := range [][2]string{{"/View/Components/", "x-"}, {"/Livewire/", "livewire-"}} {
		if _, below, ok := strings.Cut("/"+r.File.Path, kind[0]); ok {
			r.AddComponent(class.At, kind[1]+strings.TrimSuffix(below, path.Ext(below)))
		}
	}
}

var (
	accessor = lazy.Regexp(`^[gs]et([A-Z]\w*)Attribute$`)
	scope    = lazy.Regexp(`^scope([A-Z]\w*)$`)
)

// derivedNames is [lang.Names.Derived]. Eloquent reads an accessor as an attribute, and calls a scope without its
// prefix.
func derivedNames(method, signature string) []string {
	if match := accessor().FindStringSubmatch(method); match != nil {
		return slices.Compact([]string{words.Snake(match[1]), words.Camel(match[1])})
	}
	if match := scope().FindStringSubmatch(method); match != nil {
		return []string{strings.ToLower(match[1][:1]) + match[1][1:]}
	}
	if strings.HasSuffix(strings.TrimRight(signature, " {"), ": Attribute") && words.Snake(method) != method {
		return []string{words.Snake(method)}
	}
	return nil
}

// methodsOfColumn is [lang.Names.OfColumn].
func methodsOfColumn(column string) []string {
	return []string{"where" + words.Pascal(column), "orWhere" + words.Pascal(column)}
}
