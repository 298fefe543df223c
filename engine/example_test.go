package engine_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"testing/fstest"

	"ripple/engine"
)

// This example asks what a change to a function can break.
func Example() {
	dir, err := os.MkdirTemp("", "example-")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(dir)
	project := filepath.Join(dir, "shop")
	err = os.CopyFS(project, fstest.MapFS{
		"go.mod":      {Data: []byte("module shop\n\ngo 1.22\n")},
		"total.go":    {Data: []byte("package shop\n\nfunc Total(net int) int { return net * 120 / 100 }\n")},
		"checkout.go": {Data: []byte("package shop\n\nfunc Checkout() int { return Total(5) }\n")},
	})
	if err != nil {
		log.Panic(err)
	}
	// Keep the index of this short-lived project out of the user's cache.
	defer os.Setenv("RIPPLE_HOME", os.Getenv("RIPPLE_HOME"))
	if err := os.Setenv("RIPPLE_HOME", filepath.Join(dir, "home")); err != nil {
		log.Panic(err)
	}

	e, err := engine.New(engine.Options{Dir: project})
	if err != nil {
		log.Panic(err)
	}
	defer e.Close()
	answer, err := e.Impact(context.Background(), engine.ImpactOptions{Symbols: []string{"Total"}, Format: engine.FormatJSON})
	if err != nil {
		log.Panic(err)
	}

	var impact struct {
		Impacted []struct {
			ID, Role string
			Sites    []string
		}
	}
	if err := json.Unmarshal([]byte(answer.Text), &impact); err != nil {
		log.Panic(err)
	}
	for _, symbol := range impact.Impacted {
		fmt.Println(symbol.Role, symbol.ID, symbol.Sites)
	}
	// Output: caller ./checkout.go:Checkout [checkout.go:3:30]
}
