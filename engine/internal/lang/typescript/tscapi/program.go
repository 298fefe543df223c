package tscapi

// This file holds the requests that are put to one program, and the shapes of their answers.

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"

	rpc "ripple/lsp/client"
)

// A program is one project of one snapshot.
type program struct {
	*client
	snapshot, project int

	parsed  sync.Map // from a file to its *tree
	results sync.Map // of askOnce
	aliases sync.Map // from an alias's first declaration to the *symbol that it stands for
}

// params are those of any request to a program.
type params struct {
	Snapshot int `json:"snapshot"`
	Project  int `json:"project"`

	File            string          `json:"file,omitempty"`
	Files           []string        `json:"files,omitempty"`
	Positions       []int           `json:"positions,omitempty"`
	Location        string          `json:"location,omitempty"`
	ModuleSpecifier string          `json:"moduleSpecifier,omitempty"`
	Symbol          json.RawMessage `json:"symbol,omitempty"`
	Name            string          `json:"name,omitempty"`

	// These hold the IDs of types and signatures.
	Type      int `json:"type,omitempty"`
	Object    int `json:"objectId,omitempty"`
	Signature int `json:"signature,omitempty"`
	Source    int `json:"source,omitempty"`
	Target    int `json:"target,omitempty"`

	Index int `json:"index,omitempty"`
	Kind  int `json:"kind,omitempty"`
}

type symbol struct {
	Reference    json.RawMessage
	Flags        int
	Declarations []handle
}

const aliasFlag = 1 << 21

type typeInfo struct {
	ID, Flags, ObjectFlags int
	AliasTypeArguments     []int
}

// The flags of a type.
const (
	anyFlags      = 1<<0 | 1<<1                                                 // any and unknown
	unitFlags     = 1<<2 | 1<<3 | 1<<10 | 1<<11 | 1<<12 | 1<<13 | 1<<14 | 1<<16 // null, undefined and the constants
	variableFlag  = 1 << 19
	objectFlag    = 1 << 20
	conditionFlag = 1 << 26
	unionFlag     = 1 << 27
	genericFlags  = variableFlag | conditionFlag | 1<<24 | 1<<25 // also a substitution and an indexed access

	referenceFlag = 1 << 2 // among those of an object: it may have type arguments
)

type signature struct {
	ID, Target  int
	Declaration handle
}

// ask sends one request.
func ask[T any](ctx context.Context, p *program, method string, about params) (result T, err error) {
	about.Snapshot, about.Project = p.snapshot, p.project
	err = p.call(ctx, method, about, &result)
	return result, err
}

// askOnce is like ask, for a request about a node, a type or a signature that may well come again.
func askOnce[T any](ctx context.Context, p *program, method string, about params) (T, error) {
	type request struct {
		method, location, name              string
		typ, object, signature, index, kind int
	}
	key := request{
		method, about.Location, about.Name,
		about.Type, about.Object, about.Signature, about.Index, about.Kind,
	}
	if known, ok := p.results.Load(key); ok {
		return known.(T), nil
	}
	result, err := ask[T](ctx, p, method, about)
	if err == nil {
		p.results.Store(key, result)
	}
	return result, err
}

// askEach sends many requests of one method as one, and returns their results in order.
func askEach[T any](ctx context.Context, p *program, method string, each []params) ([]T, error) {
	if len(each) == 0 {
		return nil, nil
	}
	type request struct {
		Method string `json:"method"`
		Params params `json:"params"`
	}
	var batch struct {
		Requests []request `json:"requests"`
		Token    string    `json:"continuationToken,omitempty"`
	}
	for _, about := range each {
		about.Snapshot, about.Project = p.snapshot, p.project
		batch.Requests = append(batch.Requests, request{method, about})
	}
	var results []T
	for {
		var page struct {
			ContinuationToken string
			Responses         []struct {
				Result T
				Error  string
			}
		}
		if err := p.call(ctx, "batchRequests", batch, &page); err != nil {
			return nil, err
		}
		for _, response := range page.Responses {
			if response.Error != "" {
				return nil, &rpc.RefusalError{Method: method, Message: response.Error}
			}
			results = append(results, response.Result)
		}
		if page.ContinuationToken == "" {
			break
		}
		batch.Requests, batch.Token = nil, page.ContinuationToken
	}
	if len(results) != len(each) {
		return nil, fmt.Errorf("gave %d answers to %d requests for %s", len(results), len(each), method)
	}
	return results, nil
}

// askAbout asks about each of some items, and hands over the results. It passes over the items
// for which there are no parameters.
func askAbout[Item, T any](
	ctx context.Context, p *program, method string, items []Item, about func(Item) *params, take func(Item, T),
) error {
	var asked []Item
	var each []params
	for _, item := range items {
		if own := about(item); own != nil {
			asked = append(asked, item)
			each = append(each, *own)
		}
	}
	results, err := askEach[T](ctx, p, method, each)
	for i, result := range results {
		take(asked[i], result)
	}
	return err
}

// treeOf returns the syntax of one of the program's files.
func (p *program) treeOf(ctx context.Context, file string) (*tree, error) {
	if known, ok := p.parsed.Load(file); ok {
		return known.(*tree), nil
	}
	encoded, err := ask[struct{ Data []byte }](ctx, p, "getSourceFile", params{File: file})
	if err != nil {
		return nil, err
	}
	t, err := decodeTree(encoded.Data)
	if err != nil {
		return nil, err
	}
	p.parsed.Store(file, t)
	p.trees.keep(t)
	return t, nil
}

// trees keeps the syntax of the files that declarations were found in, by their IDs. A file that is
// parsed again, as after an edit, has a new one.
type trees struct {
	mu   sync.Mutex
	byID map[string]*tree
	size int
}

func (ts *trees) get(id string) *tree {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	return ts.byID[id]
}

func (ts *trees) keep(t *tree) {
	const maxSize = 64 << 20
	ts.mu.Lock()
	defer ts.mu.Unlock()
	if ts.byID == nil || ts.size > maxSize {
		ts.byID, ts.size = map[string]*tree{}, 0
	}
	if ts.byID[t.id] == nil {
		ts.byID[t.id] = t
		ts.size += len(t.nodes) + 2*len(t.text)
	}
}
