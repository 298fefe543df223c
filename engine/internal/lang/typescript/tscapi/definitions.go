package tscapi

// This file finds where names are declared. Each step is one request, for all the names that need it.

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sourcegraph/go-lsp"

	"ripple/engine/internal/lang/servers"
)

// A name is one that is asked about, with what is known of it so far.
type name struct {
	node
	symbol       *symbol
	declarations []handle
	fillsItself  bool   // it is a key, and its literal is expected to have a type that is inferred from it
	module       string // the file that it imports, if it is a string
}

func (c *client) Definitions(ctx context.Context, file string, at []lsp.Position) ([][]servers.Location, error) {
	p, t, err := c.parsed(ctx, file)
	if err != nil {
		return nil, err
	}
	offsets := make([]int, len(at))
	for i, position := range at {
		offsets[i] = t.offset(position)
	}
	symbols, err := ask[[]*symbol](ctx, p, "getSymbolsAtPositions", params{File: file, Positions: offsets})
	if err != nil {
		return nil, err
	}
	if len(symbols) != len(offsets) {
		return nil, fmt.Errorf("gave %d symbols for %d names", len(symbols), len(offsets))
	}
	names := make([]*name, len(at))
	for i, offset := range offsets {
		names[i] = &name{node: t.leafAt(offset), symbol: symbols[i]}
	}
	for _, step := range []func(context.Context, []*name) error{
		p.followAliases, p.findModules, p.findKeys, p.findShorthands, p.findPatternKeys, p.findCalled,
	} {
		if err := step(ctx, names); err != nil {
			return nil, err
		}
	}
	found := make([][]servers.Location, len(names))
	for i, n := range names {
		if found[i], err = p.locationsOf(ctx, n); err != nil {
			return nil, err
		}
	}
	return found, nil
}

// followAliases gives each name the declarations of its symbol. An import that resolves has those of what it imports.
func (p *program) followAliases(ctx context.Context, names []*name) error {
	isAlias := func(n *name) bool {
		return n.symbol != nil && n.symbol.Flags&aliasFlag != 0 && len(n.symbol.Declarations) > 0
	}
	asked := map[handle]bool{}
	err := askAbout(ctx, p, "getAliasedSymbol", names, func(n *name) *params {
		if !isAlias(n) || asked[n.symbol.Declarations[0]] {
			return nil
		}
		asked[n.symbol.Declarations[0]] = true
		if _, isKnown := p.aliases.Load(n.symbol.Declarations[0]); isKnown {
			return nil
		}
		return &params{Symbol: n.symbol.Reference}
	}, func(n *name, target *symbol) { p.aliases.Store(n.symbol.Declarations[0], target) })
	if err != nil {
		return err
	}
	for _, n := range names {
		if isAlias(n) {
			known, _ := p.aliases.Load(n.symbol.Declarations[0])
			if target := known.(*symbol); target != nil && len(target.Declarations) > 0 {
				n.symbol = target
			}
		}
		if n.symbol != nil {
			n.declarations = n.symbol.Declarations
		}
	}
	return nil
}

// findModules finds the files that are imported though they have no symbol, as a script has none.
func (p *program) findModules(ctx context.Context, names []*name) error {
	type resolved struct{ ResolvedFileName string }
	return askAbout(ctx, p, "getResolvedModuleFromModuleSpecifier", names, func(n *name) *params {
		if !n.is(stringLiteral, plainTemplate) || n.symbol != nil || !n.isSpecifier() {
			return nil
		}
		return &params{ModuleSpecifier: n.address()}
	}, func(n *name, module resolved) {
		n.module = module.ResolvedFileName
		if specifier := n.word(); n.module == "" && strings.HasPrefix(specifier, ".") {
			n.module = path.Join(path.Dir(n.tree.fileName), specifier) // which may be no code, or not yet built
		}
	})
}

// findShorthands adds the variable that "{a}" reads, in place of the member that it declares.
func (p *program) findShorthands(ctx context.Context, names []*name) error {
	return askAbout(ctx, p, "getShorthandAssignmentValueSymbol", names, func(n *name) *params {
		if !n.parent().is(shorthandAssignment) || n.parent().ownName() != n.node {
			return nil
		}
		return &params{Location: n.parent().address()}
	}, func(n *name, value *symbol) {
		n.declarations = slices.DeleteFunc(slices.Clone(n.declarations), n.parent().isNamedBy)
		if value != nil {
			n.declarations = slices.Concat(value.Declarations, n.declarations)
		}
	})
}

// findCalled adds the function that a call runs, which a variable or a member may only hold.
func (p *program) findCalled(ctx context.Context, names []*name) error {
	isFunction := func(h handle) bool { return h.kind().isFunction() }
	return askAbout(ctx, p, "getResolvedSignature", names, func(n *name) *params {
		isPlain := len(n.declarations) == 1 && n.declarations[0].kind().isPlainFunction()
		if !n.call().exists() || isPlain {
			return nil
		}
		return &params{Location: n.call().address()}
	}, func(n *name, called signature) {
		if isFunction(called.Declaration) && called.Declaration.kind() != functionType {
			n.declarations = append(slices.DeleteFunc(slices.Clone(n.declarations), isFunction), called.Declaration)
		}
	})
}

func (p *program) locationsOf(ctx context.Context, n *name) (found []servers.Location, err error) {
	if n.module != "" {
		return []servers.Location{{File: filepath.FromSlash(n.module)}}, nil
	}
	declarations := n.declarations
	isFile := func(h handle) bool { return h.kind() == sourceFile }
	if i := slices.IndexFunc(declarations, isFile); i >= 0 && n.is(stringLiteral, plainTemplate) {
		declarations = declarations[i : i+1] // and not the files that augment it
	}
	for _, declaration := range declarations {
		location, err := p.locationOf(ctx, declaration)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(found, location) {
			found = append(found, location)
		}
	}
	return found, nil
}

// locationOf returns where a declaration has its name. That of a library needs only to differ from all others.
func (p *program) locationOf(ctx context.Context, declaration handle) (_ servers.Location, err error) {
	index, _, id, file := declaration.parts()
	if strings.Contains(file, "/node_modules/") || strings.HasPrefix(file, "bundled:") {
		return servers.Location{File: string(declaration)}, nil
	}
	t := p.trees.get(id)
	if t == nil {
		if t, err = p.treeOf(ctx, file); err != nil {
			return servers.Location{}, err
		}
	}
	location := servers.Location{File: filepath.FromSlash(t.fileName)}
	if n := t.at(index); !n.is(sourceFile) {
		location.Range = n.declaredName().span()
	}
	return location, nil
}
