// Package testplan writes the shell commands that run a list of tests. A command is as narrow
// as its length allows: it names tests, or else their files, their folders or none.
package testplan

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/query/suite"
)

// A Plan is the commands for some tests, to be run at the project's root by a POSIX shell.
type Plan struct {
	Commands  []string
	Unknown   int // the tests whose runner is not known
	Elsewhere int // the tests that are for another system

	problem string // why some runner is not known, if that can be said
}

// A grain is the least that a command names.
type grain int

const (
	byTest grain = iota
	byFile
	byFolder
	byRunner
)

// A job is the tests that one runner is to run.
type job struct {
	*lang.Runner
	tests    []lang.Test
	grain    grain
	commands []string
}

// For returns the plan for some tests of a suite. It widens the longest commands until all
// fit in a number of bytes, or none can be wider.
func For(s *suite.Suite, tests []int, size int) Plan {
	var (
		plan   = Plan{Commands: []string{}}
		jobs   []*job
		named  = map[[2]string]*job{}
		ofFile = map[string]*job{}
		whole  = Gather(s, tests)
	)
	for _, n := range tests {
		test := s.Tests[n]
		j, known := ofFile[test.Path]
		if runnerOf := test.Language.Tests().Runner; runnerOf != nil && !known {
			if runner := runnerOf(s.Project, test.Path); runner != nil {
				key := [2]string{runner.Folder, runner.Name}
				if named[key] == nil {
					named[key] = &job{Runner: runner}
					jobs = append(jobs, named[key])
				}
				j = named[key]
			}
			ofFile[test.Path] = j
		}
		switch {
		case j == nil:
			plan.Unknown++
		case j.Problem != "":
			plan.Unknown++
			plan.problem = j.Problem
		case j.Commands == nil:
			plan.Elsewhere++
		default:
			test.Whole = whole.Around(test.Path, j.Folder)
			j.tests = append(j.tests, test)
		}
	}
	jobs = slices.DeleteFunc(jobs, func(j *job) bool { return j.Commands == nil })
	for _, j := range jobs {
		if whole.HasMost(j.Folder) {
			j.grain = byRunner
		}
		j.write()
	}
	fit(jobs, size)
	for _, j := range jobs {
		for _, command := range j.commands {
			if !slices.Contains(plan.Commands, command) {
				plan.Commands = append(plan.Commands, command)
			}
		}
	}
	return plan
}

// ForAll returns the plan for a whole suite.
func ForAll(s *suite.Suite) Plan { return For(s, s.All(), 0) }

func fit(jobs []*job, size int) {
	for {
		var longest *job
		total := 0
		for _, j := range jobs {
			total += j.size()
			if j.grain < byRunner && (longest == nil || j.size() > longest.size()) {
				longest = j
			}
		}
		if total <= size || longest == nil {
			return
		}
		longest.grain++
		longest.write()
	}
}

func (j *job) size() (n int) {
	for _, command := range j.commands {
		n += len(command) + 1
	}
	return n
}

func (j *job) write() {
	common := path.Dir(j.tests[0].Path)
	for _, test := range j.tests {
		for !lang.Within(common, test.Path) {
			common = path.Dir(common)
		}
	}
	for i := range j.tests {
		test := &j.tests[i]
		switch {
		case j.grain == byRunner:
			test.Whole = common
		case j.grain == byFolder && (test.Whole == "" || test.Whole == test.Path):
			test.Whole = path.Dir(test.Path)
		case j.grain == byFile && test.Whole == "":
			test.Whole = test.Path
		}
	}
	j.commands = j.Commands(j.tests, j.grain == byRunner)
	for i, command := range j.commands {
		j.commands[i] = inFolder(j.Folder, command)
	}
}

func inFolder(folder, command string) string {
	if folder == "." {
		return command
	}
	return "(cd " + prose.Command("./"+folder) + " && " + command + ")"
}

// Script joins a plan's commands into one, which fails as soon as any does. It also fails, after
// them, with a problem that is given, or if there is a test that none runs. A shell reads all of
// it before it runs any, so a runner that reads its input cannot swallow the rest.
func (p Plan) Script(problem string) string {
	commands := slices.Clone(p.Commands)
	problem = cmp.Or(p.problem, problem)
	if problem == "" && p.Unknown > 0 {
		problem = "no command is known for " + prose.Count(p.Unknown, "test")
	}
	if problem != "" {
		commands = append(commands, prose.Command("echo", "ripple: "+problem+"; see ripple impact --tests")+" >&2 && false")
	}
	if len(commands) == 0 {
		return ""
	}
	return strings.Join(commands, " &&\n") + "\n"
}
