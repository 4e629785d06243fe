// Package ntcopy copies data into shared memory that another processor reads next.
//
// Between cores that share a cache, ordinary stores are fastest. Between cores
// that do not, on different chiplets or sockets, each line must first be fetched
// back from the reader, and non-temporal stores, which go past the cache to memory, are
// nearly three times as fast. Which case holds cannot be looked up, since the kernel or
// a hypervisor moves processes about, so a Writer tries both now and then.
package ntcopy

import (
	"time"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/params"
)

const (
	// minStream is the least for which the trip through memory can pay.
	minStream = 4 << 10

	// A trial copies trialSize bytes each way, or half of the data if that is less.
	trialSize = 4 << 10

	// The score runs from 0 to maxScore, and streaming is on in its upper half.
	// While it is at either end, trials are settledCopies apart.
	maxScore      = 5
	settledCopies = 64

	stageSize = 4 << 10
)

// Writer copies to one reader, or to one group of them. The zero Writer is ready for use.
type Writer struct {
	score     int
	countdown int
	trials    int
	off       bool
}

// Declare declares a component's nt_copy parameter, and returns a Writer that obeys it, as its copies do.
func Declare(scope *params.Scope) Writer {
	return Writer{off: !scope.Bool("nt_copy", true,
		"Write long data with non-temporal stores, past the cache, whenever trials find that quicker", params.Level(6))}
}

// Pack is src.Pack(dst) for a dst that is long enough. An atomic store after it
// publishes the data, whichever way it went.
func (w *Writer) Pack(dst []byte, src datatype.Data) {
	if !canStream || src.Len() < minStream || w.off {
		src.Pack(dst)
		return
	}
	w.packLong(dst[:src.Len()], src)
}

func (w *Writer) packLong(dst []byte, src datatype.Data) {
	if w.countdown--; w.countdown < 0 {
		n := min(trialSize, len(dst)/2)
		w.try(dst, src, n)
		dst, src = dst[2*n:], src.Slice(2*n, len(dst))
	}
	if w.score > maxScore/2 {
		stream(dst, src)
	} else {
		src.Pack(dst)
	}
}

// try times both ways on n bytes each at the start of the data. They take turns at going first,
// since the first warms the way for the second.
func (w *Writer) try(dst []byte, src datatype.Data, n int) {
	w.trials++
	var took [2]time.Duration // plain, streamed
	for part := range took {
		way, from := (part+w.trials)%2, part*n
		to, data := dst[from:from+n], src.Slice(from, from+n)
		start := time.Now()
		if way == 0 {
			data.Pack(to)
			fence()
		} else {
			stream(to, data)
		}
		took[way] = time.Since(start)
	}
	w.record(took[0], took[1])
}

// record asks a clear lead of streaming, because it also slows the reader.
func (w *Writer) record(plain, streamed time.Duration) {
	if 3*plain > 4*streamed {
		w.score = min(w.score+1, maxScore)
	} else {
		w.score = max(w.score-1, 0)
	}
	if w.countdown = 0; w.score == 0 || w.score == maxScore {
		w.countdown = settledCopies
	}
}

// stream is src.Pack(dst) past the cache.
func stream(dst []byte, src datatype.Data) {
	if bytes, contiguous := src.Contiguous(); contiguous {
		streamBytes(dst, bytes)
	} else {
		streamStaged(dst, src)
	}
	fence()
}

//go:noinline
func streamStaged(dst []byte, src datatype.Data) {
	var stage [stageSize]byte
	for from := 0; from < len(dst); from += stageSize {
		n := src.Slice(from, from+stageSize).Pack(stage[:])
		streamBytes(dst[from:from+n], stage[:n])
	}
}
