package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"ripple/lsp/lens"
)

func (c *cli) lsp() *cobra.Command {
	command := &cobra.Command{
		Use:   "lsp",
		Short: "Show the impact of each function in an editor, as code lenses",
		Long: `Serve code lenses, hovers and code actions over the Language Server Protocol, on
standard input and output, beside the editor's usual language server. It reads
the editor's workspace folders, and those given by --repo and --allow.`,
		Example: "  ripple lsp",
		Args:    noArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if isTerminal(os.Stdin) {
				fmt.Fprintln(os.Stderr, "ripple: waiting for an editor on standard input; Ctrl-C ends it")
			}
			options := lens.Options{Version: version(), Engine: c.options}
			if err := lens.Serve(command.Context(), os.Stdin, os.Stdout, options); err != nil {
				return failure{err}
			}
			return nil
		},
	}
	command.Flags().Bool("stdio", true, "accepted for the editors that pass it; there is no other transport")
	return command
}
