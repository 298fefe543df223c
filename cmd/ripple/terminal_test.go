package main

import (
	"testing"

	"ripple/engine"
)

func TestProgressLine(t *testing.T) {
	for want, progress := range map[string]engine.Progress{
		"listing files":                            {Message: "listing files"},
		"[======                  ] 1/4 Go":        {Message: "Go", Done: 1, Total: 4},
		"[========================] 9/4 ":          {Done: 9, Total: 4},
		"[                        ] 0/4 a long me": {Message: "a long message", Total: 4},
		"a??[2J?": {Message: "a\n\x1b[2J語"},
	} {
		if got := progressLine(progress, 40); got != want {
			t.Errorf("progressLine(%+v) = %q, want %q", progress, got, want)
		}
	}
}

func TestEveryCommandHasHelpWithExamples(t *testing.T) {
	for _, command := range newRoot().Commands() {
		if command.Short == "" || command.Example == "" {
			t.Errorf("ripple %s lacks a summary or an example", command.Name())
		}
	}
}
