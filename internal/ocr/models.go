package ocr

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"deskbot/internal/deadline"
	"golang.org/x/sync/errgroup"

	"deskbot/internal/diag"
	"deskbot/internal/ocr/nn"
)

// ErrNoModels means that there are no weights to read with.
var ErrNoModels = errors.New("the OCR models are not installed")

// dictionaryKey names the metadata in which a recogniser may carry its characters, one a line.
const dictionaryKey = "character"

// models is the two networks, ready to run.
type models struct {
	detector, recogniser *nn.Network
	alphabet             alphabet
}

// store finds the models and loads them once.
type store struct {
	Options
	builtIn fs.FS // nil in a plain build
	hub     Hub

	turn     chan struct{} // a lock whose wait can be cancelled
	loaded   *models
	declined bool
}

func newStore(options Options) *store {
	return &store{Options: options, builtIn: builtInModels(), hub: MakersHub(), turn: make(chan struct{}, 1)}
}

func (s *store) downloads() string { return filepath.Join(s.DownloadDir, "pp-ocrv6-small") }

// locate returns the first there is of the user's folder, the built-in models and the downloaded ones.
func (s *store) locate() (modelFiles, error) {
	switch {
	case s.ModelDir != "":
		return findModels(os.DirFS(s.ModelDir), s.ModelDir)
	case s.builtIn != nil:
		return findModels(s.builtIn, "(built in)")
	case s.DownloadDir != "" && s.hub.isFetched(s.downloads()):
		return findModels(os.DirFS(s.downloads()), s.downloads())
	}
	return modelFiles{}, fmt.Errorf("%w: run \"deskbot ocr IMAGE\" in a terminal and accept the download, "+
		"set ocr.model_dir to a folder of PP-OCRv6 models, or build with \"make\"", ErrNoModels)
}

// load returns the models, and offers to download them if there are none. A refusal is not asked about again.
func (s *store) load(ctx context.Context) (*models, error) {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if s.loaded != nil {
		return s.loaded, ctx.Err()
	}
	files, err := s.locate()
	if err != nil && s.ModelDir == "" && s.DownloadDir != "" && s.Offer != nil && !s.declined {
		defer deadline.Suspend(ctx)()
		s.declined = !s.Offer(s.hub.Size())
		if s.declined {
			return nil, err
		}
		if err := s.hub.Fetch(ctx, s.downloads(), s.Progress); err != nil {
			return nil, fmt.Errorf("%w: %w", ErrNoModels, err)
		}
		files, err = s.locate()
	}
	if err != nil {
		return nil, err
	}
	s.loaded, err = files.load()
	return s.loaded, err
}

// modelFiles names the files of a folder of models.
type modelFiles struct {
	fsys                             fs.FS
	folder                           string // for messages
	detector, recogniser, dictionary string
}

// findModels looks in a folder and its subfolders, so that both the makers' repositories and loose files will do.
func findModels(fsys fs.FS, folder string) (modelFiles, error) {
	if _, err := fs.ReadDir(fsys, "."); err != nil {
		return modelFiles{}, fmt.Errorf("%w: cannot open the folder %s: %w", ErrNoModels, folder, errors.Unwrap(err))
	}
	top, _ := fs.Glob(fsys, "*") // only a bad pattern fails
	below, _ := fs.Glob(fsys, "*/*")
	named := func(part string, extensions ...string) []string {
		return slices.DeleteFunc(slices.Concat(top, below), func(name string) bool {
			name = strings.ToLower(name)
			hidden := strings.HasPrefix(path.Base(name), ".")
			return hidden || !strings.Contains(name, part) || !slices.Contains(extensions, path.Ext(name))
		})
	}
	detectors, recognisers := named("det", ".onnx"), named("rec", ".onnx")
	if len(detectors) != 1 || len(recognisers) != 1 {
		return modelFiles{}, fmt.Errorf("%w: %s must hold one .onnx file with \"det\" in its path and one with \"rec\", "+
			"and holds %d and %d", ErrNoModels, folder, len(detectors), len(recognisers))
	}
	files := modelFiles{fsys: fsys, folder: folder, detector: detectors[0], recogniser: recognisers[0]}
	if dictionaries := slices.Concat(named("rec", ".yml"), named("dict", ".txt")); len(dictionaries) > 0 {
		files.dictionary = dictionaries[0]
	}
	return files, nil
}

func (f modelFiles) load() (*models, error) {
	var m models
	var both errgroup.Group
	both.Go(diag.Guarded(func() (err error) {
		m.detector, err = parseFile(f, f.detector, nn.Load)
		return err
	}))
	both.Go(diag.Guarded(func() (err error) {
		m.recogniser, err = parseFile(f, f.recogniser, nn.Load)
		return err
	}))
	if err := both.Wait(); err != nil {
		return nil, err
	}
	characters, err := f.characters(m.recogniser)
	if err != nil {
		return nil, err
	}
	m.alphabet = newAlphabet(characters)
	return &m, nil
}

func parseFile[T any](f modelFiles, name string, parse func([]byte) (T, error)) (parsed T, err error) {
	content, err := fs.ReadFile(f.fsys, name)
	if err == nil {
		parsed, err = parse(content)
	}
	if err != nil {
		err = fmt.Errorf("OCR model %s: %w", filepath.Join(f.folder, name), err)
	}
	return parsed, err
}

// characters returns the recogniser's dictionary: its own, or else the one in the file beside it.
func (f modelFiles) characters(recogniser *nn.Network) ([]string, error) {
	switch own := recogniser.Metadata[dictionaryKey]; {
	case own != "":
		return splitLines(own), nil
	case f.dictionary == "":
		return nil, fmt.Errorf("%w: %s lacks the recogniser's inference.yml, which lists its characters",
			ErrNoModels, f.folder)
	case strings.EqualFold(path.Ext(f.dictionary), ".txt"):
		return parseFile(f, f.dictionary, func(text []byte) ([]string, error) { return splitLines(string(text)), nil })
	}
	return parseFile(f, f.dictionary, func(text []byte) ([]string, error) {
		var settings struct {
			PostProcess struct {
				Characters []string `yaml:"character_dict"`
			} `yaml:"PostProcess"`
		}
		err := yaml.Unmarshal(text, &settings)
		return settings.PostProcess.Characters, err
	})
}

func splitLines(text string) []string {
	return strings.FieldsFunc(strings.TrimPrefix(text, "\ufeff"), func(r rune) bool { return r == '\n' || r == '\r' })
}
