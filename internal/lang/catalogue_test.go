package lang

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// eachEntry calls check for the entries of every file of the catalogue.
func eachEntry(t *testing.T, check func(file string, e entry)) {
	t.Helper()
	names, _ := fs.Glob(files, "zh/*.po")
	for _, name := range names {
		entries := readEntries(name)
		if source, _ := files.ReadFile(name); strings.Count(string(source), "msgid ") != len(entries)+1 {
			t.Errorf("%s has an entry that is empty or badly quoted, or lacks its header", name)
		}
		for _, e := range entries {
			check(name, e)
		}
	}
}

func TestCatalogueFitsTheSource(t *testing.T) {
	source := readSource(t)
	missing := map[string]string{}
	for _, format := range slices.Sorted(maps.Keys(source.messages)) {
		if catalogue()[format] == "" {
			missing[source.messages[format]] += fmt.Sprintf("\nmsgid %q\nmsgstr \"\"\n", format)
		}
	}
	for name, entries := range missing {
		t.Errorf("translate these in internal/lang/zh/%s.po:\n%s", name, entries)
	}
	eachEntry(t, func(file string, e entry) {
		if !source.texts[e.english] && file != "zh/phrases.po" {
			t.Errorf("%s: %q is no longer in the source; remove or reword the entry", file, e.english)
		}
		if other := catalogue()[e.english]; other != e.chinese {
			t.Errorf("%s: %q is %q here and %q elsewhere", file, e.english, e.chinese, other)
		}
	})
}

func TestTranslationsKeepTheVerbs(t *testing.T) {
	verbs := func(format string) map[verb]bool {
		all := map[verb]bool{}
		for _, v := range parseTemplate(format).verbs {
			all[v] = true
		}
		return all
	}
	eachEntry(t, func(file string, e entry) {
		quoted := strings.ReplaceAll(e.chinese, "“%s”", "%q") // Chinese has its own quotation marks
		if want := verbs(e.english); !maps.Equal(want, verbs(e.chinese)) && !maps.Equal(want, verbs(quoted)) {
			t.Errorf("%s: %q and %q differ in their verbs; to change the order, write %%[2]s", file, e.english, e.chinese)
		}
	})
}

func TestTranslationsFollowTheGlossary(t *testing.T) {
	glossary, err := os.ReadFile("zh/glossary.txt")
	if err != nil {
		t.Fatal(err)
	}
	readme, err := os.ReadFile("../../README.zh.md")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(glossary)) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		columns := strings.Split(line+"|", "|")
		term := regexp.MustCompile(`(?i)\b(` + strings.ReplaceAll(strings.TrimSpace(columns[0]), ", ", "|") + `)\b`)
		chinese, avoided := strings.TrimSpace(columns[1]), strings.Fields(columns[2])
		checkAvoided := func(file, text string) {
			for _, word := range avoided {
				if strings.Contains(text, word) {
					t.Errorf("%s has %s; write %s", file, word, chinese)
				}
			}
		}
		checkAvoided("README.zh.md", string(readme))
		eachEntry(t, func(file string, e entry) {
			checkAvoided(file, e.chinese)
			word := term.FindString(strings.ReplaceAll(e.english, "in a row", ""))
			isCode := strings.Contains(e.chinese, word) // a command, flag or key, which is not translated
			if !isCode && !strings.Contains(e.chinese, chinese) {
				t.Errorf("%s: %q has %q, so %q needs %s", file, e.english, word, e.chinese, chinese)
			}
		})
	}
}
