// Package mp4 writes still pictures as an H.264 video in an MP4 file, which browsers and ordinary players open.
//
// Screens are mostly flat and mostly unchanged, so it needs no transform: a block of 16×16 pixels is skipped, repeats
// its neighbour's edge, or is stored as it is. Text stays as sharp as it was.
package mp4

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"io"
	"math"
	"time"
)

const (
	frameRate   = 10
	keyInterval = 200 // frames; a player can seek to a key frame
	headerSize  = 32  // the file type box, and the head of the media box
)

// Writer writes one video.
type Writer struct {
	out           io.WriteSeeker
	columns, rows int
	previous      []block
	sizes         []uint32 // of each frame
	written       int64
}

// NewWriter starts a video at the beginning of out. The sides are multiples of 16, and at most 1920 by 1088.
func NewWriter(out io.WriteSeeker, size image.Point) (*Writer, error) {
	_, err := out.Seek(headerSize, io.SeekStart)
	return &Writer{out: out, columns: size.X / blockSize, rows: size.Y / blockSize}, err
}

// Show adds a picture that stays for the given time.
func (w *Writer) Show(img *image.RGBA, hold time.Duration) error {
	blocks := make([]block, w.columns*w.rows)
	for i := range blocks {
		blocks[i] = blockAt(img, img.Rect.Min.X+i%w.columns*blockSize, img.Rect.Min.Y+i/w.columns*blockSize)
	}
	for range max(1, hold*frameRate/time.Second) {
		if len(w.sizes)%keyInterval == 0 {
			w.previous = nil
		}
		unit := slice(len(w.sizes), w.columns, blocks, w.previous)
		frame := fields(uint32(len(unit)), unit)
		w.written += int64(len(frame))
		if w.written > math.MaxInt32 {
			return errors.New("the video would be larger than 2 GB")
		}
		if _, err := w.out.Write(frame); err != nil {
			return err
		}
		w.previous, w.sizes = blocks, append(w.sizes, uint32(len(frame)))
	}
	return nil
}

// Close writes the index of the frames. It leaves the file open.
func (w *Writer) Close() error {
	if _, err := w.out.Write(w.movie()); err != nil {
		return err
	}
	if _, err := w.out.Seek(0, io.SeekStart); err != nil {
		return err
	}
	_, err := w.out.Write(fields(box("ftyp", "isom", uint32(0x200), "isomavc1"), uint32(w.written+8), "mdat"))
	return err
}

// movie describes the one track, in the boxes of ISO/IEC 14496-12. Time is counted in frames.
func (w *Writer) movie() []byte {
	const one, enabledInMovie, undetermined, selfContained = uint32(1 << 16), uint32(3), uint16(0x55c4), uint32(1)
	frames, width, height := uint32(len(w.sizes)), uint32(w.columns*blockSize), uint32(w.rows*blockSize)
	timing := fields(zeros(12), uint32(frameRate), frames)
	identity := []uint32{one, 0, 0, 0, one, 0, 0, 0, 1 << 30}
	return box("moov",
		box("mvhd", timing, one, uint16(0x100), zeros(10), identity, zeros(24), uint32(2)),
		box("trak",
			box("tkhd", enabledInMovie, zeros(8), []uint32{1, 0, frames}, zeros(16), identity, width*one, height*one),
			box("mdia",
				box("mdhd", timing, undetermined, zeros(2)),
				box("hdlr", zeros(8), "vide", zeros(13)),
				box("minf",
					box("vmhd", uint32(1), zeros(8)),
					box("dinf", box("dref", []uint32{0, 1}, box("url ", selfContained))),
					w.sampleTable()))))
}

func (w *Writer) sampleTable() []byte {
	const dpi72, depth = uint32(72 << 16), uint16(24)
	frames := uint32(len(w.sizes))
	var keys []uint32
	for frame := uint32(1); frame <= frames; frame += keyInterval {
		keys = append(keys, frame)
	}
	sequence, picture := sequenceParameters(w.columns, w.rows), pictureParameters()
	decoder := box("avcC", []byte{1, baselineProfile, constrained, level, 0xff, 0xe1},
		uint16(len(sequence)), sequence, byte(1), uint16(len(picture)), picture)
	format := box("avc1", zeros(6), uint16(1), zeros(16), uint16(w.columns*blockSize), uint16(w.rows*blockSize),
		dpi72, dpi72, zeros(4), uint16(1), zeros(32), depth, int16(-1), decoder)
	return box("stbl",
		box("stsd", []uint32{0, 1}, format),
		box("stts", []uint32{0, 1, frames, 1}), // every frame lasts one tick
		box("stss", []uint32{0, uint32(len(keys))}, keys),
		box("stsc", []uint32{0, 1, 1, frames, 1}), // all frames lie in one chunk
		box("stsz", []uint32{0, 0, frames}, w.sizes),
		box("stco", []uint32{0, 1, headerSize}))
}

func box(name string, content ...any) []byte {
	body := fields(content...)
	return fields(uint32(8+len(body)), name, body)
}

// fields joins strings and numbers of fixed size, the big end first.
func fields(values ...any) []byte {
	var out bytes.Buffer
	for _, value := range values {
		if text, ok := value.(string); ok {
			out.WriteString(text)
		} else if err := binary.Write(&out, binary.BigEndian, value); err != nil {
			panic(err) // a value of no fixed size is a fault of the program
		}
	}
	return out.Bytes()
}

func zeros(n int) []byte { return make([]byte, n) }
