package jvm

import (
	"encoding/xml"
	"io"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/lang"
)

// A pom is the part of a pom.xml that says what is built, and when.
type pom struct {
	Modules  []string `xml:"modules>module"`
	Profiles []struct {
		ID      string   `xml:"id"`
		Default bool     `xml:"activation>activeByDefault"`
		Modules []string `xml:"modules>module"`
		Text    string   `xml:",innerxml"`
	} `xml:"profiles>profile"`
}

// DecodePOM fills a struct from a POM, as far as its first fault. Maven itself says what that is.
func DecodePOM(text string, into any) {
	decoder := xml.NewDecoder(strings.NewReader(strings.ToValidUTF8(text, "?")))
	decoder.Strict = false
	// A project's own is decoded already, and of a library's only ASCII names are read.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	_ = decoder.Decode(into)
}

func readPOM(p *lang.Project, file string) *pom {
	return lang.Once(p, file, func() *pom {
		read := new(pom)
		DecodePOM(p.Text(file), read)
		return read
	})
}

// enabling returns the profiles to name so that one is active: naming any turns off the default ones.
func (m *pom) enabling(id string) []string {
	var ids []string
	for _, profile := range m.Profiles {
		if profile.Default || profile.ID == id {
			ids = append(ids, strings.TrimSpace(profile.ID))
		}
	}
	return ids
}

// aggregator returns the folder of the POM that lists a module, with the profiles that this takes.
func aggregator(p *lang.Project, module string) (folder string, profiles []string, ok bool) {
	for _, file := range p.Named("pom.xml") {
		m := readPOM(p, file)
		folder := path.Dir(file)
		isModule := func(name string) bool {
			listed := strings.TrimSuffix(strings.TrimSpace(name), "pom.xml")
			return folder != module && path.Join(folder, listed) == module
		}
		if slices.ContainsFunc(m.Modules, isModule) {
			return folder, nil, true
		}
		for _, profile := range m.Profiles {
			if slices.ContainsFunc(profile.Modules, isModule) {
				return folder, m.enabling(profile.ID), true
			}
		}
	}
	return "", nil, false
}

var (
	integrationName = lazy.Regexp(`^IT[A-Z]|IT(?:Case)?$`)
	unitName        = lazy.Regexp(`^Test|Test(?:s|Case)?$`)
)

// mavenRunner runs from the top of the build, so that the modules that one needs are built.
func mavenRunner(p *lang.Project, module, file string) *lang.Runner {
	chain := []string{module}
	profiles := []string(nil)
	for {
		above, needed, ok := aggregator(p, chain[len(chain)-1])
		if !ok || slices.Contains(chain, above) {
			break
		}
		chain = append(chain, above)
		profiles = append(profiles, needed...)
	}
	goal := "test"
	option := "-Dtest="
	plugin := "surefire"
	hasRules := false
	for _, folder := range chain {
		name := path.Join(folder, "pom.xml")
		hasRules = hasRules || lang.HoldsAny(p.Config(name), "<excludes>", "<includes>", "<suiteXmlFile")
		isIntegration := integrationName().MatchString(lang.Stem(file))
		if !isIntegration || !strings.Contains(p.Config(name), "maven-failsafe-plugin") {
			continue
		}
		goal, option, plugin = "verify", "-Dit.test=", "failsafe"
		for _, profile := range readPOM(p, name).Profiles {
			if strings.Contains(profile.Text, "maven-failsafe-plugin") {
				profiles = append(profiles, readPOM(p, name).enabling(profile.ID)...)
				break
			}
		}
	}
	top := chain[len(chain)-1]
	start := []string{launcher(p, top, "mvnw", "mvn"), goal}
	if len(profiles) > 0 {
		start = append(start, "-P"+strings.Join(slices.Compact(slices.Sorted(slices.Values(profiles))), ","))
	}
	title := prose.Command(start...)
	return &lang.Runner{Folder: top, Name: title, Commands: func(tests []lang.Test, all bool) []string {
		command := slices.Clone(start)
		modules := lang.Distinct(tests, func(t lang.Test) string {
			module, _ := p.Above(t.Path, "pom.xml")
			return lang.PathFrom(top, module)
		})
		if !slices.Equal(modules, []string{"."}) { // the modules that they need have none of the tests
			command = append(command, "-pl", strings.Join(modules, ","), "-am")
			command = append(command, "-D"+plugin+".failIfNoSpecifiedTests=false")
			if plugin == "failsafe" {
				command = append(command, "-Dit.test.failIfNoSpecifiedTests=false")
			}
		}
		names := filters(p, tests, "#")
		if all { // by default, only classes of the usual names are run
			names = append([]string{"*Test*"}, filters(p, slices.DeleteFunc(slices.Clone(tests), func(t lang.Test) bool {
				return unitName().MatchString(lang.Stem(t.Path))
			}), "#")...)
			if plugin == "failsafe" || len(names) == 1 && !hasRules {
				return []string{prose.Command(command...)}
			}
		}
		return []string{prose.Command(append(command, option+strings.Join(names, ","))...)}
	}}
}
