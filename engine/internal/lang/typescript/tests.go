package typescript

import (
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang"
	"ripple/index"
)

// preloadedFor knows of the set-up files that a runner's configuration or a script names, of
// the configuration itself, and of the mocks of installed packages.
func preloadedFor(p *lang.Project, file string) []string {
	folders := lang.Once(p, "preloaded scripts", func() map[string][]string {
		folders := map[string][]string{}
		for _, manifest := range p.Named("package.json") {
			folder := path.Dir(manifest)
			for _, call := range invocationsIn(p, folder) {
				for _, file := range call.preloads(p) {
					folders[file] = append(folders[file], folder)
				}
			}
		}
		return folders
	})[file]
	if mocked, isMock := mockedFiles(p, file); isMock && len(mocked) == 0 {
		folder, _ := p.Above(file, "package.json")
		return append(slices.Clip(folders), folder)
	}
	return folders
}

// launches knows the modules that start a process, a browser or a whole application.
func launches(p *lang.Project, file index.FileInfo) bool {
	return p.Spells(file, "child_process", "execa", "tinyexec", "shelljs", "zx", "worker_threads",
		"playwright", "puppeteer", "cy", "webdriverio", "selenium", "nuxt", "miniflare", "wrangler")
}

// mockedFiles returns the module beside the __mocks__ folder that a file is in.
func mockedFiles(p *lang.Project, file string) ([]string, bool) {
	before, after, ok := strings.Cut("/"+file, "/__mocks__/")
	if !ok {
		return nil, false
	}
	return modulesAt(p, path.Join(".", before, strings.TrimSuffix(after, path.Ext(after)))), true
}

// modulesAt returns the source files that a path may mean, with or without their extension.
func modulesAt(p *lang.Project, name string) (files []string) {
	if info.Owns(name) && p.Has(name) {
		return []string{name}
	} else if info.Owns(name) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	for _, extension := range info.Extensions {
		for _, file := range []string{name + extension, name + "/index" + extension} {
			if p.Has(file) {
				files = append(files, file)
			}
		}
	}
	return files
}

func (Language) Output() lang.Output {
	return lang.Output{Alarm: `\berror TS\d+:`, Library: `node_modules`}
}

var testCall = lazy.Regexp(`^\s*(?:Deno\.)?(?:it|test)(?:\.\w+)*\s*[(\x60]`)

func startsTest(line string) bool { return testCall().MatchString(line) }
