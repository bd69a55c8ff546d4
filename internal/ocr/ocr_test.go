//go:build ocrmodels

package ocr

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"image"
	"image/color"
	"image/jpeg"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"deskbot/internal/raster"

	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/unicode/norm"
)

var shared = sync.OnceValue(func() *Reader { return New(Options{}) })

func open(t *testing.T, name string) *image.RGBA {
	t.Helper()
	picture, err := OpenPicture("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

func read(t *testing.T, reader *Reader, picture *image.RGBA) []Line {
	t.Helper()
	lines, err := reader.Read(t.Context(), picture)
	if err != nil {
		t.Fatal(err)
	}
	return lines
}

func texts(lines []Line) []string {
	var all []string
	for _, line := range lines {
		all = append(all, norm.NFKC.String(line.Text))
	}
	return all
}

func blank(bounds image.Rectangle) *image.RGBA {
	picture := image.NewRGBA(bounds)
	fill(picture, bounds, color.White)
	return picture
}

func fill(picture *image.RGBA, area image.Rectangle, c color.Color) {
	draw.Draw(picture, area, image.NewUniform(c), image.Point{}, draw.Src)
}

// write draws text in cells of 7 by 13 pixels, with its baseline at y.
func write(picture *image.RGBA, x, y int, c color.Color, text string) {
	pen := font.Drawer{Dst: picture, Src: image.NewUniform(c), Face: basicfont.Face7x13, Dot: fixed.P(x, y)}
	pen.DrawString(text)
}

type label struct {
	Text string
	Rect [4]int
}

func (l label) box() image.Rectangle {
	return image.Rect(l.Rect[0], l.Rect[1], l.Rect[0]+l.Rect[2], l.Rect[1]+l.Rect[3])
}

// labelsOf returns what the program in a picture said it shows. bench/ocr took these pictures.
func labelsOf(t *testing.T, name string) (labels []label) {
	t.Helper()
	content, err := os.ReadFile("testdata/" + name + ".json")
	if err == nil {
		err = json.Unmarshal(content, &labels)
	}
	if err != nil {
		t.Fatal(err)
	}
	return labels
}

// Each label must be one line, with its spaces, without the check box, frame or caret beside it.
func TestLabelsOfRealPrograms(t *testing.T) {
	for name, allowed := range map[string]int{
		"wine-song-12": 2, "wine-ms-sans-11": 0, "wine-cleartype-12": 0, "xterm-bitmap": 1, "xterm-dark": 0,
	} {
		t.Run(name, func(t *testing.T) {
			lines := read(t, shared(), open(t, name+".png"))
			var misses []string
			for _, l := range labelsOf(t, name) {
				inside := func(line Line) bool { return raster.Centre(line.Box).In(l.box()) }
				got := texts(slices.DeleteFunc(slices.Clone(lines), func(line Line) bool { return !inside(line) }))
				if lines = slices.DeleteFunc(lines, inside); !slices.Equal(got, []string{l.Text}) {
					misses = append(misses, l.Text+" as "+strings.Join(got, "¦"))
				}
			}
			if len(misses) > allowed || len(lines) > 0 {
				t.Errorf("misread %q, and invented %q", misses, texts(lines))
			}
		})
	}
}

func TestWholeWindows(t *testing.T) {
	const gallery = "Name,Ada Lovelace,客户名称,Password,Amount,1;280.50,Country,China,Notes,First line,第二行,Options," +
		"Subscribe,已付款,Retail,Wholesale,Save,保存,Archive,General,Advanced,高级,No,Customer,Price,1,张三,12.50,2,Li Si," +
		"3,王五,980"
	for name, all := range map[string]string{
		"tk-plain-150": gallery, "qt-dark-100": gallery, "wine-themed-100": gallery,
		"calculator": "galculator,File,Edit,View,Calculator,Help,1234,C,AC,(,),MS,MR,M+,7,8,9,/,sqrt,4,5,6,*,%," +
			"1,2,3,-,=,0,.,+/-,+",
		"crm": "客户管理,文件(F),业务(B),帮助(H),新建,保存,导入,导出,月结,基本信息,地址信息,结算信息,库存,品名,数量,单位," +
			"客户名称:,联系电话:,单价:,客户等级:,普通,重要客户,螺丝,120,盒,螺母,8,盒,垫片,45,包,轴承,3,个,弹簧,260,个," +
			"齿轮,17,个,库房温度:23.5,就绪",
	} {
		t.Run(name, func(t *testing.T) {
			extra := texts(read(t, shared(), open(t, name+".png")))
			for want := range strings.SplitSeq(all, ",") {
				if at := slices.Index(extra, strings.ReplaceAll(want, ";", ",")); at < 0 {
					t.Errorf("%q is missing", want)
				} else {
					extra = slices.Delete(extra, at, at+1)
				}
			}
			if extra = slices.DeleteFunc(extra, func(s string) bool { return strings.Trim(s, "*") == "" }); len(extra) > 0 {
				t.Errorf("invented %q", extra)
			}
		})
	}
}

func TestOrderAndBoxesAwayFromTheOrigin(t *testing.T) {
	picture := blank(image.Rect(-500, -100, -100, 0))
	write(picture, -300, -71, color.Black, "second")
	write(picture, -480, -70, color.Black, "Print the report")
	write(picture, -480, -30, color.Black, "File  Edit")
	lines := read(t, shared(), picture)
	if got, want := texts(lines), []string{"Print the report", "second", "File", "Edit"}; !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
	for i, cells := range [][2]int{{0, 5}, {6, 9}, {10, 16}} {
		word, room := lines[0].Words[i], image.Rect(-480+7*cells[0], -81, -480+7*cells[1], -68)
		if !word.Box.In(room) || word.Box.Dx() < room.Dx()-3 {
			t.Errorf("%q is at %v, and was drawn in %v", word.Text, word.Box, room)
		}
	}
}

func TestSpacedChineseLabel(t *testing.T) {
	picture, sample := blank(image.Rect(0, 0, 120, 40)), open(t, "sample.png")
	fill(picture, picture.Rect, sample.At(0, 0))
	first := read(t, shared(), sample)[0].Box.Inset(-1) // 客户名称:
	for i := range 2 {
		from := first.Min.Add(image.Pt(14*(2+i), 0))
		draw.Draw(picture, image.Rect(0, 0, 14, first.Dy()).Add(image.Pt(20+42*i, 12)), sample, from, draw.Src)
	}
	if got := texts(read(t, shared(), picture)); !slices.Equal(got, []string{"名 称"}) {
		t.Errorf("got %q", got)
	}
}

func TestOnlyChangesAreReadAgain(t *testing.T) {
	reader, picture := New(Options{}), open(t, "crm.png")
	runsFor := func(p *image.RGBA) ([]Line, int) {
		before := reader.workers.runs
		lines := read(t, reader, p)
		return lines, reader.workers.runs - before
	}
	first, _ := runsFor(picture)
	runsFor(open(t, "line.png"))

	offset := image.Pt(-333, 71)
	elsewhere := blank(picture.Rect.Add(offset))
	draw.Draw(elsewhere, elsewhere.Rect, picture, image.Point{}, draw.Src)
	if again, runs := runsFor(elsewhere); runs > 0 || !reflect.DeepEqual(again, moved(first, offset)) {
		t.Errorf("the moved window took %d runs, and gave %q", runs, texts(again))
	}
	if part, runs := runsFor(crop(picture, image.Rect(16, 130, 130, 300))); runs > 0 || len(part) != 4 {
		t.Errorf("a crop took %d runs, and gave %q", runs, texts(part))
	}
	for _, price := range []string{"12.50", "12.80"} {
		fill(picture, image.Rect(150, 228, 300, 243), color.White)
		write(picture, 152, 240, color.Black, price)
		if changed, runs := runsFor(picture); runs > 3 || !slices.Contains(texts(changed), price) {
			t.Errorf("one changed field took %d runs, and gave %q", runs, texts(changed))
		}
	}
}

func TestReadBox(t *testing.T) {
	for _, name := range []string{"wine-cleartype-12", "wine-ms-sans-11", "wine-song-12"} {
		picture := open(t, name+".png")
		for _, l := range labelsOf(t, name) {
			if field, cell := l.Rect[2] > 110, l.Rect[1] > 300; !field && !cell {
				continue
			}
			if line, err := shared().ReadBox(t.Context(), picture, l.box()); err != nil || norm.NFKC.String(line.Text) != l.Text {
				t.Errorf("%s: got %q and %v for %q at %v", name, line.Text, err, l.Text, l.box())
			}
		}
	}
}

func TestReadBoxAndCarets(t *testing.T) {
	field := image.Rect(10, 10, 150, 32)
	for _, text := range []string{"", "7", "1", "-11", "Bill", "12.50", "copy", "ill", "a"} {
		picture := blank(image.Rect(0, 0, 160, 40))
		fill(picture, field, color.Gray{100})
		fill(picture, field.Inset(1), color.White)
		write(picture, 14, 25, color.Black, text)
		fill(picture, image.Rect(14, 13, 15, 29).Add(image.Pt(7*len(text), 0)), color.Black)
		for _, box := range []image.Rectangle{field, field.Inset(2), field.Inset(-3)} {
			if line, err := shared().ReadBox(t.Context(), picture, box); err != nil || line.Text != text {
				t.Errorf("got %q and %v for %q in %v", line.Text, err, text, box)
			}
		}
		if got := strings.Join(texts(read(t, shared(), picture)), "¦"); got != text {
			t.Errorf("Read gave %q for %q", got, text)
		}
	}
}

func TestUncleanPictures(t *testing.T) {
	sample, want := open(t, "sample.png"), []string{"客户名称:", "联系电话:"}
	scaled := func(factor float64) *image.RGBA {
		out := image.NewRGBA(image.Rect(0, 0, int(factor*float64(sample.Rect.Dx())), int(factor*float64(sample.Rect.Dy()))))
		draw.BiLinear.Scale(out, out.Rect, sample, sample.Rect, draw.Src, nil)
		return out
	}
	var file bytes.Buffer
	if err := jpeg.Encode(&file, sample, &jpeg.Options{Quality: 70}); err != nil {
		t.Fatal(err)
	}
	compressed, err := decodePicture(bytes.NewReader(file.Bytes()))
	if err != nil {
		t.Fatal(err)
	}
	grainy, random := scaled(1.5), rand.New(rand.NewPCG(1, 1))
	for i, value := range grainy.Pix {
		grainy.Pix[i] = uint8(int(value)*3/4 + random.IntN(50))
	}
	for name, picture := range map[string]*image.RGBA{
		"JPEG": compressed, "stretched": scaled(1.25), "large": scaled(4), "grainy": grainy,
	} {
		if got := texts(read(t, shared(), picture)); !slices.Equal(got, want) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestPicturesWithoutText(t *testing.T) {
	noise := blank(image.Rect(0, 0, 600, 400))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	for _, picture := range []*image.RGBA{blank(image.Rect(0, 0, 1, 1)), blank(image.Rect(0, 0, 3000, 2)), noise} {
		if got := read(t, shared(), picture); len(got) > 0 {
			t.Errorf("invented %q in %v", texts(got), picture.Rect)
		}
	}
}

// Text that the picture's edge cuts through must not upset the arithmetic.
func TestAnyCrop(t *testing.T) {
	picture, random := open(t, "wine-song-12.png"), rand.New(rand.NewPCG(2, 2))
	for range 60 {
		box := image.Rect(0, 0, 1+random.IntN(60), 1+random.IntN(30)).Add(image.Pt(random.IntN(600), random.IntN(480)))
		line, err := shared().ReadBox(t.Context(), picture, box)
		if err != nil || !line.Box.In(box.Inset(-3)) {
			t.Errorf("ReadBox of %v gave %v and %v", box, line, err)
		}
		for _, line := range read(t, shared(), crop(picture, box)) {
			if !line.Box.In(box) {
				t.Errorf("%v lies outside %v", line, box)
			}
		}
	}
}

func TestCancelledReadSpoilsNothing(t *testing.T) {
	reader, picture := New(Options{}), open(t, "xterm-dark.png")
	read(t, reader, open(t, "line.png"))
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	var other []Line
	var wait sync.WaitGroup
	wait.Go(func() { other, _ = reader.Read(t.Context(), picture) })
	if _, err := reader.Read(ctx, picture); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	wait.Wait()
	if want := read(t, shared(), picture); !reflect.DeepEqual(other, want) {
		t.Errorf("a read beside it gave %q", texts(other))
	}
}

func TestMemoryIsGivenBack(t *testing.T) {
	reader := New(Options{})
	read(t, reader, open(t, "line.png"))
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(100 * time.Millisecond) {
		reader.workers.mu.Lock()
		held := len(reader.workers.resting)
		reader.workers.mu.Unlock()
		if held == 0 {
			break
		}
		if time.Now().After(deadline) {
			t.Fatal("the workers keep their memory")
		}
	}
	if len(read(t, reader, open(t, "sample.png"))) == 0 {
		t.Error("nothing is read afterwards")
	}
}
