package csharp

import (
	"cmp"
	"strings"

	"ripple/engine/internal/lang/naming"
)

// namingRules holds what MediatR, MassTransit and Entity Framework mean by certain names.
var namingRules = &naming.Rules{
	Signals: naming.Signals{
		Send:     "Send SendAsync Publish PublishAsync InvokeAsync AddDomainEvent",
		Handlers: "Handle HandleAsync Consume",
	},
	ORM:      naming.ORM{Tables: "Table", Mapped: columnOf},
	Settings: "GetValue",
}

// columnOf is [naming.ORM.Mapped].
func columnOf(property, declaration string) string {
	if strings.Contains(declaration, "NotMapped") {
		return ""
	}
	return cmp.Or(naming.NamedColumn(declaration), property)
}
