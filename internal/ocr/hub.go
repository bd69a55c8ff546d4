package ocr

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"deskbot/internal/proxy"
)

// stallTimeout is how long a download may stand still.
const stallTimeout = 30 * time.Second

// Hub is a server of model files, each pinned by its hash.
type Hub struct {
	address string
	files   []hubFile
}

type hubFile struct {
	name, path string // here, and on the hub
	size       int64
	sha256     string
}

// MakersHub returns PP-OCRv6 small as PaddlePaddle publishes it. HF_ENDPOINT names a mirror, as for the hub's own tools.
func MakersHub() Hub {
	const (
		detector   = "PaddlePaddle/PP-OCRv6_small_det_onnx/resolve/28fe5895c24fd108c19eb3e8479f4ab385fbfc62/"
		recogniser = "PaddlePaddle/PP-OCRv6_small_rec_onnx/resolve/b8f84f0b80c529de40b4fbb3544b84fa7233a513/"
	)
	return Hub{cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), []hubFile{
		{"det.onnx", detector + "inference.onnx", 9_880_512,
			"d73e0058b7a8086bbd57f3d10b8bcd4ff95363f67e06e2762b5e814fe9c9410e"},
		{"rec.onnx", recogniser + "inference.onnx", 21_159_378,
			"5435fd747c9e0efe15a96d0b378d5bd157e9492ed8fd80edf08f30d02fa24634"},
		{"rec.yml", recogniser + "inference.yml", 150_579,
			"ab078671bb49f06228eadccd34f1bb501e157f7a047095ffb943ba81512c77d1"},
	}}
}

// Size is how many bytes the files have together.
func (h Hub) Size() (total int64) {
	for _, file := range h.files {
		total += file.size
	}
	return total
}

func (h Hub) isFetched(folder string) bool {
	return !slices.ContainsFunc(h.files, func(file hubFile) bool { return !file.isIn(folder) })
}

func (f hubFile) isIn(folder string) bool {
	info, err := os.Stat(filepath.Join(folder, f.name))
	return err == nil && info.Size() == f.size
}

// Fetch downloads the files that folder lacks. Each appears under its name only once its hash was found right.
func (h Hub) Fetch(ctx context.Context, folder string, progress func(done, total int64)) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	var done int64
	advance := func(bytes int64) {
		done += bytes
		if progress != nil {
			progress(done, h.Size())
		}
	}
	for _, file := range h.files {
		if file.isIn(folder) {
			advance(file.size)
			continue
		}
		address := strings.TrimRight(h.address, "/") + "/" + file.path
		if err := file.fetch(ctx, address, folder, advance); err != nil {
			return fmt.Errorf("downloading %s: %w", address, err)
		}
	}
	return nil
}

func (f hubFile) fetch(ctx context.Context, address, folder string, advance func(int64)) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(stallTimeout, func() { cancel(fmt.Errorf("nothing arrived for %v", stallTimeout)) })
	defer stall.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	response, err := (&http.Client{Transport: proxy.Transport()}).Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the server answered %s", response.Status)
	}
	partial, err := os.CreateTemp(folder, ".partial-*")
	if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	hash := sha256.New()
	_, err = io.Copy(io.MultiWriter(partial, hash, counter(func(bytes int64) {
		stall.Reset(stallTimeout)
		advance(bytes)
	})), io.LimitReader(response.Body, f.size))
	if err := errors.Join(err, partial.Close()); err != nil {
		return err
	}
	if sum := hex.EncodeToString(hash.Sum(nil)); sum != f.sha256 {
		return fmt.Errorf("the file's SHA-256 is %s, not %s", sum, f.sha256)
	}
	return os.Rename(partial.Name(), filepath.Join(folder, f.name))
}

// counter is a writer that only tells how much it is given.
type counter func(bytes int64)

func (c counter) Write(p []byte) (int, error) {
	c(int64(len(p)))
	return len(p), nil
}
