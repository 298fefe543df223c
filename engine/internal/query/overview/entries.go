package overview

// This file finds where programs start.

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/lang"
	"ripple/engine/internal/query/openend"
	"ripple/index"
)

// startNames are the names that files are given, in any language, if a program starts in them.
var startNames = []string{"main", "app", "server", "cli", "program"}

// findEntryPoints returns the main functions and the scripts: examples and tools last, and else the shallowest first.
func (s *Survey) findEntryPoints(product []index.ID) (ids []string) {
	var found []index.Ref
	for _, file := range product {
		before := len(found)
		for id := range s.g.Siblings(file) {
			if openend.IsMain(s.g, id) && s.isProduct(id) {
				found = append(found, s.g.Ref(id))
			}
		}
		if len(found) == before && s.isScript(file) {
			found = append(found, s.g.Ref(file))
		}
	}
	distance := func(ref index.Ref) int {
		const far = 100
		if lang.IsAside(ref.Path) {
			return far
		}
		return strings.Count(ref.Path, "/")
	}
	slices.SortStableFunc(found, func(a, b index.Ref) int { return cmp.Compare(distance(a), distance(b)) })
	for _, ref := range found {
		ids = append(ids, ref.String())
	}
	return ids
}

// isScript reports whether no code uses a file, and its name or its first line says that it is run.
func (s *Survey) isScript(file index.ID) bool {
	name := s.g.Ref(file).Path
	language := s.view.Snapshot.Languages.OfSource(name)
	if language == nil || language.Info().IsSchema() || language.Info().Modules.Loading == lang.ByLinking {
		return false
	}
	for id := range s.g.Siblings(file) {
		isFromOutside := func(edge index.Edge) bool { return s.g.FileOf(edge.Other) != file && s.isProduct(edge.Other) }
		if slices.ContainsFunc(s.g.Users(id), isFromOutside) {
			return false
		}
	}
	stem := strings.ToLower(strings.Trim(strings.TrimSuffix(path.Base(name), path.Ext(name)), "_"))
	const maxDepth = 2 // of the files that are read for their first line
	return slices.Contains(startNames, stem) ||
		strings.Count(name, "/") <= maxDepth && strings.HasPrefix(s.view.Project().Text(name), "#!")
}
