package index

// The stored form of one file's facts: a table of its distinct strings, then
// unsigned varints in the order of the fields, with a length before each list.

import "encoding/binary"

// A coder visits each stored field of a file, to write it or to read it. One
// function describes the layout for both directions, so they cannot drift apart.
type coder interface {
	int(*int)
	hash(*uint64)
	string(*string)
	length(have int) int
}

func codeFile(c coder, f *File) {
	c.string(&f.Path)
	c.string(&f.Language)
	c.hash(&f.Hash)
	codeList(c, &f.Symbols, codeSymbol)
	codeList(c, &f.Uses, codeUse)
	codeList(c, &f.Shapes, codeShape)
	codeList(c, &f.Gaps, coder.string)
	codeBool(c, &f.Pending)
	memo := string(f.Memo)
	if c.string(&memo); memo != string(f.Memo) {
		f.Memo = []byte(memo)
	}
}

func codeSymbol(c coder, s *Symbol) {
	c.string(&s.Name)
	codeSmall(c, &s.Kind)
	codeSmall(c, &s.Flags)
	codeList(c, &s.Decls, func(c coder, d *Decl) {
		for _, field := range [...]*int{&d.Start, &d.Name, &d.Body, &d.End, &d.StartLine, &d.NameLine, &d.EndLine} {
			c.int(field)
		}
	})
	codeList(c, &s.Slots, coder.string)
	c.string(&s.Signature)
	c.hash(&s.SignatureHash)
	c.hash(&s.CodeHash)
	c.int(&s.Size)
	codeList(c, &s.Terms, codeSmall)
}

func codeUse(c coder, u *Use) {
	c.int(&u.From)
	codeRef(c, &u.To)
	codeSmall(c, &u.Kind)
	c.int(&u.Line)
	c.int(&u.Col)
}

func codeShape(c coder, s *Shape) {
	codeRef(c, &s.Type)
	codeBool(c, &s.Interface)
	codeList(c, &s.Methods, func(c coder, m *Method) {
		c.string(&m.Name)
		c.hash(&m.Signature)
		codeRef(c, &m.Decl)
	})
}

func codeRef(c coder, r *Ref) {
	c.string(&r.Path)
	c.string(&r.Name)
}

// The helpers below store only what differs, so that encoding never writes to
// facts that other goroutines are reading.

func codeList[T any](c coder, list *[]T, code func(coder, *T)) {
	if n := c.length(len(*list)); n != len(*list) {
		*list = make([]T, n)
	}
	for i := range *list {
		code(c, &(*list)[i])
	}
}

func codeSmall[T ~uint8 | ~uint16 | ~uint32](c coder, v *T) {
	switch c := c.(type) {
	case *encoder:
		c.put(uint64(*v))
	case *decoder:
		*v = T(c.next())
	}
}

func codeBool(c coder, b *bool) {
	n := 0
	if *b {
		n = 1
	}
	if c.int(&n); *b != (n != 0) {
		*b = n != 0
	}
}

type encoder struct {
	table, body []byte
	numbers     map[string]uint64
}

// encode appends a file's stored form to a buffer.
func (e *encoder) encode(buf []byte, f *File) []byte {
	e.table, e.body, e.numbers = e.table[:0], e.body[:0], make(map[string]uint64, 2*len(f.Symbols))
	codeFile(e, f)
	buf = binary.AppendUvarint(buf, uint64(len(e.numbers)))
	return append(append(buf, e.table...), e.body...)
}

func (e *encoder) put(v uint64)        { e.body = binary.AppendUvarint(e.body, v) }
func (e *encoder) int(v *int)          { e.put(uint64(*v)) }
func (e *encoder) hash(v *uint64)      { e.put(*v) }
func (e *encoder) length(have int) int { e.put(uint64(have)); return have }

func (e *encoder) string(s *string) {
	n, ok := e.numbers[*s]
	if !ok {
		n = uint64(len(e.numbers))
		e.numbers[*s] = n
		e.table = append(binary.AppendUvarint(e.table, uint64(len(*s))), *s...)
	}
	e.put(n)
}

// A decoder yields zeros once it has failed.
type decoder struct {
	data   []byte
	table  []string
	failed bool
}

// decode returns the facts in a stored form, or nil if it is malformed.
func decode(data []byte) *File {
	d := &decoder{data: data}
	d.table = make([]string, d.length(0))
	for i := range d.table {
		n := d.length(0)
		d.table[i], d.data = string(d.data[:n]), d.data[n:]
	}
	f := new(File)
	if codeFile(d, f); d.failed || len(d.data) > 0 {
		return nil
	}
	return f
}

func (d *decoder) fail() { d.data, d.failed = nil, true }

func (d *decoder) next() uint64 {
	v, n := binary.Uvarint(d.data)
	if n <= 0 {
		d.fail()
		return 0
	}
	d.data = d.data[n:]
	return v
}

func (d *decoder) int(v *int)     { *v = int(d.next()) }
func (d *decoder) hash(v *uint64) { *v = d.next() }

// length reads a count of things that take at least a byte each.
func (d *decoder) length(int) int {
	n := d.next()
	if n > uint64(len(d.data)) {
		d.fail()
		return 0
	}
	return int(n)
}

func (d *decoder) string(s *string) {
	if n := d.next(); n < uint64(len(d.table)) {
		*s = d.table[n]
	} else {
		d.fail()
	}
}
