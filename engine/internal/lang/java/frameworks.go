package java

import (
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/jvm"
	"ripple/engine/internal/lang/wiring"
)

var conventions = &wiring.Conventions{
	Frameworks:  []wiring.Framework{wiring.Spring},
	Lookup:      lang.Pattern(`get(?:Declared)?Method\(|forName\(`),
	OtherLookup: lang.Pattern(`get(?:Declared)?Method(?:s\(|\(\w)`),
	Receivers:   []string{"this"},
	PlainBases:  jvm.PlainBases,
	Invokers:    []string{"accept", "apply", "call", "get", "run", "test"},
}
