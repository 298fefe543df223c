package engine

import (
	"context"
	"fmt"

	"ripple/engine/internal/base/program"
	"ripple/engine/internal/lang"
)

// Install puts the pinned server of a language into the cache, through npm or the
// go command. It is the only thing that ripple does over the network.
func (e *Engine) Install(ctx context.Context, name string) (Answer, error) {
	l := e.languages.Named(name)
	if l == nil || l.Info().IsSchema() {
		return Answer{}, usage("there is no server to install for %q: choose %s", name, languageList(e.languages))
	}
	root, _ := e.fence.Root("") // installing needs no project
	server, fetched, err := l.Servers().Install(ctx, program.Project{Root: root})
	if err != nil {
		return Answer{}, err
	}
	text := fmt.Sprintf("%s is already installed, at %s\n", server, server.Path)
	if fetched {
		text = fmt.Sprintf("Installed %s at %s\n", server, server.Path)
	}
	if _, ok := l.(lang.InProcess); ok {
		text += fmt.Sprintf("ripple analyses %s by itself, unless your settings.toml has %s = %q under [servers].\n",
			l.Info().Title, l.Info().Name, server.Name)
	}
	return masked(Answer{Text: text, Complete: true}), nil
}
