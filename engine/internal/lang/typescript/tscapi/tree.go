package tscapi

// This file reads the binary form in which the compiler sends a file's syntax. Its offsets count UTF-16 units.

import (
	"encoding/binary"
	"errors"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"

	"github.com/sourcegraph/go-lsp"
)

// A handle is how an answer names a node, as INDEX.KIND.#FILE_ID.PATH.
type handle string

func (h handle) parts() (index int, of kind, fileID, path string) {
	first, rest, _ := strings.Cut(string(h), ".")
	second, rest, _ := strings.Cut(rest, ".#")
	fileID, path, _ = strings.Cut(rest, ".")
	index, _ = strconv.Atoi(first)
	number, _ := strconv.Atoi(second)
	return index, kind(number), fileID, path
}

func (h handle) kind() kind {
	_, of, _, _ := h.parts()
	return of
}

// The version of the form, and the offsets in its header.
const (
	formVersion = 10

	versionAt       = 3
	stringOffsetsAt = 24
	stringsAt       = 28
	extendedDataAt  = 32
	nodesAt         = 40
	fileIDAt        = 44
	headerSize      = 64
)

// The fields of a node, each of four bytes.
const (
	kindField = iota
	posField
	endField
	nextField
	parentField
	dataField
	flagsField
	nodeSize = (flagsField + 1) * 4
)

// reparsedFlag marks a node that the compiler has made from a comment.
const reparsedFlag = 1 << 3

// A tree is the syntax of one file.
type tree struct {
	id         string
	fileName   string
	text       []uint16
	lineStarts []int
	nodes      []byte

	leaves func() []node // the names and strings, by their ends
}

var errUnknownForm = errors.New("sends syntax in a form that ripple does not know")

// decodeTree fails for any other form than the one that this package was written for, so that
// a later compiler is asked over LSP and not misread.
func decodeTree(data []byte) (*tree, error) {
	if len(data) < headerSize || data[versionAt] != formVersion {
		return nil, errUnknownForm
	}
	isCut := false
	number := func(at int) int {
		if at+4 > len(data) {
			isCut = true
			return 0
		}
		return int(binary.LittleEndian.Uint32(data[at:]))
	}
	fileString := func(field int) string { // the file's own data comes first, and starts with its text and name
		entry := number(stringOffsetsAt) + 4*number(number(extendedDataAt)+4*field)
		start, end := number(stringsAt)+number(entry), number(stringsAt)+number(entry+4)
		if start > end || end > len(data) {
			isCut = true
			return ""
		}
		return string(data[start:end])
	}
	t := &tree{
		id:         strconv.FormatUint(binary.LittleEndian.Uint64(data[fileIDAt:]), 10),
		text:       utf16.Encode([]rune(fileString(0))),
		fileName:   fileString(1),
		nodes:      slices.Clone(data[min(number(nodesAt), len(data)):]),
		lineStarts: []int{0},
	}
	if isCut || t.at(1).kind() != sourceFile {
		return nil, errUnknownForm
	}
	for i, unit := range t.text {
		if unit == '\n' {
			t.lineStarts = append(t.lineStarts, i+1)
		}
	}
	t.leaves = sync.OnceValue(t.findLeaves)
	return t, nil
}

func (t *tree) offset(position lsp.Position) int {
	if position.Line >= len(t.lineStarts) {
		return len(t.text)
	}
	return min(t.lineStarts[position.Line]+position.Character, len(t.text))
}

func (t *tree) position(offset int) lsp.Position {
	line := max(sort.SearchInts(t.lineStarts, offset+1)-1, 0)
	return lsp.Position{Line: line, Character: offset - t.lineStarts[line]}
}

func (t *tree) findLeaves() (leaves []node) {
	for index := range len(t.nodes) / nodeSize {
		n := t.at(index)
		isName := n.is(identifier, privateIdentifier, thisKeyword, superKeyword)
		if (isName || n.is(stringLiteral, plainTemplate, numericLiteral)) && n.field(flagsField)&reparsedFlag == 0 {
			leaves = append(leaves, n)
		}
	}
	slices.SortStableFunc(leaves, func(a, b node) int { return a.end() - b.end() })
	return leaves
}

