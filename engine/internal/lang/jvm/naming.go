package jvm

import "ripple/engine/internal/lang/naming"

// Naming holds what Spring, JPA and the common buses mean by certain names, in Java and in Kotlin.
var Naming = &naming.Rules{
	Signals: naming.Signals{
		Send:      "publishEvent publish post fire fireAsync send convertAndSend",
		Listeners: "EventListener TransactionalEventListener ApplicationModuleListener Subscribe KafkaListener RabbitListener",
		Handlers:  "onApplicationEvent",
	},
	ORM: naming.ORM{Tables: "Table"},
	Resolvers: naming.Resolvers{
		Needs: "graphql",
		Fields: map[string]string{
			"QueryMapping": "Query", "MutationMapping": "Mutation", "SubscriptionMapping": "Subscription", "SchemaMapping": "",
			"DgsQuery": "Query", "DgsMutation": "Mutation",
		},
	},
}
