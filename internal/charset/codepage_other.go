//go:build !windows

package charset

import (
	"cmp"
	"os"
	"slices"
	"strings"
)

// languages lists, for each code page, the locales for which Windows uses it.
var languages = map[int]string{
	874: "th", 932: "ja", 936: "zh", 949: "ko", 950: "zh_TW zh_HK zh_MO",
	1250: "cs hr hu pl ro sk sl sq", 1251: "be bg kk mk ru sr uk", 1252: "af ca da de en es eu fi fr ga gl id is it ms nb nl nn no pt sv",
	1253: "el", 1254: "tr", 1255: "he", 1256: "ar fa ur", 1257: "et lt lv", 1258: "vi",
}

// CodePage returns the label of the encoding in which Excel saves text in the locale's language, or "" if there is none.
func CodePage() string {
	locale, _, _ := strings.Cut(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_CTYPE"), os.Getenv("LANG")), ".")
	language, _, _ := strings.Cut(locale, "_")
	for _, name := range []string{locale, language} {
		for number, names := range languages {
			if slices.Contains(strings.Fields(names), name) {
				return OfCodePage(number)
			}
		}
	}
	return ""
}
