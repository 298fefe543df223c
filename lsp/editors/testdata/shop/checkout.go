package shop

// Checkout returns what is left of a balance after an order.
func Checkout(balance int, items []Item) int {
	due := Total(items)
	return balance - due
}

func Receipt(items []Item) []any {
	return []any{"🧾 Zu zahlen:", Total(items)}
}
