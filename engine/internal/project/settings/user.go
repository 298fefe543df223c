package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"ripple/engine/internal/base/home"
	"ripple/engine/internal/base/source"
	"ripple/engine/internal/base/stamp"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/defined"
)

// User holds the user's own settings. The zero value is the defaults.
type User struct {
	Languages []lang.Language // that the user defines

	servers map[string]string
}

// LoadUser reads settings.toml in the user's configuration folder. A missing
// file means the defaults. They are checked against the built-in languages of a set.
func LoadUser(languages *lang.Set) (User, error) {
	dir, err := home.Config()
	if err != nil {
		return User{}, err
	}
	name := filepath.Join(dir, "settings.toml")
	began := time.Now()
	now := stamp.Of(name)
	if last := lastUser.Load(); last != nil && last.stamp == now {
		return last.User, nil
	}
	user, err := readUser(name, languages.BuiltIn())
	if err == nil && now != (stamp.Stamp{}) && now.StableAt(began) {
		lastUser.Store(&stampedUser{user, now})
	}
	return user, err
}

// lastUser spares each query the reading of a file that has not changed.
var lastUser atomic.Pointer[stampedUser]

type stampedUser struct {
	User
	stamp stamp.Stamp
}

func readUser(name string, builtIn []lang.Language) (User, error) {
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() { // To read a named pipe would wait for ever.
		return User{}, fmt.Errorf("cannot read %s: it is not a regular file", name)
	}
	data, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return User{}, nil
	}
	if err != nil {
		return User{}, fmt.Errorf("reading the settings: %w", err)
	}
	var file struct {
		Version   int                           `toml:"version"`
		Servers   map[string]string             `toml:"servers"`
		Languages map[string]defined.Definition `toml:"languages"`
	}
	decoded, err := source.Decode(data, "")
	if err != nil {
		return User{}, fmt.Errorf("cannot read %s: %w", name, err)
	}
	text := decoded.Content
	if err := decode(name, text, &file); err != nil {
		return User{}, err
	}
	var languages []string
	for _, l := range builtIn {
		languages = append(languages, l.Info().Name)
	}
	for _, key := range slices.Sorted(maps.Keys(file.Servers)) {
		if !slices.Contains(languages, key) {
			return User{}, fmt.Errorf("%s:%d: unknown key %q; the languages are %s",
				name, lineOf(text, key), "servers."+key, strings.Join(languages, ", "))
		}
	}
	user := User{servers: file.Servers}
	for _, key := range slices.Sorted(maps.Keys(file.Languages)) {
		l, err := defined.New(key, file.Languages[key], slices.Concat(builtIn, user.Languages))
		if err != nil {
			return User{}, fmt.Errorf("%s:%d: languages.%s: %w", name, lineOf(text, "languages."+key), key, err)
		}
		user.Languages = append(user.Languages, l)
	}
	return user, nil
}

// Server returns the name of the server that the user chose for a language, such
// as "gopls" for "go", or "" if the choice is left to ripple.
func (u User) Server(language string) string { return u.servers[language] }
