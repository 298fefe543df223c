package java

import (
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/jvm"
	"ripple/index"
)

func testRunner(p *lang.Project, file string) *lang.Runner { return jvm.Runner(p, file) }

func collects(p *lang.Project, holder, function index.ID) bool {
	g := p.Graph
	isTest := g.Is(function, index.TestCase)
	if !isTest && g.Is(function, index.TestCode) && !g.Is(function, index.Implicit|index.SetUp) {
		// But for JUnit 5, runners look for the annotation in what a method overrides.
		isTest = slices.ContainsFunc(g.Uses(function), func(edge index.Edge) bool {
			overridesTest := edge.Kinds&index.Override != 0 && g.Is(edge.Other, index.TestCase)
			return overridesTest && !strings.Contains(p.Text(g.Ref(edge.Other).Path), "jupiter")
		})
		isTest = isTest || inheritsTestNG(p, g.Parent(function)) && isPlainPublic(g.Symbol(function).Signature)
	}
	return isTest && p.IsConcrete(holder)
}

var classAnnotation = lazy.Regexp(`@(?:org\.testng\.annotations\.)?Test\b`)

// inheritsTestNG reports whether a base of a class has TestNG's @Test.
func inheritsTestNG(p *lang.Project, class index.ID) bool {
	return slices.ContainsFunc(p.Ancestry(class)[1:], func(base index.ID) bool {
		return classAnnotation().MatchString(p.Graph.Symbol(base).Signature)
	})
}

func isPlainPublic(signature string) bool {
	return strings.Contains(signature, "public void ") && !lang.HoldsAny(signature, "@DataProvider", "@Factory")
}

func (Language) Output() lang.Output {
	const maven = `^\[ERROR\] +(?P<name>[\w.$]+\.\w+)(?::\d|\S* +(?:-- )?Time elapsed)`
	const gradle = `^(?P<name>\w+(?: > \w+)+)\S* FAILED`
	return lang.Output{
		Alarm:          `^(?:Exception in|Caused by:|\[ERROR\] )`,
		FailedTest:     maven + "|" + gradle,
		PackagePattern: packagePattern,
	}
}

func packagePattern(folder string) string {
	return `\bat (?:\S*[./])?` + strings.ReplaceAll(folder, "/", `\.`) + `\.[A-Z]`
}
