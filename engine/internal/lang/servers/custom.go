package servers

import (
	"fmt"
	"path/filepath"

	"ripple/engine/internal/base/program"
)

// Custom is a server that the user's settings spell out.
type Custom struct {
	Command []string
	Safe    bool // it runs no code of the project, so it needs no trust
}

// findCustom finds a server that the user defines. Nothing is known of what it runs,
// so it is not started on an untrusted project unless the user has called it safe.
func (d *Description) findCustom(project program.Project) (*Server, error) {
	command := d.Custom.Command[0]
	folders := append(project.SearchPath(), project.ToolFolders()...)
	if filepath.IsAbs(command) {
		folders = []string{filepath.Dir(command)}
		command = filepath.Base(command)
	}
	for _, dir := range folders {
		server := In(project, dir, command, d.Custom.Command[1:]...)
		if server == nil {
			continue
		}
		if !d.Custom.Safe && !project.Trusted {
			return nil, fmt.Errorf("%s may run this repository's code: run `ripple trust`, "+
				"or if it never does, set languages.%s.safe in your settings", command, d.Language)
		}
		return server, nil
	}
	return nil, fmt.Errorf("%s, the server for %s, was not found: %s", d.Custom.Command[0], d.Language, d.Remedy("", project))
}
