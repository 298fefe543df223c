package tree

/*
#include <stdbool.h>
#include <stdint.h>

// These are the parts of tree-sitter's C API that its Go binding offers only a node at a time.
typedef struct { uint32_t context[4]; const void *id, *tree; } TSNode;
typedef struct { const void *tree, *id; uint32_t context[3]; } TSTreeCursor;
TSTreeCursor ts_tree_cursor_new(TSNode);
void ts_tree_cursor_delete(TSTreeCursor *);
TSNode ts_tree_cursor_current_node(const TSTreeCursor *);
uint16_t ts_tree_cursor_current_field_id(const TSTreeCursor *);
bool ts_tree_cursor_goto_first_child(TSTreeCursor *);
bool ts_tree_cursor_goto_next_sibling(TSTreeCursor *);
bool ts_tree_cursor_goto_parent(TSTreeCursor *);
uint32_t ts_node_start_byte(TSNode);
uint32_t ts_node_end_byte(TSNode);
uint16_t ts_node_symbol(TSNode);
void ts_set_allocator(void *, void *, void *, void *);

typedef struct { uint32_t start, end; int32_t parent, after; uint16_t kind, field; } Row;

// copy_rows fills in a row for each node, up to a limit, and returns how many it filled.
static int32_t copy_rows(const TSNode *root, Row *rows, int32_t limit, uint16_t error_kind) {
	TSTreeCursor cursor = ts_tree_cursor_new(*root);
	int32_t count = 0, parent = -1;
	do {
		TSNode node = ts_tree_cursor_current_node(&cursor);
		uint16_t kind = ts_node_symbol(node);
		rows[count] = (Row){
			ts_node_start_byte(node), ts_node_end_byte(node), parent, count + 1,
			kind < error_kind ? kind : error_kind, ts_tree_cursor_current_field_id(&cursor),
		};
		count++;
		if (count < limit && ts_tree_cursor_goto_first_child(&cursor)) {
			parent = count - 1;
			continue;
		}
		while (parent >= 0 && !(count < limit && ts_tree_cursor_goto_next_sibling(&cursor))) {
			ts_tree_cursor_goto_parent(&cursor);
			rows[parent].after = count;
			parent = rows[parent].parent;
		}
	} while (parent >= 0);
	ts_tree_cursor_delete(&cursor);
	return count;
}
*/
import "C"

import (
	"sync"
	"unsafe"

	sitter "github.com/tree-sitter/go-tree-sitter"
)

// useMalloc undoes the binding's allocator, which calls back into Go for every node.
var useMalloc = sync.OnceFunc(func() { C.ts_set_allocator(nil, nil, nil, nil) })

func loadNames(grammar unsafe.Pointer) *names {
	language := sitter.NewLanguage(grammar)
	n := new(names)
	for id := range uint16(language.NodeKindCount()) {
		n.kinds = append(n.kinds, language.NodeKindForId(id))
		n.named = append(n.named, language.NodeKindIsNamed(id))
	}
	n.kinds = append(n.kinds, Error)
	n.named = append(n.named, true)
	for id := range uint16(language.FieldCount()) + 1 {
		n.fields = append(n.fields, language.FieldNameForId(id))
	}
	return n
}

func parse(grammar unsafe.Pointer, names *names, text string) []row {
	const chunk = 16 << 10 // the binding copies all that each read returns
	useMalloc()
	parser := sitter.NewParser()
	defer parser.Close()
	if err := parser.SetLanguage(sitter.NewLanguage(grammar)); err != nil {
		panic(err) // go.mod pins both
	}
	data := []byte(text)
	parsed := parser.ParseWithOptions(func(offset int, _ sitter.Point) []byte {
		return data[min(offset, len(data)):min(offset+chunk, len(data))]
	}, nil, nil)
	defer parsed.Close()

	root := parsed.RootNode()
	rows := make([]row, root.DescendantCount())
	into, lastKind := (*C.Row)(unsafe.Pointer(&rows[0])), C.uint16_t(len(names.kinds)-1)
	count := C.copy_rows((*C.TSNode)(unsafe.Pointer(root)), into, C.int32_t(len(rows)), lastKind)
	return rows[:count]
}