// leafAt returns the name or the string at an offset.
func (t *tree) leafAt(offset int) node {
	leaves := t.leaves()
	i := sort.Search(len(leaves), func(i int) bool { return leaves[i].end() > offset })
	if i < len(leaves) && leaves[i].start() <= offset {
		return leaves[i]
	}
	return t.at(0)
}

// A node is one of a tree's. The one with index zero stands for none, and so do all its relatives.
type node struct {
	tree  *tree
	index int
}

func (t *tree) at(index int) node {
	if index < 0 || (index+1)*nodeSize > len(t.nodes) {
		index = 0
	}
	return node{t, index}
}

func (n node) field(field int) int {
	if n.index == 0 {
		return 0
	}
	return int(int32(binary.LittleEndian.Uint32(n.tree.nodes[n.index*nodeSize+4*field:])))
}

func (n node) exists() bool          { return n.index != 0 }
func (n node) kind() kind            { return kind(n.field(kindField)) }
func (n node) is(kinds ...kind) bool { return slices.Contains(kinds, n.kind()) }
func (n node) end() int              { return min(max(n.field(endField), 0), len(n.tree.text)) }
func (n node) next() node            { return n.tree.at(n.field(nextField)) }

// address returns how a request names the node.
func (n node) address() string { return strconv.Itoa(n.index) + ".#" + n.tree.id }

// isNamedBy reports whether a handle is the node's.
func (n node) isNamedBy(h handle) bool {
	index, _, fileID, _ := h.parts()
	return index == n.index && fileID == n.tree.id
}

// parent passes over the list that a node is in.
func (n node) parent() node {
	parent := n.tree.at(n.field(parentField))
	if parent.is(nodeList) {
		return parent.parent()
	}
	return parent
}

func (n node) firstChild() node {
	if first := n.tree.at(n.index + 1); n.exists() && first.field(parentField) == n.index {
		return first
	}
	return n.tree.at(0)
}

// child returns the child in one of the slots that a node of its kind has. A bit says which are filled.
func (n node) child(slot int) node {
	filled := n.field(dataField)
	if filled&(1<<slot) == 0 {
		return n.tree.at(0)
	}
	child := n.firstChild()
	for earlier := range slot {
		if filled&(1<<earlier) != 0 {
			child = child.next()
		}
	}
	return child
}

// start returns the offset of its first token, after any space and comments.
func (n node) start() int {
	text := n.tree.text[:n.end()]
	at := min(max(n.field(posField), 0), len(text))
	for at < len(text) {
		isComment := text[at] == '/' && at+1 < len(text)
		switch {
		case unicode.IsSpace(rune(text[at])) || text[at] == '\uFEFF':
			at++
		case isComment && text[at+1] == '/', at == 0 && len(text) > 1 && text[0] == '#' && text[1] == '!':
			for at < len(text) && text[at] != '\n' {
				at++
			}
		case isComment && text[at+1] == '*':
			for at += len("/**/"); at < len(text) && (text[at-2] != '*' || text[at-1] != '/'); {
				at++
			}
		default:
			return at
		}
	}
	return len(text)
}

// word returns the text of a name, or of a string without its quotes.
func (n node) word() string {
	if n.is(computedPropertyName) && n.firstChild().is(stringLiteral, plainTemplate, numericLiteral) {
		n = n.firstChild()
	}
	text := string(utf16.Decode(n.tree.text[n.start():n.end()]))
	if n.is(stringLiteral, plainTemplate) && len(text) >= 2 {
		return text[1 : len(text)-1]
	}
	return text
}

func (n node) span() lsp.Range {
	return lsp.Range{Start: n.tree.position(n.start()), End: n.tree.position(n.end())}
}
