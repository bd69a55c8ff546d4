package health

import (
	"context"
	"fmt"
	"image"
	"image/draw"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"deskbot/internal/app"
	"deskbot/internal/lang"
	"deskbot/internal/ocr"
)

const ocrSample = "Ready2468"

func checkOCR(ctx context.Context, a *app.App) Findings {
	t := topic("ocr", lang.Textf("Text recognition"))
	effect := lang.Textf("programs that draw their own controls cannot be read")
	if err := a.Reader.Available(); err != nil {
		return Findings{t.Warn(lang.OfError(err), Problem{
			Effect: effect,
			Fix:    lang.Textf("use an executable from `make build`, which holds the models, or set ocr.model_dir"),
		})}
	}
	if err := readSample(ctx, a.Reader); err != nil {
		return Findings{t.Fail(lang.OfError(err), Problem{
			Effect: effect,
			Fix:    lang.Textf("remove ocr.model_dir to use the built-in models"),
		})}
	}
	return Findings{t.Fine(lang.Textf("read a sample correctly"))}
}

// readSample draws a word and has it read back.
func readSample(ctx context.Context, reader *ocr.Reader) error {
	regular, err := opentype.Parse(goregular.TTF)
	if err != nil {
		return err
	}
	face, err := opentype.NewFace(regular, &opentype.FaceOptions{Size: 20, DPI: 72})
	if err != nil {
		return err
	}
	img := image.NewRGBA(image.Rect(0, 0, 192, 64))
	draw.Draw(img, img.Rect, image.White, image.Point{}, draw.Src)
	(&font.Drawer{Dst: img, Src: image.Black, Face: face, Dot: fixed.P(32, 40)}).DrawString(ocrSample)
	lines, err := reader.Read(ctx, img)
	if err == nil && (len(lines) != 1 || lines[0].Text != ocrSample) {
		err = fmt.Errorf("the sample %q was read as %v", ocrSample, lines)
	}
	return err
}
