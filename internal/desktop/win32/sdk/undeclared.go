//nolint:revive // the names are Microsoft's
package sdk

// The commands of WM_IME_CONTROL that switch an input method, which the headers leave out.
const (
	IMC_GETCONVERSIONMODE = 1
	IMC_GETOPENSTATUS     = 5
	IMC_SETOPENSTATUS     = 6
)

// UIA_IsReadOnlyAttributeId is the attribute of a text range, which the headers leave out too.
const UIA_IsReadOnlyAttributeId = 40015
