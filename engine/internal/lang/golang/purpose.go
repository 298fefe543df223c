package golang

import (
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang"
	"ripple/index"
)

// purposeOf takes a module for an application if it has a program, and no package at its root for others to
// import. As a library may have a program too, that must be at the root, or be deployed.
func purposeOf(p *lang.Project, module, file string) lang.Purpose {
	inside := lang.Relative(module, file)
	switch isRun := lang.Once(p, "program in "+module, func() bool { return hasProgram(p, module) }); {
	case !isRun || lang.Within("pkg", inside):
		return lang.Library
	case slices.Contains(strings.Split(inside, "/"), "internal"):
		return lang.Application
	}
	for other := range p.Below(module) {
		if path.Dir(other) == module && info.Owns(other) && !info.IsTest(other) {
			if mainClause().MatchString(p.Text(other)) {
				return lang.Application
			}
			return lang.Library
		}
	}
	isInside := func(name string) bool { return lang.Within(module, name) }
	if slices.ContainsFunc(p.Named("Dockerfile*", "Procfile", "*compose.y*ml"), isInside) {
		return lang.Application
	}
	return lang.Unstated
}

var mainClause = lazy.Regexp(`(?m)^package main\b`)

func hasProgram(p *lang.Project, module string) bool {
	for file := range p.Below(module) {
		_, hasMain := p.Graph.Lookup(index.Ref{Path: file, Name: "main"})
		if inside := lang.Relative(module, file); hasMain && (!lang.IsAside(inside) || lang.Within("bin", inside)) {
			return true
		}
	}
	return false
}
