package engine

// This file finds what the names in a request mean.

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"ripple/engine/internal/answer/coverage"
	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/query/keys"
	"ripple/engine/internal/query/routes"
	"ripple/engine/internal/query/symbolid"
	"ripple/index"
)

// lookUp returns the one declared symbol that a name means.
func (q *query) lookUp(v *indexed.View, name string) (index.ID, error) {
	return symbolid.ResolveFrom(v.Graph, v.Snapshot.Languages, v.Snapshot.Root(), q.from, name)
}

// resolve returns the one symbol that a name means, or else the keys that it does.
func (q *query) resolve(name string) ([]index.ID, error) {
	v := q.view
	id, err := q.lookUp(v, name)
	failure, _ := errors.AsType[*symbolid.Error](err)
	named := keys.Named(v.Graph, name)
	switch {
	case err == nil && !v.Snapshot.Languages.IsSchema(v.Graph.Ref(id).Path):
		return append([]index.ID{id}, q.distinctive(named, index.Variables)...), nil
	case err == nil && len(named) == 0:
		return []index.ID{id}, nil
	case failure != nil && failure.Ambiguous:
		named = q.distinctive(named, index.Variables, index.Columns, index.Fields)
	}
	switch {
	case len(named) > 0:
		return named, nil
	case !routes.IsName(name):
		return nil, err
	}
	if found := routes.Named(v.Graph, name); len(found) > 0 {
		return found, nil
	} else if strings.HasPrefix(name, "/") || v.Indexing { // it may be a file, or on its way
		return nil, err
	}
	return nil, routes.Unknown(v.Graph, name)
}

// distinctive returns those of some keys that are in any of some spaces, and are no plain word, as a table's name is.
func (q *query) distinctive(ids []index.ID, spaces ...index.Space) []index.ID {
	return slices.DeleteFunc(ids, func(id index.ID) bool {
		key := q.view.Graph.Ref(id)
		return !slices.Contains(spaces, key.Space) || key.Space != index.Variables && key.Member() == key.Name
	})
}

// symbol returns the one symbol of the present code that a name means. A key means what provides it.
func (q *query) symbol(name string) (index.ID, error) {
	ids, err := q.resolve(name)
	if failure, ok := errors.AsType[*symbolid.Error](err); ok && !failure.Ambiguous {
		return 0, q.unknown(failure)
	} else if err != nil {
		return 0, err
	}
	switch g := q.view.Graph; {
	case routes.Is(g, ids[0]):
		return routes.OnlyHandler(g, name, ids)
	case g.Kind(ids[0]) == index.KindOutside:
		return q.standIn(ids[0])
	}
	return ids[0], nil
}

// standIn returns the symbol that stands for a key: the last that declares it, or else the only one that names it.
func (q *query) standIn(key index.ID) (index.ID, error) {
	g := q.view.Graph
	if providers := keys.Providers(g, key); len(providers) > 0 {
		return providers[len(providers)-1], nil
	}
	users := g.Users(key)
	if len(users) == 1 {
		return users[0].Other, nil
	}
	var ids []string
	for _, user := range users {
		ids = append(ids, g.Ref(user.Other).String())
	}
	return 0, fmt.Errorf("no symbol declares %s, so name one that uses it: %s", g.Ref(key), prose.Some(ids, 5))
}

// unknown adds, to the error for a name that means nothing, the gaps that could hide its declaration.
func (q *query) unknown(failure *symbolid.Error) error {
	if cov := coverage.OfDeclarations(q.view); !cov.Complete {
		return fmt.Errorf("%w\nIt may be in a file that could not be analysed. %s", failure, strings.TrimSpace(cov.String()))
	}
	return failure
}
