package outline

import (
	"bytes"
	"image"
	"image/draw"
	"image/png"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// summary writes a control as its kind, with a letter for each fact: T for text, W wrapped, M multi-line, S secret,
// + on, - faint. A grid is its rows, with H for a heading, c for a cell with text and _ for one without.
func summary(c Control) string {
	var s strings.Builder
	if c.Kind == Grid {
		for _, row := range c.Parts {
			s.WriteString("|")
			for _, cell := range row.Parts {
				switch {
				case cell.Text.Empty():
					s.WriteString("_")
				case cell.Kind == Header:
					s.WriteString("H")
				default:
					s.WriteString("c")
				}
			}
		}
		return s.String()
	}
	s.WriteString(string(c.Kind))
	for i, fact := range []bool{!c.Text.Empty(), c.Wrapped, c.Multiline, c.Secret, c.On, c.Faint} {
		if fact {
			s.WriteByte("TWMS+-"[i])
		}
	}
	return s.String()
}

func open(t testing.TB, name string) (picture *image.RGBA, scale float64) {
	t.Helper()
	file, err := os.Open("testdata/" + name + ".png")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	decoded, err := png.Decode(file)
	if err != nil {
		t.Fatal(err)
	}
	// As on a monitor left of the primary.
	picture = image.NewRGBA(decoded.Bounds().Add(image.Pt(-700, 33)))
	draw.Draw(picture, picture.Rect, decoded, image.Point{}, draw.Src)
	percent, err := strconv.Atoi(name[strings.LastIndex(name, "-")+1:])
	if err != nil {
		t.Fatal(err)
	}
	return picture, float64(percent) / 100
}

func summaries(controls []Control) []string {
	var all []string
	for _, c := range controls {
		all = append(all, summary(c))
	}
	slices.Sort(all)
	return all
}

// The pictures are of testdata/gallery.py and gallery.lpr, which show the same controls.
func TestFindInEachLook(t *testing.T) {
	const (
		form = "fieldT field fieldS fieldT comboboxT fieldTWM checkbox+ checkbox radio+ radio buttonT buttonT buttonT- "
		tabs = "tabT+ tabT tabT "
		grid = "|HHH|ccc|cc_|ccc"
		// Where a grid fills the page, nothing joins the chosen tab to it; the others still work as buttons.
		looseTabs = "buttonT buttonT "
	)
	for want, looks := range map[string]string{
		form + tabs + grid: "tk-plain-100 tk-plain-150 tk-alt-100 tk-clam-100 tk-default-100 qt-classic-100 " +
			"qt-fusion-100 qt-fusion-125 wine-classic-100 wine-classic-150 wine-themed-100 wine-themed-150",
		form + looseTabs + grid:   "qt-dark-100 qt-windows10-100 qt-windows10-150 qt-windows11-100 qt-windows11-150",
		form + grid:               "gtk-dark-100 gtk-light-200", // its tabs have no outline
		form + "|ccc|ccc|cc_|ccc": "gtk-light-100",              // its heading looks like a row
		form + tabs:               "qt-fusion-200",              // the lines of its grid have gaps
	} {
		for look := range strings.FieldsSeq(looks) {
			got := summaries(Find(open(t, look)).Controls)
			if want := slices.Sorted(strings.FieldsSeq(want)); !slices.Equal(got, want) {
				t.Errorf("%s:\n got %s\nwant %s", look, got, want)
			}
		}
	}
}

func TestCharactersAreNeitherControlsNorWiped(t *testing.T) {
	picture, scale := open(t, "prose-100")
	drawing := Find(picture, scale)
	if len(drawing.Controls) > 0 {
		t.Errorf("found %v", drawing.Controls)
	}
	if !bytes.Equal(drawing.Clean.Pix, picture.Pix) {
		t.Error("something was wiped")
	}
}

// The picture is of a Tk form in use: text is selected in a read-only field and a combo box, and a row in each list.
func TestSelectionsLeaveControlsWhole(t *testing.T) {
	controls := Find(open(t, "selections-100")).Controls
	var got []string
	for _, c := range controls {
		got = append(got, summary(c))
		if c.Kind == Field && c.Wrapped && c.Chosen.Empty() {
			t.Error("the list has no chosen item")
		}
	}
	want := strings.Fields("fieldS fieldT fieldTWM comboboxT radio radio+ |HHH|ccc|ccc|ccc fieldT fieldT")
	if !slices.Equal(got, want) {
		t.Errorf(" got %s\nwant %s", got, want)
	}
}

func TestAFieldThatItsCaretCutsInTwoIsOne(t *testing.T) {
	c := canvas{RGBA: image.NewRGBA(image.Rect(0, 0, 300, 100))}
	inside := image.Rect(50, 30, 250, 46)
	c.paint(c.Rect, 0xf0f0f0)
	c.paint(inside.Inset(-1), 0x7a7a7a)
	c.paint(inside, 0xffffff)
	c.paint(image.Rect(120, 30, 121, 46), 0)
	want := []Control{{Kind: Field, Box: inside}}
	if got := Find(c.RGBA, 1).Controls; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestATreeViewHoldsManyLines(t *testing.T) {
	if got := summaries(Find(open(t, "wine-tree-100")).Controls); !slices.Contains(got, "fieldTWM") || slices.Contains(got, "fieldTM") {
		t.Errorf("got %q", got)
	}
}

func TestAnyPartOfAPictureGivesControlsWithinIt(t *testing.T) {
	var pictures []*image.RGBA
	for _, look := range []string{"wine-classic-100", "wine-themed-150", "gtk-dark-100", "qt-fusion-100", "prose-100"} {
		picture, _ := open(t, look)
		pictures = append(pictures, picture)
	}
	rapid.Check(t, func(t *rapid.T) {
		picture := pictures[rapid.IntRange(0, len(pictures)-1).Draw(t, "picture")]
		margin := func(length int) int { return rapid.IntRange(0, length).Draw(t, "margin") }
		all := picture.Rect
		part := image.Rect(all.Min.X+margin(all.Dx()), all.Min.Y+margin(all.Dy()), all.Max.X-margin(all.Dx()), all.Max.Y-margin(all.Dy()))
		scale := rapid.SampledFrom(displayScales).Draw(t, "scale")
		for _, c := range Find(picture.SubImage(part).(*image.RGBA), scale).Controls {
			if c.Box.Empty() || !c.Box.In(part) || !c.Text.In(part) {
				t.Fatalf("%+v is not within %v", c, part)
			}
		}
	})
}

var displayScales = []float64{0, 1, 1.25, 1.5, 2}

func BenchmarkFind(b *testing.B) {
	form, _ := open(b, "wine-classic-100")
	screen := image.NewRGBA(image.Rect(0, 0, 1920, 1080))
	for i := range 12 {
		draw.Draw(screen, image.Rectangle{Max: form.Rect.Size()}.Add(image.Pt(i%6*320, i/6*540)), form, form.Rect.Min, draw.Src)
	}
	for name, picture := range map[string]*image.RGBA{"form": form, "1080p": screen} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Find(picture, 1)
			}
		})
	}
}

