package cache

import (
	"math/rand/v2"
	"os"

	"github.com/cespare/xxhash/v2"
)

// Version decides whether a cache is kept: only the build of ripple that wrote one reads it.
// It is read at the start, since an upgrade may replace the file of a server that is running.
var Version = buildHash()

// buildHash hashes the start of the running program, which holds Go's build ID.
// A program that cannot read itself gets a value that matches no cache.
func buildHash() uint64 {
	program, err := os.Executable()
	if err != nil {
		return rand.Uint64()
	}
	file, err := os.Open(program)
	if err != nil {
		return rand.Uint64()
	}
	defer file.Close()
	head := make([]byte, 32<<10)
	if _, err := file.ReadAt(head, 0); err != nil {
		return rand.Uint64()
	}
	return xxhash.Sum64(head)
}
