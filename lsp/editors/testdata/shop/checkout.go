package shop

// Checkout returns the balance after an order.
func Checkout(balance int, items []Item) int {
	due := Total(items)
	return balance - due
}

func Receipt(items []Item) []any {
	return []any{"😀 You pay:", Total(items)}
}
