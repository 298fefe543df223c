package mcpserver

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// schemaOf returns the schema of a struct of arguments, whose fields are strings,
// numbers, booleans and lists of strings. Their tags are:
//
//	json        the name; the argument is required unless it has omitempty
//	jsonschema  the description
//	enum        the values of a string, parted by commas
//	default     the value that the engine takes for zero, as JSON
//
// The schema always has properties and never a union type, since some hosts
// refuse it otherwise.
func schemaOf[A any]() *jsonschema.Schema {
	schema, err := jsonschema.For[A](nil)
	if err != nil {
		panic(err)
	}
	if schema.Properties == nil {
		schema.Properties = map[string]*jsonschema.Schema{}
	}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[A]()) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		property := schema.Properties[name]
		if property == nil {
			continue
		}
		if n := len(property.Types); n > 0 { // a list or a pointer, which may be null
			property.Type, property.Types = property.Types[n-1], nil
		}
		if values, ok := field.Tag.Lookup("enum"); ok {
			for value := range strings.SplitSeq(values, ",") {
				property.Enum = append(property.Enum, value)
			}
		}
		if value, ok := field.Tag.Lookup("default"); ok {
			property.Default = json.RawMessage(value)
		}
	}
	return schema
}

// decodeArguments checks the names and types of a call's arguments, and leaves
// their values to the engine. Null counts as absent, as some models write it.
func decodeArguments(raw json.RawMessage, schema *jsonschema.Schema, into any) error {
	if len(raw) == 0 {
		raw = json.RawMessage("{}")
	}
	var given map[string]json.RawMessage
	if err := json.Unmarshal(raw, &given); err != nil {
		return errors.New("the arguments must be a JSON object")
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if schema.Properties[name] == nil {
			return fmt.Errorf("unknown argument %q; this tool takes %s", name, strings.Join(schema.PropertyOrder, ", "))
		}
	}
	for _, name := range schema.Required {
		if value := given[name]; value == nil || string(value) == "null" {
			return fmt.Errorf("the argument %q is required", name)
		}
	}
	err := json.Unmarshal(raw, into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		name := wrong.Field[strings.LastIndexByte(wrong.Field, '.')+1:]
		if property := schema.Properties[name]; property != nil {
			return fmt.Errorf("the argument %q must be %s", name, typeName(property))
		}
	}
	return err
}

func typeName(property *jsonschema.Schema) string {
	switch property.Type {
	case "array":
		return "a list of strings"
	case "integer":
		return "a whole number"
	case "boolean":
		return "true or false"
	default:
		return "a " + property.Type
	}
}
