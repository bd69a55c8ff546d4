package scene

import (
	"testing"

	"deskbot/internal/desktop"
)

func TestSurelyNamed(t *testing.T) {
	for _, c := range []struct {
		name, title string
		want        bool
	}{
		{"入库单", "入库单", true},
		{"入库单", "红字入库单(退货)", false},
		{"入库单", "入库单查询", false},
		{"入库单", "入库单 - 测试账套", false},
		{"入库单", "入库单（退货）", false},
		{"入库单", "*入库单", true},
		{"入库单", "入库单 (3)", true},
		{"进销存", "进销存 - [入库单]", true},
		{"Invoice", "Credit Invoice", false},
		{"Invoice", "Invoices", false},
		{"Invoice", "Invoice [TEST]", false},
		{"Invoice 1", "Invoice 12", false},
		{"Invoice", "Invoice - Chromium", true},
		{"Invoice", "Invoice - Test - Chromium", false},
		{"Customer", "Customer form", true},
		{"Shop", "Add user | Shop admin - Chromium", true},
		{"Shop", "New order – Shop - Chromium", true},
		{"chromium", "Anything", true},
	} {
		if got := SurelyNamed(desktop.Window{Title: c.title, App: "chromium"}, c.name); got != c.want {
			t.Errorf("%q for the title %q: got %t", c.name, c.title, got)
		}
	}
}
