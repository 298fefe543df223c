package rust

import (
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/lang"
	"ripple/index"
)

// testRunner names tests by the end of their paths, since only cargo knows the start. It
// therefore also runs those whose paths hold the same words.
func testRunner(p *lang.Project, file string) *lang.Runner {
	folder, ok := p.Above(file, "Cargo.toml", "[package]")
	if !ok {
		return nil
	}
	var manifest cargoManifest
	_ = toml.Unmarshal([]byte(p.Config(path.Join(folder, "Cargo.toml"))), &manifest) // cargo says what is wrong with it
	start := func(t lang.Test, all bool) string {
		targets, required := manifest.targetsOf(p, folder, lang.Relative(folder, t.Path))
		if t.Example {
			targets = []string{"--doc"}
		} else if all && strings.HasPrefix(targets[0], "--test=") && len(manifest.Test) == 0 {
			targets = []string{"--tests"}
		}
		needs := featuresFor(p, folder, t)
		if len(needs.without) > 0 && len(manifest.Features["default"]) > 0 {
			targets = append(targets, "--no-default-features")
			defaults := slices.Clone(manifest.Features["default"])
			required = append(required, slices.DeleteFunc(defaults, func(f string) bool {
				return slices.Contains(needs.without, f)
			})...)
		}
		if with := slices.Concat(required, needs.with); len(with) > 0 {
			distinct := slices.Compact(slices.Sorted(slices.Values(with)))
			targets = append(targets, "--features="+strings.Join(distinct, ","))
		}
		return prose.Command(append([]string{"cargo", "test"}, targets...)...)
	}
	return &lang.Runner{Folder: folder, Name: "cargo", Commands: func(tests []lang.Test, all bool) []string {
		return lang.Grouped(tests, func(t lang.Test) string {
			return start(t, all)
		}, func(start string, tests []lang.Test) []string {
			filters := lang.Distinct(tests, func(t lang.Test) string {
				switch {
				case t.Whole != "":
					return ""
				case t.Example:
					return path.Base(t.Path)
				}
				return strings.ReplaceAll(t.Name, ".", "::")
			})
			if slices.Contains(filters, "") {
				return []string{start}
			}
			return []string{start + " -- " + prose.Command(filters...)}
		})
	}}
}

// targetsOf returns the options that choose the targets which a file of a package may be in,
// and the features without which cargo would pass over them.
func (m *cargoManifest) targetsOf(p *lang.Project, folder, file string) (options, features []string) {
	kinds := []struct {
		option, folder string
		listed         []cargoTarget
	}{
		{"--test", "tests", m.Test},
		{"--bench", "benches", m.Bench},
		{"--example", "examples", m.Example},
		{"--bin", "src/bin", m.Bin},
	}
	for _, kind := range kinds {
		first, _, _ := strings.Cut(strings.TrimPrefix(file, kind.folder+"/"), "/")
		name := strings.TrimSuffix(first, ".rs")
		isInside := lang.Within(kind.folder, file)
		for _, target := range kind.listed {
			root := path.Clean(target.Path)
			isItsFolder := target.Path == "" && target.Name == name || root == path.Join(kind.folder, name, "main.rs")
			if root == file || isInside && isItsFolder {
				return []string{kind.option + "=" + target.Name}, target.Required
			}
		}
		if !isInside {
			continue
		}
		isTarget := first != name || p.Has(path.Join(folder, kind.folder, name, "main.rs"))
		if m.Package != nil && m.discovers(kind.folder) && isTarget {
			return []string{kind.option + "=" + name}, nil
		}
		for _, target := range kind.listed { // it is a module of any of them
			features = append(features, target.Required...)
		}
		return []string{strings.Replace(kind.option+"s", "benchs", "benches", 1)}, features
	}
	if !lang.Within("src", file) {
		return []string{"--all-targets"}, nil
	}
	if p.Has(path.Join(folder, "src/lib.rs")) || m.Lib.Path != "" {
		return []string{"--lib", "--bins"}, nil
	}
	for _, target := range m.Bin {
		features = append(features, target.Required...)
	}
	return []string{"--bins"}, features
}

// examplesIn returns the code between the fences of documentation, less what rustdoc does not compile.
func examplesIn(p *lang.Project, file, comment string) string {
	folder, _ := p.Above(file, "Cargo.toml", "[package]")
	inside := lang.Relative(folder, file)
	manifest := p.Config(path.Join(folder, "Cargo.toml"))
	isLibrary := p.Has(path.Join(folder, "src/lib.rs")) || strings.Contains(manifest, "[lib]")
	isProgram := inside == "src/main.rs" || lang.Within("src/bin", inside) || lang.Within("examples", inside)
	if !isLibrary || isProgram || info.IsTest(inside) || noDoctests().MatchString(manifest) {
		return ""
	}
	var code strings.Builder
	inFence, isRun := false, false
	for line := range strings.Lines(comment) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "//") && !strings.HasPrefix(line, "///") && !strings.HasPrefix(line, "//!") {
			continue
		}
		line = strings.TrimLeft(line, "/!* \t")
		if strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") {
			isRun = runnableFence().MatchString(line)
			inFence = !inFence
		} else if inFence && isRun {
			code.WriteString(line + "\n")
		}
	}
	return code.String()
}

func launches(p *lang.Project, file index.FileInfo) bool {
	return p.Spells(file, "Command", "assert_cmd", "cargo_bin", "trycmd", "snapbox")
}

func buildOf(p *lang.Project, file string) (lang.Build, bool) {
	folder, ok := p.Above(file, "Cargo.toml", "[package]")
	unit := lang.Relative(folder, file)
	if lang.Within("src", unit) {
		unit = "src"
	}
	return lang.Build{Folder: folder, Command: "cargo check --all-targets", Unit: unit}, ok
}

func purposeOf(p *lang.Project, folder, _ string) lang.Purpose {
	switch {
	case p.HasAny(folder, "src/lib.rs") || strings.Contains(p.Config(path.Join(folder, "Cargo.toml")), "[lib]"):
		return lang.Library
	case p.HasAny(folder, "src/main.rs"):
		return lang.Application
	}
	return lang.Unstated
}

var (
	noDoctests    = lazy.Regexp(`(?m)^doctest\s*=\s*false`)
	runnableFence = lazy.Regexp("^[`~]+(?:[ ,]|rust|no_run|should_panic|compile_fail|edition\\d+|E\\d+)*$")
)

func (Language) Output() lang.Output {
	return lang.Output{
		Alarm:      `\berror\[\w+\]:|panicked at`,
		FailedTest: `^test (?P<name>\S+) \.\.\. FAILED`,
		Library:    `\.cargo/registry|rustc/[0-9a-f]+`,
	}
}
