package index

// A stored graph is one immutable file:
//
//	facts    each file's facts, encoded apart so that they can be read apart
//	tables   the graph's tables as they lie in memory, each after its length
//	footer   where the tables start, their checksum, and the format's mark
//
// It is a cache for one kind of machine. Another byte order and any damage
// fail the same checks, and the caller builds a new one.

import (
	"bufio"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"sync/atomic"
	"unsafe"

	"ripple/internal/codec"
)

// formatMark ends every stored graph. The layout needs no version, as only the build that wrote a graph reads it.
const formatMark = 0x72706c08

var errDamaged = errors.New("the stored index is damaged, or of another version")

type footer struct {
	tablesAt       uint64
	checksum, mark uint32
}

// A blob is the place of one file's facts.
type blob struct {
	offset           uint64
	length, checksum uint32
}

type store struct {
	file    *os.File // closed by its finalizer, as queries may outlive a graph's use
	blobs   []blob
	damaged atomic.Bool
}

func checksum(data []byte) uint32 { return crc32.ChecksumIEEE(data) }

// Save writes the graph, with a note that [Load] hands back.
func (g *Graph) Save(w io.Writer, note []byte) error {
	out := bufio.NewWriterSize(w, 1<<20)
	blobs := make([]blob, g.totals.Files)
	var offset uint64
	for i := range blobs {
		var buf []byte
		if g.store != nil && !g.rewritten[i] {
			buf = g.store.bytes(i)
		}
		if buf == nil {
			buf = codec.Encode(g.Facts(g.files[i].first), codeFile)
		}
		blobs[i] = blob{offset, uint32(len(buf)), checksum(buf)}
		offset += uint64(len(buf))
		_, _ = out.Write(buf) // Flush reports the first failure
	}
	if err := g.Err(); err != nil {
		return err
	}

	sum := crc32.NewIEEE()
	tables := io.MultiWriter(out, sum)
	for _, table := range [][]byte{
		note, bytesOf(blobs), []byte(g.strings), bytesOf(g.files), bytesOf(g.symbols),
		bytesOf(g.useStarts), bytesOf(g.uses), bytesOf(g.userStarts), bytesOf(g.users),
		bytesOf(g.wordCounts), bytesOf([]totals{g.totals}),
	} {
		_, _ = tables.Write(bytesOf([]uint64{uint64(len(table))}))
		_, _ = tables.Write(table)
		_, _ = tables.Write(make([]byte, padding(len(table))))
	}
	_, _ = out.Write(bytesOf([]footer{{offset, sum.Sum32(), formatMark}}))
	return out.Flush()
}

// Load opens a graph that [Graph.Save] wrote, and returns it with its note.
func Load(path string) (_ *Graph, note []byte, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	data, err := readTables(file)
	if err != nil {
		_ = file.Close()
		return nil, nil, err
	}
	g := &Graph{store: &store{file: file}}
	note = take[byte](&data)
	g.store.blobs = take[blob](&data)
	names := take[byte](&data)
	g.strings = unsafe.String(unsafe.SliceData(names), len(names))
	g.files = take[fileRow](&data)
	g.symbols = take[symbolRow](&data)
	g.useStarts = take[uint32](&data)
	g.uses = take[Edge](&data)
	g.userStarts = take[uint32](&data)
	g.users = take[Edge](&data)
	g.wordCounts = take[uint16](&data)
	g.totals = take[totals](&data)[0]
	g.facts = make([]atomic.Pointer[File], g.totals.Files)
	return g, note, nil
}

// Err reports whether any facts could not be read. If so, what was worked out
// from this graph must be thrown away.
func (g *Graph) Err() error {
	if g.store != nil && g.store.damaged.Load() {
		return errDamaged
	}
	return nil
}

func readTables(file *os.File) ([]byte, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	last := make([]footer, 1)
	end := info.Size() - int64(unsafe.Sizeof(last[0]))
	if _, err := file.ReadAt(bytesOf(last), end); err != nil {
		return nil, errDamaged
	}
	f := last[0]
	if f.mark != formatMark || f.tablesAt >= uint64(end) {
		return nil, errDamaged
	}
	data := bytesOf(make([]uint64, (uint64(end)-f.tablesAt)/8)) // aligned for every table
	if _, err := file.ReadAt(data, int64(f.tablesAt)); err != nil || len(data) == 0 || checksum(data) != f.checksum {
		return nil, errDamaged
	}
	return data, nil
}

// read returns the facts of the i'th file, or nil if they are damaged.
func (s *store) read(i int) *File {
	if data := s.bytes(i); data != nil {
		return codec.Decode(data, codeFile)
	}
	return nil
}

// bytes is like read, for their stored form.
func (s *store) bytes(i int) []byte {
	b := s.blobs[i]
	data := make([]byte, b.length)
	if _, err := s.file.ReadAt(data, int64(b.offset)); err != nil || checksum(data) != b.checksum {
		return nil
	}
	return data
}

func padding(length int) int { return -length & 7 }

// bytesOf returns the memory of a slice whose elements hold no pointers.
func bytesOf[T any](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(*new(T))))
}

// take cuts the next table from data, which has passed its checksum.
func take[T any](data *[]byte) []T {
	length := int(*(*uint64)(unsafe.Pointer(unsafe.SliceData(*data))))
	table := (*data)[8 : 8+length]
	*data = (*data)[8+length+padding(length):]
	if length == 0 {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&table[0])), length/int(unsafe.Sizeof(*new(T))))
}
