package main

// This file gathers the cases to learn from: mined from a repository, or listed in a file.

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"strings"

	"ripple/engine/internal/analyze/indexer"
	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/cache"
	"ripple/engine/internal/project/git"
	"ripple/engine/internal/query/history"
	"ripple/index"
)

// An example is a change that someone made, on the code from before it.
type example struct {
	history.Case // whose subject may be a whole report
	repository   string
	view         *indexed.View
}

// mine learns from a repository's commits. Its old commits stay unpacked in the cache,
// so that the next run need not index them again.
func mine(ctx context.Context, dir string, learn func(example)) error {
	shared, err := cache.Shared()
	if err != nil {
		return err
	}
	repo := git.Repo{Dir: dir}
	tip, err := repo.Commit(ctx, "HEAD")
	for i := 0; i < *windows && tip != "" && err == nil; i++ {
		var w *history.Window
		folder := filepath.Join(shared, fmt.Sprintf("fit-%.12s-%d", tip, *cases))
		w, err = history.Open(ctx, languages, repo, tip, *cases, folder, indexer.Wait{})
		if err != nil {
			return err
		}
		for _, c := range w.Cases {
			learn(example{c, filepath.Base(dir), w.View})
		}
		log.Printf("%s: %d cases after %.8s", dir, len(w.Cases), w.Base)
		err = w.Close()
		tip = w.Base
	}
	return err
}

// A listed case is one line of a file of cases.
type listed struct {
	Repository string
	Dir        string // a checkout from before the change
	Task       string
	Symbols    []string // the IDs of the functions that were changed
}

// read learns from a file of cases.
func read(ctx context.Context, file string, learn func(example)) error {
	data, err := os.Open(file)
	if err != nil {
		return err
	}
	defer data.Close()
	var dirs []string
	byDir := map[string][]listed{}
	for decoder := json.NewDecoder(data); ; {
		var c listed
		if err := decoder.Decode(&c); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		if byDir[c.Dir] == nil {
			dirs = append(dirs, c.Dir)
		}
		byDir[c.Dir] = append(byDir[c.Dir], c)
	}
	for _, dir := range dirs {
		if err := readCheckout(ctx, dir, byDir[dir], learn); err != nil {
			return err
		}
	}
	return nil
}

func readCheckout(ctx context.Context, dir string, cases []listed, learn func(example)) error {
	ix, err := indexer.New(dir, languages)
	if err != nil {
		return err
	}
	defer ix.Close()
	view, err := ix.Present(ctx, indexer.Wait{})
	if err != nil {
		return err
	}
	for _, c := range cases {
		e := example{history.Case{Subject: c.Task}, c.Repository, view}
		for _, symbol := range c.Symbols {
			path, name, _ := strings.Cut(strings.TrimPrefix(symbol, "./"), ":")
			if id, ok := view.Graph.Lookup(index.Ref{Path: path, Name: name}); ok {
				e.Functions = append(e.Functions, id)
			} else {
				log.Printf("%s has no %s", dir, symbol)
			}
		}
		if len(e.Functions) > 0 {
			learn(e)
		}
	}
	return nil
}
