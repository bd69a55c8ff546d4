package win32

import (
	"slices"

	"deskbot/internal/desktop/win32/sdk"
)

var (
	// handleFormats mean nothing without their owner. Windows makes bitmaps, palettes and old metafiles again from the rest.
	handleFormats = []uint32{
		sdk.CF_BITMAP, sdk.CF_PALETTE, sdk.CF_METAFILEPICT, sdk.CF_OWNERDISPLAY, sdk.CF_DSPBITMAP,
		sdk.CF_DSPMETAFILEPICT, sdk.CF_DSPENHMETAFILE,
	}
	pictureFormats = []uint32{sdk.CF_DIB, sdk.CF_DIBV5, sdk.CF_ENHMETAFILE, sdk.CF_TIFF}
	pictureNames   = []string{"PNG", "JFIF", "GIF", "image/svg+xml"}
	// objectNames link or embed a document. Asked for them, Word adds bookmarks to it, and Outlook shows an error.
	objectNames = []string{
		"DataObject", "Ole Private Data", "Link", "Link Source", "Link Source Descriptor", "ObjectLink", "OwnerLink", "Native",
		"Embed Source", "Embedded Object", "Object Descriptor",
	}
)

// formatsToKeep chooses what to save of the clipboard, text first. Office makes each format only when it is asked, and
// freezes over the picture of a large range, so a picture that such a program offers beside text is left out.
func formatsToKeep(offered []uint32, named func(string) uint32) []uint32 {
	among := func(format uint32, names []string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return named(name) == format })
	}
	hasText := slices.Contains(offered, sdk.CF_UNICODETEXT)
	onDemand := slices.Contains(offered, named("DataObject"))
	var kept []uint32
	for _, format := range offered {
		switch {
		case format == sdk.CF_UNICODETEXT:
			kept = slices.Insert(kept, 0, format)
		case slices.Contains(handleFormats, format), among(format, objectNames):
		case format >= sdk.CF_PRIVATEFIRST && format <= sdk.CF_GDIOBJLAST:
		case hasText && onDemand && (slices.Contains(pictureFormats, format) || among(format, pictureNames)):
		default:
			kept = append(kept, format)
		}
	}
	return kept
}
