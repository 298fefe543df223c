package shop

// An Item is one line of an order.
type Item struct{ Price, Count int }

// Total returns the price of an order, with tax.
func Total(items []Item) int {
	net := 0
	for _, item := range items {
		net += item.Price * item.Count
	}
	return net + tax(net)
}

func tax(net int) int { return net / 5 }
