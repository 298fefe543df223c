package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"ripple/engine"
)

const targetHelp = `

A TARGET is a file, a folder, a range such as src/auth.py:40-80, or a symbol.`

const baselineHelp = `

The baseline is what "ripple mark" last saved, or else HEAD.`

func (c *cli) pack() *cobra.Command {
	var options engine.PackOptions
	var log string
	command := &cobra.Command{
		Use:   "pack [TARGET...]",
		Short: "Print the last failure and the code behind it, within a token budget",
		Long:  "Print the last captured failure, the code that it names, the changes and their\nimports, within a token budget." + targetHelp,
		Example: `  ripple cap -- go test ./... || ripple pack --copy -m "Why does this fail?"
  ripple pack --log ci.log --budget 8000
  ripple pack Session.close src/db.py:40-80 --with tests,imports`,
	}
	c.blocks(command, &options.Output, func(ctx context.Context, run invocation) (engine.Answer, error) {
		options.Request, options.Targets = run.request, run.args
		if log == "-" {
			options.Log = os.Stdin
		} else if log != "" {
			file, err := os.Open(log)
			if err != nil {
				return engine.Answer{}, fmt.Errorf("--log: %w", err)
			}
			defer file.Close()
			options.Log = file
		}
		return run.engine.Pack(ctx, options)
	})
	flags := command.Flags()
	flags.StringSliceVar(&options.With, "with", nil, "the `PARTS` to pack: failure, changes, tests, imports (default all, or none with targets)")
	flags.IntVar(&options.MaxTokens, "budget", 30000, "fit the pack into `N` tokens of o200k_base, at least 1000")
	flags.StringVar(&log, "log", "", "take the failure from `FILE`, or from standard input if it is -")
	return c.waits(command)
}

func (c *cli) scan() *cobra.Command {
	var options engine.ScanOptions
	var yes bool
	command := &cobra.Command{
		Use:   "scan [TARGET...]",
		Short: "Print the tree and the text of files",
		Long:  "Print the tree and the text of the files that git does not ignore. On a terminal,\nit asks before it reads more than a megabyte." + targetHelp,
		Example: `  ripple scan -o project.txt
  ripple scan src/app.ts --resolve --format markdown`,
	}
	c.blocks(command, &options.Output, func(ctx context.Context, run invocation) (engine.Answer, error) {
		options.Request, options.Targets = run.request, run.args
		if !yes && isTerminal(os.Stdin) && isTerminal(os.Stderr) {
			options.Confirm = func(files int, bytes int64) bool {
				return confirm(ctx, fmt.Sprintf("Scan %d files, %.1f MiB?", files, float64(bytes)/(1<<20)))
			}
		}
		return run.engine.Scan(ctx, options)
	})
	flags := command.Flags()
	flags.StringVar(&options.Path, "path", "", "scan this `FOLDER`, or look for the targets in it")
	flags.BoolVar(&options.Resolve, "resolve", false, "follow the targets' imports within the project")
	flags.BoolVarP(&yes, "yes", "y", false, "do not ask before a large scan")
	return c.waits(command)
}

func confirm(ctx context.Context, question string) bool {
	fmt.Fprintf(os.Stderr, "\r%s [y/N] ", question)
	reply := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n') // no reply is a no
		reply <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case word := <-reply:
		return word == "y" || word == "yes"
	case <-ctx.Done():
		return false
	}
}

func (c *cli) diff() *cobra.Command {
	return c.survey((*engine.Engine).Diff, &cobra.Command{
		Use:     "diff [FOLDER]",
		Short:   "Print the text changes since the baseline",
		Long:    "Print the text changes since the baseline, new files included." + baselineHelp,
		Example: "  ripple diff\n  ripple diff src -m \"Review this\" --copy",
	})
}

func (c *cli) semdiff() *cobra.Command {
	return c.waits(c.survey((*engine.Engine).Semdiff, &cobra.Command{
		Use:     "semdiff [FOLDER]",
		Short:   "List the symbols that have changed since the baseline",
		Long:    "List the symbols that were added, removed, renamed, moved, or changed in signature\nor body, each with its number of callers." + baselineHelp,
		Example: "  ripple semdiff\n  ripple semdiff src --format json",
	}))
}

func (c *cli) digest() *cobra.Command {
	return c.waits(c.survey((*engine.Engine).Digest, &cobra.Command{
		Use:     "digest [FOLDER]",
		Short:   "Print signatures and doc comments, with line numbers",
		Example: "  ripple digest src/auth",
	}))
}

func (c *cli) tree() *cobra.Command {
	return c.survey((*engine.Engine).Tree, &cobra.Command{
		Use:     "tree [FOLDER]",
		Short:   "Print the tree of the files that git does not ignore",
		Example: "  ripple tree\n  ripple tree src",
	})
}

func (c *cli) mark() *cobra.Command {
	return &cobra.Command{
		Use:     "mark",
		Short:   "Save the working tree as the baseline for diff, semdiff and pack",
		Long:    "Save the working tree as the baseline for diff, semdiff and pack. It needs no git,\nand writes nothing into the project.",
		Example: "  ripple mark",
		Args:    noArgs,
		RunE:    c.answer(plain((*engine.Engine).Mark)),
	}
}

// A folderQuestion is a method of the engine that asks about one folder.
type folderQuestion func(*engine.Engine, context.Context, engine.SurveyOptions) (engine.Answer, error)

// survey completes a command that asks about one folder.
func (c *cli) survey(ask folderQuestion, command *cobra.Command) *cobra.Command {
	var options engine.SurveyOptions
	command.Flags().StringVar(&options.Path, "path", "", "the `FOLDER`, if it is not given as an argument")
	command.Args = func(_ *cobra.Command, args []string) error {
		if len(args) > 1 || len(args) == 1 && options.Path != "" {
			return fmt.Errorf("%s takes one folder at most", command.Name())
		}
		return nil
	}
	c.blocks(command, &options.Output, func(ctx context.Context, run invocation) (engine.Answer, error) {
		options.Request = run.request
		if len(run.args) == 1 {
			options.Path = run.args[0]
		}
		return ask(run.engine, ctx, options)
	})
	return command
}

// blocks makes a command answer a question, and gives it the flags that say how and where.
func (c *cli) blocks(command *cobra.Command, output *engine.Output, ask question) {
	var file string
	var copied bool
	flags := command.Flags()
	choice(command, (*string)(&output.Format), "format", "the `FORMAT` of the answer", "text", "markdown", "json")
	flags.StringVarP(&output.Message, "message", "m", "", "put this instruction, `TEXT`, at the top")
	flags.StringVarP(&file, "output", "o", "", "write the answer to `FILE` instead")
	flags.BoolVar(&copied, "copy", false, "put the answer on the clipboard instead")
	command.RunE = c.answer(func(ctx context.Context, run invocation) (engine.Answer, error) {
		answer, err := ask(ctx, run)
		toFile := file != "" && file != "-"
		if err != nil || !toFile && !copied {
			return answer, err
		}
		if toFile {
			err = os.WriteFile(file, []byte(answer.Text), 0o666)
		}
		if copied {
			if err = errors.Join(err, answer.Copy(ctx)); err == nil {
				fmt.Fprintf(os.Stderr, "\rripple: copied %d bytes\n", len(answer.Text))
			}
		}
		answer.Text = ""
		return answer, err
	})
}
