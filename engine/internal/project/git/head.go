package git

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// HeadMark returns a text that changes whenever the HEAD of a working tree comes to
// mean another commit. It starts no process, and means nothing by itself.
func HeadMark(top string) string {
	dir, ok := gitDir(top)
	if !ok {
		return ""
	}
	common := sharedWith(dir)
	head, _ := readPath("", filepath.Join(dir, "HEAD"), "")
	mark := []byte(head)
	if ref, ok := strings.CutPrefix(head, "ref: "); ok && filepath.IsLocal(ref) {
		commit, _ := readPath("", filepath.Join(common, ref), "")
		mark = fmt.Append(mark, " ", commit)
	}
	tables := []string{
		filepath.Join(common, "packed-refs"), filepath.Join(common, "reftable"), filepath.Join(dir, "reftable"),
	}
	for _, table := range tables {
		if info, err := os.Stat(table); err == nil {
			mark = fmt.Append(mark, " ", info.Size(), info.ModTime().UnixNano())
		}
	}
	return string(mark)
}