func TestAToolbarAboveAGridIsNoRowOfIt(t *testing.T) {
	c := canvas{RGBA: image.NewRGBA(image.Rect(0, 0, 400, 200))}
	c.paint(c.Rect, 0x707070)
	c.paint(image.Rect(1, 1, 399, 40), 0xf0f0f0)
	c.paint(image.Rect(90, 12, 112, 28), 0x000000)
	for y := 41; y < 110; y += 23 {
		for x := 1; x < 300; x += 100 {
			c.paint(image.Rect(x, y, x+99, y+22), 0xffffff)
			c.paint(image.Rect(x+6, y+7, x+12, y+15), 0x000000)
		}
	}
	if got := summaries(Find(c.RGBA, 1).Controls); !slices.Contains(got, "|ccc|ccc|ccc") {
		t.Errorf("got %s", got)
	}
}

func TestABoxIsWipedUnlessItsSideCutsALetter(t *testing.T) {
	for corner, want := range map[image.Point]colour{{60, 30}: 0xffffff, {40, 30}: 0x000000, {60, 22}: 0x000000} {
		c := canvas{RGBA: image.NewRGBA(image.Rect(0, 0, 100, 40))}
		c.paint(c.Rect, 0xffffff)
		c.paint(image.Rect(35, 15, 45, 25), 0x000000)
		Drawing{Clean: c.RGBA}.Wipe(image.Rectangle{image.Pt(5, 10), corner})
		if got := c.at(36, 20); got != want {
			t.Errorf("up to %v: got %x", corner, got)
		}
	}
}
