package engine

import (
	"context"
	"fmt"
	"strings"

	"ripple/engine/internal/analyze/serverfacts"
	"ripple/engine/internal/base/program"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/project/settings"
	"ripple/engine/internal/project/workspace"
)

// Doctor says, for each language in a project, which server would analyse it,
// whether that resolves a name, and if not the command that mends it.
func (e *Engine) Doctor(ctx context.Context, request Request) (Answer, error) {
	ix, release, err := e.open(request)
	if err != nil {
		return Answer{}, err
	}
	defer release()
	snapshot, err := ix.Workspace.Snapshot(ctx)
	if err != nil {
		return Answer{}, err
	}
	project := program.Project{Root: snapshot.Root()}
	if project.Trusted, err = settings.Trusted(project.Root); err != nil {
		return Answer{}, err
	}
	user, err := settings.LoadUser(e.languages)
	if err != nil {
		return Answer{}, err
	}

	var files, strays []string
	for _, entry := range snapshot.Entries {
		if entry.Role == workspace.Source {
			files = append(files, entry.Path)
		} else if snapshot.IsStray(entry) {
			strays = append(strays, entry.Path)
		}
	}
	heading := fmt.Sprintf("Project: %s (%s)\n", prose.Printable(project.Root), trustWord(project.Trusted))
	answer := Answer{Text: heading, Complete: true}
	if len(files) == 0 {
		answer.Text += "It has no source files in " + languageList(e.languages) + ".\n"
	}
	for _, l := range e.languages.All() {
		var verdict string
		counts := e.languages.Count(l, files)
		if host := e.languages.HostOf(l); host != l && len(counts) > 0 && len(e.languages.Count(host, files)) > 0 {
			verdict = "ok, from syntax, as no server reads it together with " + host.Info().Title
		} else if len(counts) > 0 {
			var healthy bool
			verdict, healthy = examine(ctx, l, user.Server(l.Info().Name), project)
			answer.Complete = answer.Complete && healthy
		} else {
			counts = e.languages.Count(l, strays)
		}
		for _, count := range counts {
			if verdict == "" {
				verdict = "skipped as too few, unless there is a " + l.Info().Config[0] + " at the top"
			}
			files := prose.Count(count.Files, "file")
			answer.Text += fmt.Sprintf("%s, %s: %s\n", count.Title, files, prose.Printable(verdict))
		}
	}
	return masked(answer), ctx.Err()
}

func examine(
	ctx context.Context, l lang.Language, choice string, project program.Project,
) (verdict string, healthy bool) {
	if own, ok := l.(lang.InProcess); ok {
		toolchain, err := own.Toolchain(project)
		if err != nil {
			return err.Error(), false
		}
		if toolchain == "" {
			return "ok, built in", true
		}
		if choice == "" {
			return "ok, built in, with " + toolchain, true
		}
	}
	if _, parses := l.(lang.Parser); parses && l.Servers().IsEmpty() {
		return "ok, from syntax alone; for a server, " + l.Servers().Remedy("", project), true
	}
	server, err := l.Servers().Find(choice, project)
	if err != nil {
		return err.Error(), false
	}
	if err = server.Check(ctx); err == nil {
		err = serverfacts.Check(ctx, serverfacts.Options{
			Language: l,
			Root:     project.Root,
			Trusted:  project.Trusted,
			Server:   choice,
		})
	}
	if err != nil {
		return fmt.Sprintf("%s at %s %v: %s", server, server.Path, err, l.Servers().Remedy(choice, project)), false
	}
	if err := server.Lacks(); err != nil {
		return err.Error(), false
	}
	trade := l.Servers().Trade(server, project)
	return fmt.Sprintf("ok, %s starts and resolves names, from %s%s", server, server.Path, trade), true
}

func languageList(languages *lang.Set) string {
	var names []string
	for _, l := range languages.Programming() {
		names = append(names, l.Info().Name)
	}
	return strings.Join(names[:len(names)-1], ", ") + " or " + names[len(names)-1]
}
