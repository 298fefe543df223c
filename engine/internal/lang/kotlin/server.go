package kotlin

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"ripple/engine/internal/base/program"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/analysis"
	"ripple/engine/internal/lang/jvm"
	"ripple/engine/internal/lang/servers"
)

// newestJava is the last version before the one on which the server fails to start.
const newestJava = 24

var description = &servers.Description{
	Language: info.Name,
	Products: []*servers.Product{{
		Name: "kotlin-language-server", Locate: locateServer,
		Remedy: func(program.Project) string {
			return "install kotlin-language-server with Java 21, as with `conda install -c conda-forge kotlin-language-server openjdk=21`"
		},
	}},
	Probe:   servers.Probe{Path: "RippleProbe.kt", Text: "val rippleProbe = 1\nval rippleProbed = rippleProbe"},
	Loading: servers.Loading{Unannounced: true},
	Answers: servers.Answers{Direct: true, Partial: true},
}

// locateServer finds the installation that a launcher belongs to. The launcher is not run, as
// it takes the first Java on PATH, which may be too old or too new.
func locateServer(dir string, project program.Project) *servers.Server {
	launcher, ok := project.Usable(filepath.Join(dir, "kotlin-language-server"))
	if !ok {
		return nil
	}
	home := filepath.Dir(filepath.Dir(launcher))
	prefix, _, _ := strings.Cut(home, string(filepath.Separator)+"libexec")
	for _, folder := range []string{"lib", "libexec/lib"} {
		jars, _ := fs.Glob(os.DirFS(home), folder+"/server-*.jar") // the pattern is valid
		if java := jvm.FindJava(prefix, newestJava, project); len(jars) > 0 && java != "" {
			version := strings.TrimSuffix(strings.TrimPrefix(path.Base(jars[0]), "server-"), ".jar")
			return &servers.Server{Path: filepath.Join(home, jars[0]), Version: version, Command: []string{
				java, "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData",
				"-Djava.io.tmpdir=" + servers.ScratchFolder,
				"-cp", filepath.Join(home, folder, "*"), "org.javacs.kt.MainKt",
			}}
		}
	}
	return nil
}

func (l Language) Servers() *servers.Description {
	if l.Key() != 0 {
		return l.Slot.Servers()
	}
	return description
}

// Setup gives the server no build script, as it would run one to find the libraries.
func (l Language) Setup(tree analysis.Tree, project program.Project, server *servers.Server) lang.Setup {
	if l.Key() != 0 {
		return l.Slot.Setup(tree, project, server)
	}
	off := map[string]bool{"enabled": false}
	return lang.Setup{
		Borrow:   func(string, bool) bool { return false },
		Settings: map[string]any{"kotlin": map[string]any{"indexing": off, "diagnostics": off, "scripts": off}},
	}
}
