// Package settings reads the user's settings file and a project's .ripple.toml,
// and records which projects the user trusts.
//
// A project's file comes from the repository and so from anyone: it can narrow
// what is indexed, but it can never grant trust or name a command.
package settings

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"ripple/engine/internal/lang/defined"
)

// version is the newest form of both files. A file that states none has form 1.
const version = 1

// decode reads the TOML text of the named file into the struct that into points
// to, and refuses keys that the struct lacks.
func decode(file, text string, into any) error {
	// The version comes first, since a newer file may well have unknown keys.
	var head struct {
		Version *int `toml:"version"`
	}
	if err := toml.Unmarshal([]byte(text), &head); err != nil {
		return locate(file, text, err, into)
	}
	if v := head.Version; v != nil && (*v < 1 || *v > version) {
		return fmt.Errorf("%s has version %d, but this ripple reads version %d: upgrade ripple or correct the file", file, *v, version)
	}
	if err := toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(into); err != nil {
		return locate(file, text, err, into)
	}
	return nil
}

// locate rewrites an error of the decoder to name the file, the line and the
// keys that the struct has.
func locate(file, text string, err error, into any) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok && len(unknown.Errors) > 0 {
		first := &unknown.Errors[0]
		line, _ := first.Position()
		key := strings.Join(first.Key(), ".")
		return fmt.Errorf("%s:%d: unknown key %q; the keys are %s", file, line, key, keys(into, first.Key()))
	}
	bad, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return fmt.Errorf("%s: %w", file, err)
	}
	line, column := bad.Position()
	message := strings.TrimPrefix(bad.Error(), "toml: ")
	switch r := oddCharacter(text, line, column); {
	case strings.HasPrefix(message, "cannot ") && strings.Contains(message, " into "): // It goes on to name Go types.
		message = "this value has the wrong type; the keys are " + keys(into, bad.Key())
	case r == '\u00a0':
		message = "TOML does not allow the no-break space U+00A0 here: type a plain space"
	case r >= utf8.RuneSelf: // The decoder names only its first byte.
		message = fmt.Sprintf("TOML does not allow the character %#U here: use plain spaces and quotes", r)
	}
	return fmt.Errorf("%s:%d: %s", file, line, message)
}

// oddCharacter returns a line's first unusual space, or else the character at a column.
func oddCharacter(text string, line, column int) rune {
	lines := strings.Split(text, "\n")
	text = lines[min(line, len(lines))-1]
	at := strings.IndexFunc(text, func(r rune) bool { return r >= utf8.RuneSelf && unicode.IsSpace(r) })
	if at < 0 {
		at = min(column-1, len(text)-1)
	}
	r, _ := utf8.DecodeRuneInString(text[max(at, 0):])
	if r == utf8.RuneError {
		return 0
	}
	return r
}

// keys lists the keys of the struct that into points to, each with its type. For a key
// in the definition of a language, it lists those of that.
func keys(into any, near toml.Key) string {
	kinds := map[reflect.Kind]string{
		reflect.Int: "a number", reflect.Bool: "true or false", reflect.String: "a string", reflect.Slice: "a list of strings", reflect.Map: "a table",
	}
	if len(near) > 2 && near[0] == "languages" {
		into = new(defined.Definition)
	}
	var list []string
	for field := range reflect.TypeOf(into).Elem().Fields() {
		list = append(list, fmt.Sprintf("%s (%s)", field.Tag.Get("toml"), kinds[field.Type.Kind()]))
	}
	return strings.Join(list, ", ")
}

// lineOf returns the number of the first line that holds word outside a comment
// line, or else 1.
func lineOf(text, word string) int {
	for i, line := range strings.Split(text, "\n") {
		if strings.Contains(line, word) && !strings.HasPrefix(strings.TrimSpace(line), "#") {
			return i + 1
		}
	}
	return 1
}
