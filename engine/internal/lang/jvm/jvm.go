// Package jvm holds what the JVM's languages share: how they name each other's symbols, and
// the commands with which Maven and Gradle run their tests.
package jvm

import (
	"path"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang"
)

// Runner returns the runner of the build that is nearest to a file, or nil.
func Runner(p *lang.Project, file string) *lang.Runner {
	module, isMaven := p.Above(file, "pom.xml")
	project, isGradle := p.AboveAny(file, append(scripts("build"), scripts("settings")...)...)
	switch {
	case isMaven && (!isGradle || lang.Within(project, module)):
		return mavenRunner(p, module, file)
	case isGradle:
		return gradleRunner(p, project, file)
	}
	return nil
}

// launcher returns a build's wrapper script if it has one, and else the tool.
func launcher(p *lang.Project, folder, wrapper, tool string) string {
	if p.Has(path.Join(folder, wrapper)) {
		return "./" + wrapper
	}
	return tool
}

// A source is what the filters need to know of a file of tests.
type source struct {
	pkg     string // with a dot at its end
	renames bool   // its tests run under other names than their methods'
}

var packageClause = lazy.Regexp(`(?m)^\s*package\s+([\w.]+)`)

// filters names each test, or else its class. The separator comes between the two.
func filters(p *lang.Project, tests []lang.Test, separator string) []string {
	return lang.Distinct(tests, func(t lang.Test) string {
		s := lang.Once(p, t.Path, func() (s source) {
			text := p.Text(t.Path)
			if m := packageClause().FindStringSubmatch(text); m != nil {
				s.pkg = m[1] + "."
			}
			s.renames = lang.HoldsAny(text, "Parameterized.class", "ParamsRunner", "TestParameterInjector")
			return s
		})
		holder := p.Graph.Ref(t.Holder).Name
		if holder == "" {
			holder = lang.Stem(t.Path)
		}
		class := s.pkg + strings.ReplaceAll(holder, ".", "$")
		if t.Whole != "" || t.Name == "" || s.renames || p.Graph.Parent(t.Decl) != t.Holder && separator == "#" {
			return class // some versions of Surefire know an inherited method only by the class that declares it
		}
		return class + separator + t.Member()
	})
}
