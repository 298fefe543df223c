package testplan

import (
	"slices"

	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/query/suite"
)

// Builds returns the commands that compile some source files, less what running some tests compiles anyway.
func Builds(s *suite.Suite, files []string, tests []int) (commands []string) {
	buildOf := func(file string) (lang.Build, bool) {
		if l := s.Languages.OfSource(file); l != nil && l.Tests().Build != nil {
			return l.Tests().Build(s.Project, file)
		}
		return lang.Build{}, false
	}
	done := map[lang.Build]bool{}
	isRead := map[string]bool{}
	for _, n := range tests {
		if file := s.Tests[n].Path; len(files) > 0 && !isRead[file] {
			build, _ := buildOf(file)
			isRead[file], done[build] = true, true
		}
	}
	var order []lang.Build
	arguments := map[lang.Build][]string{}
	for _, file := range files {
		build, ok := buildOf(file)
		if !ok || done[build] {
			continue
		}
		done[build] = true
		shared := lang.Build{Folder: build.Folder, Command: build.Command}
		if !slices.Contains(order, shared) {
			order = append(order, shared)
		}
		if build.Argument != "" {
			arguments[shared] = append(arguments[shared], build.Argument)
		}
	}
	for _, build := range order {
		command := build.Command
		if len(arguments[build]) > 0 {
			command += " " + prose.Command(arguments[build]...)
		}
		commands = append(commands, inFolder(build.Folder, command))
	}
	return commands
}
