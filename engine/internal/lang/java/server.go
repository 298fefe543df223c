package java

import (
	"context"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"github.com/sourcegraph/go-lsp"

	"ripple/engine/internal/base/program"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/jvm"
	"ripple/engine/internal/lang/servers"
	"ripple/lsp/protocol"
)

var description = &servers.Description{
	Language: info.Name,
	Products: products(),
	Probe: servers.Probe{
		Path: probeFolder + "/RippleProbe.java",
		Text: "class RippleProbe {\n\tint a;\n\tint b = a;\n}\n",
	},
	Loading: servers.Loading{ReadsDisk: true, InFlight: 2},
	Answers: servers.Answers{Direct: true},
	Quirks:  servers.Quirks{Adapt: adapt, Views: viewsOf, Locate: locateDefinition},
}

// products leaves javac out of a build that has no parser, since only jdtls lists declarations.
func products() []*servers.Product {
	if _, parses := any(Language{}).(lang.Parser); parses {
		return []*servers.Product{javac, jdtls}
	}
	return []*servers.Product{jdtls}
}

var jdtls = &servers.Product{
	Name:   "jdtls",
	Locate: locateJDTLS,
	Remedy: func(program.Project) string {
		return "install jdtls with Java " + strconv.Itoa(jvm.OldestJava) + " or later, as with `conda install -c conda-forge jdtls` or `brew install jdtls`"
	},
	Ready: func(method string, params json.RawMessage) (ready, said bool) {
		var status struct{ Type string }
		ready = method == "language/status" && json.Unmarshal(params, &status) == nil && status.Type == "ServiceReady"
		return ready, ready
	},
}

// locateJDTLS finds the installation that a jdtls script belongs to. The script is not
// run: it needs Python, and conda's works only in an active environment.
func locateJDTLS(dir string, project program.Project) *servers.Server {
	script, ok := project.Usable(filepath.Join(dir, "jdtls"))
	if !ok {
		return nil
	}
	prefix := filepath.Dir(filepath.Dir(script))
	for _, folder := range []string{".", "libexec/jdtls", "libexec", "share/java/jdtls", "share/jdtls"} {
		home := filepath.Join(prefix, folder)
		launcher := plugin(home, "org.eclipse.equinox.launcher")
		server := plugin(home, "org.eclipse.jdt.ls.core")
		if _, ok := project.Usable(launcher); !ok || server == "" {
			continue
		}
		java := jvm.FindJava(prefix, math.MaxInt, project)
		if java == "" {
			return nil
		}
		system := strings.NewReplacer("darwin", "mac", "windows", "win").Replace(runtime.GOOS)
		_, version, _ := strings.Cut(filepath.Base(server), "_")
		version = strings.TrimSuffix(version, ".jar")
		version = strings.TrimSuffix(version, filepath.Ext(version))
		return &servers.Server{Path: server, Version: version, Command: []string{
			java, "-Declipse.application=org.eclipse.jdt.ls.core.id1", "-Declipse.product=org.eclipse.jdt.ls.core.product",
			"-Dosgi.bundles.defaultStartLevel=4", "-Dosgi.configuration.cascaded=true", "-Dosgi.sharedConfiguration.area.readOnly=true",
			"-Dosgi.sharedConfiguration.area=" + filepath.Join(home, "config_"+system),
			"-Djava.io.tmpdir=" + servers.ScratchFolder, "-Duser.home=" + servers.ScratchFolder, "-Dfile.encoding=UTF-8",
			// Without this, each question parses the file and all that it imports again.
			"-DCompilationUnit.DOM_BASED_OPERATIONS=true",
			// It answers in this pool, which by default leaves a processor idle.
			"-Djava.util.concurrent.ForkJoinPool.common.parallelism=" + strconv.Itoa(runtime.NumCPU()+1),
			"-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Xms256m",
			"--add-modules=ALL-SYSTEM", "--add-opens=java.base/java.util=ALL-UNNAMED", "--add-opens=java.base/java.lang=ALL-UNNAMED",
			"-jar", launcher,
			"-configuration", filepath.Join(servers.ScratchFolder, "configuration"), "-data", filepath.Join(servers.ScratchFolder, "data"),
		}}
	}
	return nil
}

// plugin returns the jar of an Eclipse plug-in, or "".
func plugin(home, name string) string {
	entries, _ := os.ReadDir(filepath.Join(home, "plugins")) // most folders have none
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), name+"_") {
			return filepath.Join(home, "plugins", entry.Name())
		}
	}
	return ""
}

// locateDefinition asks from inside the name. At its very start, after "::", jdtls answers for that.
func locateDefinition(
	ctx context.Context, call servers.Call, at lsp.TextDocumentPositionParams,
) (places protocol.Locations, err error) {
	at.Position.Character++
	err = call(ctx, "textDocument/definition", at, &places)
	return places, err
}
