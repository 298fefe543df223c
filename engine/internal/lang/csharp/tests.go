package csharp

import (
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/lang"
	"ripple/index"
)

// The attributes of xUnit, NUnit and MSTest that mark a test, and what runs around one.
var (
	testAttributes  = strings.Fields("Fact Theory SkippableFact Test TestCase TestCaseSource TestMethod DataTestMethod")
	setUpAttributes = strings.Fields("SetUp TearDown OneTimeSetUp OneTimeTearDown TestInitialize TestCleanup ClassInitialize ClassCleanup")
)

func collects(p *lang.Project, holder, function index.ID) bool {
	return p.Graph.Is(function, index.TestCase) && p.IsConcrete(holder)
}

// testRunner knows both of the platforms that "dotnet test" has: VSTest, and Microsoft.Testing.Platform.
func testRunner(p *lang.Project, file string) *lang.Runner {
	if project, ok := projectOf(p, file); ok {
		return dotnet(p, project)
	}
	return nil
}

// projectOf returns the nearest project file above a file.
func projectOf(p *lang.Project, file string) (string, bool) {
	projects := p.Named("*.csproj")
	for dir := range lang.Upward(path.Dir(file)) {
		if i := slices.IndexFunc(projects, func(project string) bool { return path.Dir(project) == dir }); i >= 0 {
			return projects[i], true
		}
	}
	return "", false
}

func buildOf(p *lang.Project, file string) (lang.Build, bool) {
	project, ok := projectOf(p, file)
	folder, _ := p.Above(project, "global.json")
	command := prose.Command("dotnet", "build", lang.PathFrom(folder, project))
	return lang.Build{Folder: folder, Command: command, Unit: project}, ok
}

func purposeOf(p *lang.Project, _, file string) lang.Purpose {
	project, _ := projectOf(p, file)
	if lang.HoldsAny(p.Config(project), "Exe</OutputType>", "Microsoft.NET.Sdk.Web", "Microsoft.NET.Sdk.Worker") {
		return lang.Application
	}
	return lang.Unstated
}

// bridge matches what has VSTest's command start Microsoft.Testing.Platform, which refuses VSTest's settings.
var bridge = lazy.Regexp(`(?i)<TestingPlatformDotnetTestSupport[^>]*>\s*true|"MSTest\.Sdk["/]|"TUnit["\.]`)

func dotnet(p *lang.Project, project string) *lang.Runner {
	settings := []string{p.Text(project)}
	for dir := range lang.Upward(path.Dir(project)) {
		for _, shared := range []string{"Directory.Build.props", "Directory.Build.targets"} {
			settings = append(settings, p.Text(path.Join(dir, shared)))
		}
	}
	folder, _ := p.Above(project, "global.json") // dotnet looks for it from where it is run
	global := strings.ToLower(p.Text(path.Join(folder, "global.json")))
	isPlatform := strings.Contains(global, "microsoft.testing.platform")
	name := lang.PathFrom(folder, project)
	return &lang.Runner{Folder: folder, Name: project, Commands: func(tests []lang.Test, all bool) []string {
		var filter []string
		if !all {
			filter = []string{"--filter", filterFor(p, tests)}
		}
		var arguments []string
		switch { // the platform fails by itself if no test runs, and each framework has its own filters there
		case isPlatform && lang.HoldsAny(p.Text(project), "MSTest", "NUnit"):
			arguments = append([]string{"--project", name}, filter...)
		case isPlatform:
			arguments = []string{"--project", name}
		case slices.ContainsFunc(settings, bridge().MatchString):
			arguments = []string{name}
		default:
			arguments = append([]string{name}, filter...)
			arguments = append(arguments, "--", "RunConfiguration.TreatNoTestsAsError=true")
		}
		return []string{"dotnet test " + prose.Command(arguments...)}
	}}
}

// filterFor chooses tests by parts of their full names, which is all that the three frameworks share.
func filterFor(p *lang.Project, tests []lang.Test) string {
	return strings.Join(lang.Distinct(tests, func(t lang.Test) string {
		class := "FullyQualifiedName~" + p.Graph.Ref(t.Holder).Member()
		if t.Whole != "" {
			return class
		}
		return "(" + class + "&FullyQualifiedName~." + t.Member() + ")"
	}), "|")
}
