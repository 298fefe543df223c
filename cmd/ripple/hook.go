package main

// This file is what a host's hooks run, at the start and the end of an agent's turn.

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"ripple/cmd/ripple/internal/hosts"
	"ripple/engine"
)

// hookLimit leaves a hook the time to end by itself, before its host would end it.
const hookLimit = hosts.HookTimeout - 15*time.Second

func hookCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "hook start|stop",
		Short: "Answer a host's hook, as set up by \"ripple setup --hooks\"",
		Long: "Read a host's event from standard input. \"start\" notes how the files stand. \"stop\" holds the\n" +
			"agent if its edits since then have broken a place that it has not been told of.",
		Example:   `  echo '{"session_id": "1", "cwd": "."}' | ripple hook stop`,
		ValidArgs: []string{"start", "stop"},
		RunE: func(command *cobra.Command, args []string) error {
			// To a host, the exit code of wrong usage would mean that the agent is to be held.
			if len(args) != 1 || !slices.Contains(command.ValidArgs, args[0]) {
				return failure{errors.New("hook takes start or stop")}
			}
			if err := answerHook(command.Context(), args[0] == "start"); err != nil {
				return failure{err}
			}
			return nil
		},
	}
}

func answerHook(ctx context.Context, isStart bool) error {
	event, err := hosts.ReadEvent(os.Stdin)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, hookLimit)
	defer cancel()
	reminder := ""
	for _, folder := range event.Folders() {
		text, errTurn := noteTurn(ctx, folder, event.Conversation(), isStart)
		if errors.Is(errTurn, context.DeadlineExceeded) {
			errTurn = fmt.Errorf("no verdict within %s, so these edits will be judged with the next: `ripple index` makes that quicker", hookLimit)
		}
		reminder, err = reminder+text, errors.Join(err, errTurn)
	}
	switch {
	case err != nil && reminder == "":
		return err
	case isStart:
		return write(hosts.Proceed)
	}
	return write(event.Reply(reminder))
}

// noteTurn begins or ends a turn in the project around a folder, and returns what the agent is to be told.
func noteTurn(ctx context.Context, folder, conversation string, isStart bool) (_ string, err error) {
	e, err := engine.New(engine.Options{Dir: folder})
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, e.Close()) }()
	if _, err := e.Root(""); err != nil {
		return "", nil // agents also work where there is no project
	}
	options := engine.TurnOptions{Conversation: conversation}
	if isStart {
		return "", e.BeginTurn(ctx, options)
	}
	answer, err := e.EndTurn(ctx, options)
	return answer.Text, err
}
