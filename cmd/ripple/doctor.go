package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"ripple/cmd/ripple/internal/hosts"
	"ripple/engine"
)

func (c *cli) doctor() *cobra.Command {
	return c.judges(&cobra.Command{
		Use:   "doctor",
		Short: "Check the language servers that this repository needs, and each host's entry",
		Long: "Show, for each language in the repository, the server found, whether it resolves\n" +
			"a name, and the command that mends it. Then start ripple as each of your hosts would.",
		Example: `  ripple doctor
  ripple doctor --strict  # fail if anything needs mending`,
		Args: noArgs,
		RunE: c.answer(func(ctx context.Context, run invocation) (engine.Answer, error) {
			answer, err := run.engine.Doctor(ctx, run.request)
			if err != nil {
				return answer, err
			}
			root, err := run.engine.Root("")
			for _, host := range hosts.All() {
				files, _ := host.Files() // without a home folder it has none
				for _, file := range files {
					if verdict, healthy := examineHost(ctx, host, file, root); verdict != "" {
						answer.Text += fmt.Sprintf("%s, %s: %s\n", host.Title, file, verdict)
						answer.Complete = answer.Complete && healthy
					}
				}
			}
			return answer, errors.Join(err, ctx.Err())
		}),
	})
}

// examineHost starts ripple as a host's file says to. The verdict is empty if that has no entry.
func examineHost(ctx context.Context, host hosts.Host, file, root string) (verdict string, healthy bool) {
	remedy := fmt.Sprintf(": run `ripple setup %s --write`", host.Name())
	entry, found, err := host.Entry(file)
	switch {
	case err != nil:
		return fmt.Sprintf("it cannot be read (%v): correct it", err), false
	case !found:
		return "", true
	case entry.IsRemote():
		return "not checked, as its server is remote", true
	case entry.HasStrayVariable():
		return "it cannot be relied on to fill in " + hosts.WorkspaceVariable + remedy, false
	case len(entry.Withheld()) > 0:
		return "it does not pass on " + strings.Join(entry.Withheld(), ", ") + remedy, false
	}
	switch served, err := entry.Project(ctx, root); {
	case err != nil:
		return fmt.Sprintf("ripple does not start (%v)%s", err, remedy), false
	case served == root:
		return "ok, ripple starts and answers for this project", true
	case host.Launch == hosts.Never:
		return fmt.Sprintf("ok, ripple starts, but answers for %s; for this project%s", cmp.Or(served, "no project"), remedy), true
	default:
		if entry.IsPinned() { // which writing it again would keep
			remedy = fmt.Sprintf(": run `ripple setup %s --remove`, and then with --write", host.Name())
		}
		return fmt.Sprintf("ripple answers for %s, not for the open one%s", cmp.Or(served, "no project"), remedy), false
	}
}
