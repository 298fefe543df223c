package java

import (
	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang/jvm"
	"ripple/engine/internal/lang/wiring"
)

var conventions = &wiring.Conventions{
	Frameworks:  []wiring.Framework{wiring.Spring},
	Lookup:      lazy.Regexp(`get(?:Declared)?Method\(|forName\(`),
	OtherLookup: lazy.Regexp(`get(?:Declared)?Method(?:s\(|\(\w)`),
	Receivers:   []string{"this"},
	PlainBases:  jvm.PlainBases,
	Invokers:    []string{"accept", "apply", "call", "get", "run", "test"},
}
