package gofacts

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"runtime"
)

// A toolchain is what `go env` says of the user's Go. That is the only command
// that the analyzer runs, and it runs outside the project.
type toolchain struct {
	Binary string // empty if there is no Go

	GOROOT, GOMODCACHE, GOVERSION, GOOS, GOARCH, GOENV string
}

// goVariables are the variables of the environment that can change a toolchain.
var goVariables = []string{"PATH", "HOME", "GOROOT", "GOPATH", "GOMODCACHE", "GOOS", "GOARCH", "GOENV"}

// findToolchain asks the Go at a path. Without one, the project's own code is
// still checked, and what it imports from elsewhere is a gap.
func findToolchain(ctx context.Context, binary string) toolchain {
	if binary != "" {
		cmd := exec.CommandContext(ctx, binary, "env", "-json",
			"GOROOT", "GOMODCACHE", "GOVERSION", "GOOS", "GOARCH", "GOENV")
		cmd.Dir = os.TempDir()
		cmd.Env = append(os.Environ(), "GOTOOLCHAIN=local", "GOPROXY=off", "GOWORK=off", "GOFLAGS=")
		found := toolchain{Binary: binary}
		if out, err := cmd.Output(); err == nil && json.Unmarshal(out, &found) == nil {
			return found
		}
	}
	return toolchain{GOVERSION: runtime.Version(), GOOS: runtime.GOOS, GOARCH: runtime.GOARCH}
}
