package lens

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sourcegraph/go-lsp"

	"ripple/lsp/protocol"
)

func TestBrokenPlacesArePublishedAndWithdrawn(t *testing.T) {
	const cart = "package shop\n\ntype Cart struct{}\n\nfunc (Cart) LateFee() int { return 1 }\n"
	dir := repository(t, map[string]string{
		"cart.go":   cart,
		"bill.go":   "package shop\n\nfunc Bill() int { return Cart{}.LateFee() }\n",
		"bill.tmpl": "é {{.LateFee}}\n",
	})
	e := start(t, `{"textDocument": {"publishDiagnostics": {}}}`, dir)
	publishedAfter := func(file, text string) (params lsp.PublishDiagnosticsParams) {
		write(t, filepath.Join(dir, file), text)
		e.tell("textDocument/didSave", object{"textDocument": document(filepath.Join(dir, file))})
		check(t, json.Unmarshal(e.until("textDocument/publishDiagnostics").Params, &params))
		if params.URI != protocol.URI(filepath.Join(dir, "bill.tmpl")) { // Go's own server shows bill.go
			t.Fatalf("published %+v", params)
		}
		return params
	}
	got := publishedAfter("cart.go", strings.ReplaceAll(cart, "LateFee", "Fee")).Diagnostics
	if len(got) != 1 || spell(got[0].Range) != "0:5-12" || !strings.Contains(got[0].Message, "Cart.LateFee is gone") {
		t.Errorf("got %+v", got)
	}
	if got := publishedAfter("bill.tmpl", "é {{.Fee}}\n").Diagnostics; len(got) > 0 {
		t.Errorf("got %+v after the template was mended", got)
	}
}
