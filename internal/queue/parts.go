package queue

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/nats-io/nats.go/jetstream"

	"deskbot/internal/action"
)

const (
	pieceSize = 512 << 10 // half of what a server takes by default
	maxPart   = 1 << 30   // unpacked
)

// Part names one of the large values of a batch, which are written once.
type Part string

// The parts.
const (
	RoutinePart Part = "routine"
	TablePart   Part = "table"
	LedgerPart  Part = "ledger"
)

func pieceKey(batch string, part Part, n int) string { return fmt.Sprintf("%s.%s.%d", batch, part, n) }

func (q *Queue) putPart(ctx context.Context, batch string, part Part, value any) error {
	var packed bytes.Buffer
	out := gzip.NewWriter(&packed)
	_, _ = out.Write(action.Encode(value)) // a buffer takes everything
	_ = out.Close()
	for n, piece := range slices.Collect(slices.Chunk(packed.Bytes(), pieceSize)) {
		if _, err := q.parts.Put(ctx, pieceKey(batch, part, n), piece); err != nil {
			return err
		}
	}
	return nil
}

// Part decodes a part of a batch into value. Gzip's checksum tells one that has lost a piece.
func (q *Queue) Part(ctx context.Context, batch string, part Part, value any) error {
	var packed []byte
	for n := 0; len(packed) == n*pieceSize; n++ {
		entry, err := q.parts.Get(ctx, pieceKey(batch, part, n))
		if errors.Is(err, jetstream.ErrKeyNotFound) {
			break
		}
		if err != nil {
			return err
		}
		packed = append(packed, entry.Value()...)
	}
	var data []byte
	in, err := gzip.NewReader(bytes.NewReader(packed))
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(in, maxPart))
	}
	if err != nil || json.Unmarshal(data, value) != nil {
		return unreadable(batch + "." + string(part))
	}
	return nil
}
