package main

// Go's standard library links to three libraries of macOS that zig does not know. The linker
// needs only their paths and the names of their symbols, and Go's own source gives both.

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

// darwinStubs gives, for the file in which the linker looks for each library, the library's
// path on macOS and the files of the standard library that use it.
var darwinStubs = map[string]struct{ library, users string }{
	"libresolv.tbd": {
		"/usr/lib/libresolv.9.dylib",
		"internal/syscall/unix/*_darwin.go",
	},
	"CoreFoundation.framework/CoreFoundation.tbd": {
		"/System/Library/Frameworks/CoreFoundation.framework/Versions/A/CoreFoundation",
		"crypto/x509/internal/macos/*.go",
	},
	"Security.framework/Security.tbd": {
		"/System/Library/Frameworks/Security.framework/Versions/A/Security",
		"crypto/x509/internal/macos/*.go",
	},
}

const stubFormat = `--- !tapi-tbd
tbd-version: 4
targets: [ x86_64-macos, arm64-macos ]
install-name: '%s'
exports:
  - targets: [ x86_64-macos, arm64-macos ]
    symbols: [ %s ]
...
`

// writeDarwinStubs writes into a folder what the linker would otherwise find in Apple's SDK.
func writeDarwinStubs(dir string) error {
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return fmt.Errorf("go env: %w", err)
	}
	for name, stub := range darwinStubs {
		users := filepath.Join(strings.TrimSpace(string(goroot)), "src", stub.users)
		symbols, err := importedSymbols(stub.library, users)
		if err != nil {
			return err
		}
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		text := fmt.Appendf(nil, stubFormat, stub.library, strings.Join(symbols, ", "))
		if err := os.WriteFile(path, text, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// importedSymbols returns the symbols of a library that the Go files matching a pattern import.
func importedSymbols(library, pattern string) ([]string, error) {
	directive := regexp.MustCompile(`(?m)^//go:cgo_import_dynamic \S+ (\S+) "` + regexp.QuoteMeta(library) + `"`)
	paths, _ := filepath.Glob(pattern) // A bad pattern finds no symbol.
	var symbols []string
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		for _, match := range directive.FindAllSubmatch(text, -1) {
			symbols = append(symbols, "_"+string(match[1]))
		}
	}
	if len(symbols) == 0 {
		return nil, fmt.Errorf("%s imports nothing from %s: correct darwinStubs for this version of Go", pattern, library)
	}
	return symbols, nil
}
