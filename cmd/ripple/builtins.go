package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

// addBuiltins adds cobra's own commands, with examples like all others.
func addBuiltins(root *cobra.Command) {
	examples := map[string]string{
		"help":       "  ripple help impact",
		"completion": "  source <(ripple completion bash)\n  ripple completion fish | source",
		"bash":       "  source <(ripple completion bash)",
		"zsh":        "  source <(ripple completion zsh)",
		"fish":       "  ripple completion fish | source",
		"powershell": "  ripple completion powershell | Out-String | Invoke-Expression",
	}
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, command := range root.Commands() {
		if examples[command.Name()] == "" {
			continue
		}
		for _, c := range append(command.Commands(), command) {
			c.Example = examples[c.Name()]
		}
		if command.HasSubCommands() { // Left alone, it would print its help as the script.
			command.Args = cobra.ArbitraryArgs
			command.RunE = func(_ *cobra.Command, args []string) error {
				return fmt.Errorf("completion takes one shell: bash, zsh, fish or powershell; it was given %q", args)
			}
		}
	}
}
