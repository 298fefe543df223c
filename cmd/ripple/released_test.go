package main

import (
	"encoding/json"
	"fmt"
	"go/types"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/tools/go/packages"
)

// promises are what has been released of one kind, as a set of facts that must stay true.
type promises map[string]bool

func (r promises) add(format string, args ...any) { r[fmt.Sprintf(format, args...)] = true }

// check compares the facts with a file of testdata/released. The flag -update adds
// lines to it, and nothing removes one.
func (r promises) check(t *testing.T, name string) {
	path := filepath.Join("..", "..", "testdata", "released", name)
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	lines := slices.Collect(strings.Lines(strings.ReplaceAll(string(data), "\r", "")))
	for _, line := range lines {
		fact := strings.TrimSuffix(line, "\n")
		if !r[fact] {
			t.Errorf("this was released, and no longer holds: %s", fact)
		}
		delete(r, fact)
	}
	for fact := range r {
		lines = append(lines, fact+"\n")
		if !*update {
			t.Errorf("this is new; if it is meant to stay for good, record it with -update: %s", fact)
		}
	}
	slices.Sort(lines)
	if *update {
		if err := os.WriteFile(path, []byte(strings.Join(lines, "")), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestReleasedCommands(t *testing.T) {
	r := promises{}
	var add func(*cobra.Command)
	add = func(command *cobra.Command) {
		r.add("%s", command.CommandPath())
		command.LocalFlags().VisitAll(func(f *pflag.Flag) {
			r.add("%s --%s %s, by default %q", command.CommandPath(), f.Name, f.Value.Type(), f.DefValue)
			if f.Shorthand != "" {
				r.add("%s -%s is --%s", command.CommandPath(), f.Shorthand, f.Name)
			}
		})
		for _, sub := range command.Commands() {
			add(sub)
		}
	}
	add(newRoot())
	r.check(t, "commands.txt")
}

// A schema is the part of a JSON schema that clients rely on.
type schema struct {
	Type       string
	Enum       []string
	Default    json.RawMessage
	Required   []string
	Items      *schema
	Properties map[string]*schema
}

func (r promises) addSchema(name string, s *schema) {
	if s == nil {
		return
	}
	r.add("%s %s", name, s.Type)
	for _, value := range s.Enum {
		r.add("%s may be %s", name, value)
	}
	if s.Default != nil {
		r.add("%s is by default %s", name, s.Default)
	}
	r.addSchema(name+"[]", s.Items)
	for field, inner := range s.Properties {
		r.addSchema(name+"."+field, inner)
	}
}

func TestReleasedTools(t *testing.T) {
	cmd := newProject(t, shop).command(t, binary, "mcp")
	cmd.Stdin = strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}
		{"jsonrpc":"2.0","method":"notifications/initialized"}
		{"jsonrpc":"2.0","id":2,"method":"tools/list"}
		{"jsonrpc":"2.0","id":3,"method":"prompts/list"}
		{"jsonrpc":"2.0","id":4,"method":"resources/templates/list"}`)
	output, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	var replies struct {
		Result struct {
			Tools []struct {
				Name                      string
				InputSchema, OutputSchema *schema
			}
			Prompts []struct {
				Name      string
				Arguments []struct {
					Name     string
					Required bool
				}
			}
			ResourceTemplates []struct{ URITemplate string }
		}
	}
	for line := range strings.Lines(string(output)) {
		if err := json.Unmarshal([]byte(line), &replies); err != nil {
			t.Fatal(err)
		}
	}

	r := promises{}
	lists := replies.Result
	for _, tool := range lists.Tools {
		r.add("tool %s requires %v", tool.Name, tool.InputSchema.Required)
		r.addSchema("tool "+tool.Name+" arguments", tool.InputSchema)
		r.addSchema("tool "+tool.Name+" result", tool.OutputSchema)
	}
	for _, prompt := range lists.Prompts {
		r.add("prompt %s", prompt.Name)
		for _, argument := range prompt.Arguments {
			r.add("prompt %s argument %s, required %v", prompt.Name, argument.Name, argument.Required)
		}
	}
	for _, resource := range lists.ResourceTemplates {
		r.add("resource %s", resource.URITemplate)
	}
	r.check(t, "mcp.txt")
}

// answers names the types that are written as JSON answers.
var answers = map[string]string{
	"impact":       "report.Impact",
	"path":         "flow.Path",
	"calls":        "flow.Tree",
	"unused":       "unused.Result",
	"map":          "overview.Map",
	"find":         "find.Result",
	"explain":      "selection.Explanation",
	"commits":      "gitview.Log",
	"changes":      "gitview.Changes",
	"search":       "gitview.Search",
	"document":     "document.Document",
	"semdiff item": "semdiff.Item",
}

func TestReleasedJSON(t *testing.T) {
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, "ripple/...")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatal("the packages do not load: ", err)
	}
	fields := promises{}
	for _, p := range loaded {
		for _, name := range p.Types.Scope().Names() {
			for answer, typeName := range answers {
				if typeName == p.Name+"."+name {
					fields.addJSON(answer, p.Types.Scope().Lookup(name).Type())
				}
			}
		}
	}
	fields.check(t, "json.txt")
}

func (r promises) addJSON(name string, t types.Type) {
	switch t := t.Underlying().(type) {
	case *types.Pointer:
		r.addJSON(name, t.Elem())
	case *types.Slice:
		r.addJSON(name+"[]", t.Elem())
	case *types.Map:
		r.addJSON(name+"{}", t.Elem())
	case *types.Struct:
		for i := range t.NumFields() {
			if field, _, _ := strings.Cut(reflect.StructTag(t.Tag(i)).Get("json"), ","); strings.HasSuffix(name, "."+field+"[]") {
				continue // a tree, whose branches are all alike
			} else if field != "" && field != "-" {
				r.addJSON(name+"."+field, t.Field(i).Type())
			} else if t.Field(i).Embedded() {
				r.addJSON(name, t.Field(i).Type())
			}
		}
	default:
		r.add("%s %s", name, types.TypeString(t, (*types.Package).Name))
	}
}
