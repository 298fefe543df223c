package workspace

// The state is stored so that the next process need not read what has not changed.
// A hash of it follows it in the file.

import (
	"encoding/binary"
	"os"
	"path/filepath"

	"github.com/cespare/xxhash/v2"

	"ripple/engine/internal/base/cache"
	"ripple/engine/internal/base/home"
	"ripple/internal/codec"
)

func (w *Workspace) stateFile() string { return filepath.Join(w.cacheDir, "files") }

func stateSum(data []byte, key uint64) uint64 { return xxhash.Sum64(data) ^ cache.Version ^ key }

// saveState stores the state. A failure costs the next process only time.
func saveState(file string, key uint64, s state) {
	data := codec.Encode(&s, codeState)
	_ = home.WriteCache(file, binary.LittleEndian.AppendUint64(data, stateSum(data, key)))
}

// loadState returns the stored state, or an empty one if that is missing or damaged.
func loadState(file string, key uint64) state {
	data, err := os.ReadFile(file)
	end := len(data) - 8
	if err != nil || end < 0 || binary.LittleEndian.Uint64(data[end:]) != stateSum(data[:end], key) {
		return state{}
	}
	if s := codec.Decode(data[:end], codeState); s != nil {
		return *s
	}
	return state{}
}

func codeState(c *codec.Codec, s *state) {
	codec.String(c, &s.encoding)
	codec.List(c, &s.entries, codeEntry)
	codec.List(c, &s.omissions, codeOmission)
	codec.List(c, &s.folders, codeMark)
	codec.List(c, &s.rules, codeMark)
}

func codeEntry(c *codec.Codec, e *Entry) {
	codec.String(c, &e.Path)
	codec.Number(c, &e.Role)
	codec.Number(c, &e.Hash)
	codec.String(c, &e.Problem)
	codec.Bool(c, &e.Recoded)
	codec.Bool(c, &e.Malformed)
	codec.String(c, (*string)(&e.Words))
	codec.Bool(c, &e.TooLarge)
	codec.Bool(c, &e.searched)
	codec.Bool(c, &e.byShebang)
	codec.Number(c, &e.stamp)
}

func codeOmission(c *codec.Codec, o *Omission) {
	codec.String(c, &o.Path)
	codec.String(c, &o.Reason)
	codec.Bool(c, &o.Gap)
	codec.Bool(c, &o.IsFile)
}

func codeMark(c *codec.Codec, m *mark) {
	codec.String(c, &m.path)
	codec.Number(c, &m.stamp)
}
