package jvm

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/lang"
)

// scripts returns the names of a Gradle script in each of its languages.
func scripts(name string) []string { return []string{name + ".gradle", name + ".gradle.kts"} }

func scriptText(p *lang.Project, folder, name string) (text string) {
	for _, file := range scripts(name) {
		text += p.Config(path.Join(folder, file))
	}
	return text
}

// gradleRunner is given the nearest folder with a script. A project needs none of its own,
// so the file's is the one whose src folder it is in.
func gradleRunner(p *lang.Project, nearest, file string) *lang.Runner {
	top, ok := p.AboveAny(file, scripts("settings")...)
	if !ok {
		top = nearest
	}
	project, sourceSet := nearest, "test"
	if before, after, ok := strings.Cut("/"+lang.Relative(nearest, file), "/src/"); ok {
		sourceSet, _, _ = strings.Cut(after, "/")
		if inner := path.Join(nearest, before); strings.Contains(scriptText(p, top, "settings"), path.Base(inner)) {
			project = inner
		}
	}
	type target struct {
		task        string
		takesFilter bool
	}
	found := lang.Once(p, project+"\x00"+sourceSet, func() (t target) {
		t.task, t.takesFilter = gradleTask(p, top, project, sourceSet)
		return t
	})
	task, takesFilter := found.task, found.takesFilter
	start := []string{launcher(p, top, "gradlew", "gradle")}
	if prefix, ok := projectPath(scriptText(p, top, "settings"), lang.Relative(top, project)); ok {
		start = append(start, prefix+task)
	} else {
		start = append(start, "-p", lang.PathFrom(top, project), task)
	}
	title := prose.Command(start...)
	return &lang.Runner{Folder: top, Name: title, Commands: func(tests []lang.Test, all bool) []string {
		command := slices.Clone(start)
		if takesFilter && !all {
			for _, name := range filters(p, tests, ".") {
				command = append(command, "--tests", name)
			}
		}
		return []string{prose.Command(command...)}
	}}
}

// projectPath returns what comes before the name of a task of the project in a folder, if the
// settings plainly say so. Without it, the projects below that one would run the task too.
func projectPath(settings, folder string) (string, bool) {
	name := strings.ReplaceAll(folder, "/", ":")
	isIncluded := regexp.MustCompile(`["']:?` + regexp.QuoteMeta(name) + `["':]`).MatchString(settings)
	if folder == "." {
		return ":", true
	}
	return ":" + name + ":", isIncluded && !lang.HoldsAny(strings.ReplaceAll(settings, "rootProject.name", ""), "projectDir", ".name")
}

var testTask = lazy.Regexp(`(?:\btask\s+|(?:\btask|register|create)(?:<\w+>)?\s*\(\s*["'])(\w+)[^\n{]*\{|\bval\s+(\w+)\s+by\s+tasks\.(?:registering|creating)[^\n{]*\{`)

// gradleTask returns the task that runs a source set, and whether it takes --tests.
func gradleTask(p *lang.Project, top, project, sourceSet string) (string, bool) {
	own := scriptText(p, project, "build")
	if isAndroid(own) {
		// Its "test" only depends on those of its variants.
		switch {
		case strings.HasPrefix(sourceSet, "androidTest"):
			return "connectedAndroidTest", false
		case sourceSet != "test" || strings.Contains(own, "productFlavors"):
			return "test", false
		}
		return "testDebugUnitTest", true
	}
	if sourceSet == "test" {
		return "test", true
	}
	texts := []string{own}
	for _, file := range p.Named("*.gradle", "*.gradle.kts") { // any may configure it
		if lang.Within(top, file) {
			texts = append(texts, p.Config(file))
		}
	}
	text := strings.Join(texts, "\n")
	name := regexp.QuoteMeta(sourceSet)
	classes := regexp.MustCompile(`testClassesDirs[^\n]*\b` + name + `\b`)
	for _, at := range testTask().FindAllStringSubmatchIndex(text, -1) {
		if classes.MatchString(block(text[at[1]:])) {
			return string(testTask().ExpandString(nil, "$1$2", text, at)), true
		}
	}
	switch {
	case regexp.MustCompile(`\btest\b["')\]]*(?:[^\n{}]*|\s*\{[^}]*)src/` + name + `\b`).MatchString(text): // more sources of the usual set
		return "test", true
	case sourceSet == "commonTest":
		return "allTests", false
	}
	if !strings.Contains(strings.ToLower(sourceSet), "test") && !regexp.MustCompile(`\b`+name+`\b[^\n]*JvmTestSuite`).MatchString(text) {
		return "test", true // which fails if it lacks the tests
	}
	return sourceSet, true // as a suite is named; Gradle fails if it has no such task
}

// block returns a text up to the brace that closes the block which it starts in.
func block(text string) string {
	depth := 0
	for i, c := range text {
		switch c {
		case '{':
			depth++
		case '}':
			depth--
			if depth < 0 {
				return text[:i]
			}
		}
	}
	return text
}
