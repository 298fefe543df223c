package shop

import "testing"

func TestCheckout(t *testing.T) {
	if Checkout(20, []Item{{Price: 5, Count: 2}}) != 8 {
		t.Fail()
	}
}
