package php

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/lang"
	"ripple/index"
)

var setUpNames = strings.Fields("setUp tearDown setUpBeforeClass tearDownAfterClass")

func collects(p *lang.Project, holder, function index.ID) bool {
	if !p.Graph.Is(function, index.TestCase) || !p.IsConcrete(holder) {
		return false
	}
	return !slices.Contains(strings.Fields(p.Graph.Symbol(holder).Signature), "trait")
}

// testRunner gives PHPUnit one path and a filter, as versions before 10 take no more paths.
func testRunner(p *lang.Project, file string) *lang.Runner {
	folder, _ := p.AboveAny(file, "phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml", "composer.json")
	program := "phpunit"
	if dir, ok := p.Above(file, "composer.json", `"pestphp/pest"`); ok {
		program = lang.PathFrom(folder, path.Join(dir, "vendor/bin/pest"))
	} else if dir, ok := p.Above(file, "composer.json", `"phpunit/phpunit"`); ok {
		program = lang.PathFrom(folder, path.Join(dir, "vendor/bin/phpunit"))
	}
	return &lang.Runner{Folder: folder, Name: program, Commands: func(tests []lang.Test, all bool) []string {
		common := tests[0].Path
		for _, t := range tests {
			for !lang.Within(common, t.Path) {
				common = path.Dir(common)
			}
		}
		command := []string{program}
		if !all && !slices.ContainsFunc(tests, func(t lang.Test) bool { return t.Name == "" }) {
			command = append(command, "--filter", `/\b(`+strings.Join(lang.Distinct(tests, func(t lang.Test) string {
				if t.Whole != "" {
					return regexp.QuoteMeta(p.Graph.Ref(t.Holder).Name)
				}
				return regexp.QuoteMeta(strings.Replace(t.Name, ".", "::", 1))
			}), "|")+`)\b/`)
		}
		return []string{prose.Command(append(command, lang.PathFrom(folder, common))...)}
	}}
}
