package main

import (
	"runtime/debug"

	"github.com/spf13/cobra"
)

// release is set by the linker, where the build knows it.
var release string

// version returns the release, or else the version that the Go toolchain stamped.
func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print ripple's version",
		Example: "  ripple version",
		Args:    noArgs,
		RunE: func(*cobra.Command, []string) error {
			if err := write("ripple version " + version() + "\n"); err != nil {
				return failure{err}
			}
			return nil
		},
	}
}
