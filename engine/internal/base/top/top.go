// Package top keeps the best few of many items, in time that is linear in their number.
package top

import "slices"

// A List holds the n first, by some order, of the items that were added to it.
type List[T any] struct {
	n     int
	order func(a, b T) int
	items []T
	cut   bool // items[n-1] is the last of the n first as of the latest sort
}

// New returns an empty list, with room for twice n.
func New[T any](n int, order func(a, b T) int) *List[T] {
	return &List[T]{n: n, order: order, items: make([]T, 0, 2*n)}
}

// Add offers an item. The list is sorted and cut whenever twice n have gathered.
func (l *List[T]) Add(item T) {
	if l.n == 0 || l.cut && l.order(item, l.items[l.n-1]) > 0 {
		return
	}
	l.items = append(l.items, item)
	if len(l.items) == 2*l.n {
		l.items = l.Sorted()
		l.cut = true
	}
}

// Sorted returns up to n items, in order.
func (l *List[T]) Sorted() []T {
	slices.SortFunc(l.items, l.order)
	return l.items[:min(l.n, len(l.items))]
}
