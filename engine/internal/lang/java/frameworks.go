package java

import "ripple/engine/internal/lang/wiring"

var conventions = &wiring.Conventions{
	Frameworks: []wiring.Framework{wiring.Spring},
	Receivers:  []string{"this"},
	Invokers:   []string{"accept", "apply", "call", "get", "run", "test"},
}
