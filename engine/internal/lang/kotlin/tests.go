package kotlin

import (
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/jvm"
	"ripple/index"
)

func testRunner(p *lang.Project, file string) *lang.Runner { return jvm.Runner(p, file) }

func collects(p *lang.Project, holder, function index.ID) bool {
	return p.Graph.Is(function, index.TestCase) && p.IsConcrete(holder)
}
