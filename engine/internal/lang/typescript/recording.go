package typescript

// This file records runs of tests.

import (
	"embed"
	"os"
	"path/filepath"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang"
)

//go:embed recorder/*.cjs
var recorder embed.FS

var recording = lang.Recording{
	Recorder:  recorder,
	Runners:   []string{"Vitest", "Jest", "Mocha", "node --test"},
	Variables: recorderVariables,
	Caching:   cachingOf,
}

// recorderVariables has each process of Node.js load the recorder before all else.
func recorderVariables(folder string) []string {
	path := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(filepath.Join(folder, "recorder", "runners.cjs"))
	return []string{strings.TrimSpace(`NODE_OPTIONS=--require "` + path + `" ` + os.Getenv("NODE_OPTIONS"))}
}

var (
	declaredNames = lazy.Regexp(`\b(?:var|let|const)\b[^=;\n]*`)
	freshNames    = lazy.Regexp(`\b(?:var|let|const) [\w$]+(?::[^=\n]*)? = (?:[{\[]|new |Object\.create\()`)
	parameters    = lazy.Regexp(`(?s)\(.*`)
	innerFunction = lazy.Regexp(`\bfunction\b|=>`)
)

func cachingOf(heading, body string) lang.Caching {
	// A closure may keep a variable, or a parameter, beyond the call.
	hasClosure := innerFunction().MatchString(strings.TrimPrefix(strings.TrimSpace(body), "=>"))
	return lang.CachingOf(heading, body, func(place string, isRebound bool) bool {
		switch {
		case hasClosure || strings.Contains(place, "."):
			return false
		case isRebound:
			return lang.MatchHolds(declaredNames(), body, place) || lang.MatchHolds(parameters(), heading, place)
		}
		return lang.MatchHolds(freshNames(), body, place)
	})
}
