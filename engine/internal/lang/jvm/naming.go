package jvm

import (
	"cmp"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/naming"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// Naming holds what Spring, JPA and the common buses mean by certain names, in Java and in Kotlin.
var Naming = &naming.Rules{
	Signals: naming.Signals{
		Send: "publishEvent registerEvent publish post fire fireAsync send convertAndSend",
		Listeners: `EventListener TransactionalEventListener ApplicationModuleListener Subscribe KafkaListener
			RabbitListener JmsListener SqsListener`,
		Handlers: "onApplicationEvent",
	},
	ORM: naming.ORM{Tables: "Table Entity", Mapped: columnOf},
	Resolvers: naming.Resolvers{
		Needs: "graphql",
		Fields: map[string]string{
			"QueryMapping": "Query", "MutationMapping": "Mutation", "SubscriptionMapping": "Subscription", "SchemaMapping": "",
			"DgsQuery": "Query", "DgsMutation": "Mutation",
		},
	},
	Read: func(r *naming.Reader, e *syntax.Expr) {
		readProperties(r, e)
		readRepository(r, e)
	},
}

// columnOf is [naming.ORM.Mapped].
func columnOf(field, declaration string) string {
	switch {
	case lang.HoldsAny(declaration, "@Transient", "ToMany", "mappedBy", "@Embedded", "static "):
		return ""
	case strings.Contains(declaration, "ToOne"):
		field += "Id"
	}
	return cmp.Or(naming.NamedColumn(declaration), words.Snake(field))
}

var (
	finder    = lazy.Regexp(`^(?:find|read|get|query|search|stream|count|exists|delete|remove)\w*?By([A-Z]\w*)$`)
	connector = lazy.Regexp(`(?:And|Or|Asc|Desc|_)([A-Z])`)
	operator  = lazy.Regexp(`(?:Is)?(?:Not)?(?:After|Before|Between|Containing|Contains|EndingWith|EndsWith|` +
		`Equals|False|(?:Greater|Less)Than(?:Equal)?|In|Like|Null|Empty|StartingWith|StartsWith|True|Asc|Desc)?` +
		`(?:(?:All)?IgnoreCase)?$`)
)

// readRepository records the fields from which Spring Data derives the queries of a repository's methods.
func readRepository(r *naming.Reader, program *syntax.Expr) {
	if program != r.Program || !r.Holds("Repository<") {
		return
	}
	for _, symbol := range r.File.Symbols {
		match := finder().FindStringSubmatch(index.Ref{Name: symbol.Name}.Member())
		if match == nil {
			continue
		}
		conditions := connector().ReplaceAllString(strings.ReplaceAll(match[1], "OrderBy", "_"), " $1")
		for condition := range strings.FieldsSeq(conditions) {
			name := words.Camel(operator().ReplaceAllString(condition, ""))
			field := naming.Name{Place: r.PlaceAt(symbol.Decls[0].Name), Text: name}
			r.AddStep(naming.Step{Name: field, Schema: naming.Models, After: r.AddStep(naming.Step{})})
		}
	}
}
