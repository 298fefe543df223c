package gofacts

// A package is not one program but one for each system and set of tags. This
// file finds, for any file, a build in which that file takes part.

import (
	"go/build/constraint"
	"go/version"
	"math/bits"
	"path"
	"runtime"
	"slices"
	"strings"
)

var (
	systems = strings.Fields("linux darwin windows freebsd netbsd openbsd dragonfly solaris illumos aix android ios hurd plan9 js wasip1 zos nacl")
	unixes  = systems[:13]

	architectures = strings.Fields("amd64 arm64 386 arm wasm riscv64 loong64 ppc64le ppc64 s390x mips mipsle mips64 mips64le " +
		"amd64p32 armbe arm64be mips64p32 mips64p32le ppc riscv s390 sparc sparc64")

	// A system also builds the files of the one that it derives from.
	derivedSystems = map[string]string{"android": "linux", "ios": "darwin", "illumos": "solaris"}
)

// A build is one choice of system, architecture and tags. It is comparable.
type build struct {
	system, arch string
	goVersion    string
	flipped      string // tags that differ from their default, each between spaces
}

func (b build) has(tag string) bool {
	switch {
	case slices.Contains(systems, tag):
		return tag == b.system || tag == derivedSystems[b.system]
	case slices.Contains(architectures, tag):
		return tag == b.arch
	case tag == "unix":
		return b.system != "windows" && slices.Contains(unixes, b.system)
	}
	usual := tag == "gc" || tag == "cgo" || version.IsValid(tag) && version.Compare(tag, b.goVersion) <= 0
	return usual != strings.Contains(b.flipped, " "+tag+" ")
}

func (b build) flip(tag string) build {
	if word := " " + tag + " "; strings.Contains(b.flipped, word) {
		b.flipped = strings.Replace(b.flipped, word, "", 1)
	} else {
		b.flipped += word
	}
	return b
}

// allows reports whether a file with a condition, or with none, is in the build.
func (b build) allows(condition constraint.Expr) bool {
	return condition == nil || condition.Eval(b.has)
}

// maxFreeTags bounds the search among the tags of one condition.
const maxFreeTags = 8

// nearest returns the build that meets a condition with the fewest changes of tags.
func (b build) nearest(condition constraint.Expr) (build, bool) {
	if b.allows(condition) {
		return b, true
	}
	var free []string
	condition.Eval(func(tag string) bool { // which visits every tag
		fixed := tag == "unix" || slices.Contains(systems, tag) || slices.Contains(architectures, tag)
		if !fixed && !slices.Contains(free, tag) && len(free) < maxFreeTags {
			free = append(free, tag)
		}
		return false
	})
	subsets := make([]uint, 1<<len(free))
	for i := range subsets {
		subsets[i] = uint(i)
	}
	slices.SortStableFunc(subsets, func(a, b uint) int { return bits.OnesCount(a) - bits.OnesCount(b) })
	for _, subset := range subsets {
		try := b
		for i, tag := range free {
			if subset>>i&1 == 1 {
				try = try.flip(tag)
			}
		}
		if found, ok := try.onAnyMachine(condition); ok {
			return found, true
		}
	}
	return b, false
}

func (b build) onAnyMachine(condition constraint.Expr) (build, bool) {
	machines := append([]string{b.arch}, architectures...)
	for _, b.system = range append([]string{b.system}, systems...) {
		for _, b.arch = range machines {
			if b.allows(condition) {
				return b, true
			}
		}
	}
	return b, false
}

// conditionOf returns what a file's name and build line ask of a build, or nil.
func conditionOf(file, buildLine string) constraint.Expr {
	var condition constraint.Expr
	if buildLine != "" {
		condition, _ = constraint.Parse(buildLine) // a malformed line asks nothing
	}
	stem, _, _ := strings.Cut(path.Base(file), ".")
	parts := strings.Split(strings.TrimSuffix(stem, "_test"), "_")[1:]
	for _, names := range [][]string{architectures, systems} {
		if n := len(parts) - 1; n >= 0 && slices.Contains(names, parts[n]) {
			condition = both(condition, &constraint.TagExpr{Tag: parts[n]})
			parts = parts[:n]
		}
	}
	return condition
}

func both(a, b constraint.Expr) constraint.Expr {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	}
	return &constraint.AndExpr{X: a, Y: b}
}

// TagsFor returns the tags that `go test` needs to build a file on this system. It
// reports false if the file is for another system.
func TagsFor(file, text string) (tags []string, ok bool) {
	h, _ := scanHeader(text)
	here := build{system: runtime.GOOS, arch: runtime.GOARCH, goVersion: version.Lang(runtime.Version())}
	b, ok := here.nearest(conditionOf(file, h.Build))
	tags = strings.Fields(b.flipped)
	return tags, ok && b.system == here.system && b.arch == here.arch && !slices.ContainsFunc(tags, here.has)
}
