package main

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func TestEveryCommandHasExamples(t *testing.T) {
	var check func(*cobra.Command)
	check = func(command *cobra.Command) {
		if !command.Hidden && !strings.Contains(command.Example, "ripple ") {
			t.Errorf("%s has no example", command.CommandPath())
		}
		for _, sub := range command.Commands() {
			check(sub)
		}
	}
	check(newRoot())
}
