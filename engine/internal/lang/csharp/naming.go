package csharp

import "ripple/engine/internal/lang/naming"

// namingRules holds what MediatR, MassTransit and Entity Framework mean by certain names.
var namingRules = &naming.Rules{
	Signals: naming.Signals{
		Send:     "Send SendAsync Publish PublishAsync InvokeAsync AddDomainEvent",
		Handlers: "Handle HandleAsync Consume",
	},
	ORM: naming.ORM{Tables: "Table"},
}
