package charset

import "golang.org/x/sys/windows"

// CodePage returns the label of the encoding in which Excel saves text on this machine, or "" if that is UTF-8.
func CodePage() string { return OfCodePage(int(windows.GetACP())) }
