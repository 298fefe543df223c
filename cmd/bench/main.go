// Bench times ripple beside codegraph and gopls, and prints Markdown tables.
//
// Usage:
//
//	bench [flags] DIR...
//
// Each DIR is a repository, or a folder of them. Every tool works on a copy of
// its own, and is asked about the same symbols, which a fixed rule picks; see
// [newSubject]. A peer that is not installed is left out. The peers are
//
//	npm install --global @colbymchenry/codegraph@1.6.1
//	go install golang.org/x/tools/gopls@v0.23.0
//
// For the lenses of the largest file of net/http, in the whole Go distribution:
//
//	bench -rows impact,lens -lens-file net/http/h2_bundle.go "$(go env GOROOT)/src"
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// A row is one kind of work that is timed.
type row struct{ name, title string }

var (
	coldRow    = row{"cold", "Cold index"}
	commandRow = row{"cli", "Impact, command line"}
	impactRow  = row{"impact", "Impact, MCP"}
	contextRow = row{"context", "Context, MCP"}
	taskRow    = row{"task", "Context from words, MCP"}
	lensRow    = row{"lens", "All lenses of a file"}
	editRow    = row{"edit", "Body edit to answer, MCP"}
	restartRow = row{"restart", "Body edit to answer, command line"}

	checkRow        = row{"check", "Check of one edit, MCP"}
	commandCheckRow = row{"check-cli", "Check of one edit, command line"}

	editingRows = []row{editRow, checkRow, restartRow, commandCheckRow}
	allRows     = append([]row{coldRow, commandRow, impactRow, contextRow, taskRow, lensRow}, editingRows...)
)

// A config is the command line.
type config struct {
	ripple, codegraph, gopls string // programs; an empty one is left out
	server, lensFile         string
	repos                    []string
	rows                     []row
	runs, coldRuns           int
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("bench: ")
	c, err := parseFlags()
	if err != nil {
		log.Print(err)
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err = run(ctx, c)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func parseFlags() (c config, err error) {
	flag.StringVar(&c.ripple, "ripple", "bin/ripple", "ripple's `program`; empty times only the peers")
	flag.StringVar(&c.codegraph, "codegraph", "codegraph", "codegraph's `program`; empty leaves it out")
	flag.StringVar(&c.gopls, "gopls", "gopls", "gopls's `program`; empty leaves it out")
	flag.StringVar(&c.server, "server", "", "choose a server for ripple, as `language=name`, such as python=ty")
	flag.StringVar(&c.lensFile, "lens-file", "", "time the lenses of this `file`, not of the longest")
	flag.IntVar(&c.runs, "runs", 5, "time each warm row on `n` symbols")
	flag.IntVar(&c.coldRuns, "cold-runs", 3, "time the cold index `n` times")
	peers := flag.Bool("peers", true, "time codegraph and gopls too")
	repos := flag.String("repos", "", "time only the repositories with these `names`, parted by commas")
	rows := flag.String("rows", "cold,cli,impact,context,task,lens,edit,restart", "time only these `rows`")
	flag.Parse()
	if c.runs < 1 || c.coldRuns < 1 {
		return c, errors.New("-runs and -cold-runs must be at least 1")
	}
	if c.server != "" && !strings.Contains(c.server, "=") {
		return c, errors.New("-server takes language=name, such as python=ty")
	}
	if !*peers {
		c.codegraph, c.gopls = "", ""
	}
	if c.ripple, err = locate(c.ripple); err != nil {
		return c, fmt.Errorf("%w: run make build, or give -ripple", err)
	}
	for _, peer := range []*string{&c.codegraph, &c.gopls} {
		if *peer, err = locate(*peer); err != nil {
			log.Printf("leaving out a peer: %v", err)
		}
	}
	if c.rows, err = chooseRows(strings.Split(*rows, ",")); err != nil {
		return c, err
	}
	c.repos, err = chooseRepos(flag.Args(), strings.FieldsFunc(*repos, func(r rune) bool { return r == ',' }))
	return c, err
}

// locate returns the absolute path of a program, unless its name is empty.
func locate(program string) (string, error) {
	if program == "" {
		return "", nil
	}
	path, err := exec.LookPath(program)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

// chooseRows returns the named rows in their fixed order, in which edits come last.
func chooseRows(names []string) ([]row, error) {
	for _, name := range names {
		if !slices.ContainsFunc(allRows, func(r row) bool { return r.name == name }) {
			return nil, fmt.Errorf("there is no row %q; the rows are %s", name, flag.Lookup("rows").DefValue)
		}
	}
	return slices.DeleteFunc(slices.Clone(allRows), func(r row) bool { return !slices.Contains(names, r.name) }), nil
}

// chooseRepos returns the named repositories, or all, that dirs are or hold. A
// folder with no git repository directly in it counts as a repository itself.
func chooseRepos(dirs, names []string) ([]string, error) {
	if len(dirs) == 0 {
		return nil, errors.New("name a repository, or a folder of them")
	}
	var repos []string
	for _, dir := range dirs {
		dir, err := filepath.Abs(dir)
		if err != nil {
			return nil, err
		}
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, err
		}
		var inner []string
		for _, entry := range entries {
			if path := filepath.Join(dir, entry.Name()); exists(filepath.Join(path, ".git")) {
				inner = append(inner, path)
			}
		}
		if len(inner) == 0 || exists(filepath.Join(dir, ".git")) {
			inner = []string{dir}
		}
		repos = append(repos, inner...)
	}
	if len(names) == 0 {
		return repos, nil
	}
	var chosen []string
	for _, name := range names {
		i := slices.IndexFunc(repos, func(repo string) bool { return filepath.Base(repo) == name })
		if i < 0 {
			return nil, fmt.Errorf("there is no repository %q in %s", name, strings.Join(dirs, ", "))
		}
		chosen = append(chosen, repos[i])
	}
	return chosen, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// run times every repository. One that fails does not stop the others.
func run(ctx context.Context, c config) error {
	var errs []error
	for _, repo := range c.repos {
		result, err := benchmark(ctx, c, repo)
		if ctx.Err() != nil {
			return errors.New("interrupted")
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", filepath.Base(repo), err))
			continue
		}
		fmt.Println(result.markdown())
	}
	return errors.Join(errs...)
}
