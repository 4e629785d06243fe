package check

import (
	"cmp"
	"hash/crc32"
	"math"
	"runtime/debug"
	"slices"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/overlay"
	"github.com/ompi-go/ompi-go/framework/sizeclass"
	"github.com/ompi-go/ompi-go/internal/callsite"
	"github.com/ompi-go/ompi-go/mpierr"
)

// Use is what an operation does with a buffer. Readers may share one, and a writer may not.
type Use bool

// The uses.
const (
	Reads  Use = false
	Writes Use = true
)

func (u Use) String() string {
	if u == Writes {
		return "writes"
	}
	return "reads"
}

// Claim is an operation's hold on one buffer. The zero Claim holds nothing,
// and one that has been released may be used again.
type Claim struct {
	node
	data datatype.Data
	runs []interval // in ascending order
	use  Use
	by   *callsite.Site

	held, sealed bool
	digest       uint32
}

// Bounds on the work for one buffer. What lies beyond them is taken to be in order.
const (
	maxRuns       = 1 << 12
	maxCandidates = 32 // claims whose runs lie among its own, as those of other columns do
)

// Claim has c hold data for the call at a site, unless another operation is in the way.
func (k *Checker) Claim(c *Claim, data datatype.Data, use Use, by *callsite.Site) error {
	if other := k.claim(c, data, use, by); other != nil {
		return k.Mistake(by.Call, mpierr.New(mpierr.Buffer,
			"%s, %v memory that %s, still %v; complete that first, or use another buffer", name(by), use, name(other.by), other.use))
	}
	return nil
}

func (k *Checker) claim(c *Claim, data datatype.Data, use Use, by *callsite.Site) (inTheWay *Claim) {
	if data.Len() == 0 || !k.Buffers {
		return nil
	}
	c.measure(data)
	if inTheWay = k.writers.overlapping(c); inTheWay == nil && use == Writes {
		inTheWay = k.readers.overlapping(c)
	}
	if inTheWay == nil {
		c.data, c.use, c.by, c.held = data, use, by, true
		k.indexOf(c).insert(c)
	}
	return inTheWay
}

func (k *Checker) indexOf(c *Claim) *index {
	if c.use == Writes {
		return &k.writers
	}
	return &k.readers
}

func (c *Claim) measure(data datatype.Data) {
	c.runs, c.interval = c.runs[:0], interval{from: math.MaxInt}
	for run := range data.Runs {
		from := overlay.Address(run)
		c.runs = append(c.runs, interval{from, from + len(run)})
		if c.from, c.to = min(c.from, from), max(c.to, from+len(run)); len(c.runs) == maxRuns {
			break
		}
	}
	slices.SortFunc(c.runs, func(a, b interval) int { return cmp.Compare(a.from, b.from) })
}

// shares reports whether the two have a byte in common.
func (c *Claim) shares(other *Claim) bool {
	for a, b := c.runs, other.runs; len(a) > 0 && len(b) > 0; {
		switch {
		case a[0].to <= b[0].from:
			a = a[1:]
		case b[0].to <= a[0].from:
			b = b[1:]
		default:
			return true
		}
	}
	return false
}

// Held reports whether c holds a buffer.
func (c *Claim) Held() bool { return c.held }

// Idle reports whether no buffer is claimed.
func (k *Checker) Idle() bool { return k.readers.root == nil && k.writers.root == nil }

// Release ends c, whatever has become of its buffer.
func (k *Checker) Release(c *Claim) {
	if c.held {
		k.indexOf(c).remove(c)
	}
	c.data, c.held, c.sealed = datatype.Data{}, false, false
}

// Seal takes a checksum of the buffer of c, for Verify.
func (k *Checker) Seal(c *Claim) {
	if c.held {
		c.digest, c.sealed = k.digest(c.data)
	}
}

// Verify returns an error if the buffer has changed since Seal.
func (k *Checker) Verify(c *Claim) error {
	if !c.sealed {
		return nil
	}
	what := "changed"
	if digest, mapped := k.digest(c.data); !mapped {
		what = "freed"
	} else if digest == c.digest {
		return nil
	}
	c.sealed = false
	seen := ""
	if now := k.Here(); now.Place != "" && now.Call != "a call" {
		seen = " (as seen in " + name(now) + ")"
	}
	return k.Mistake(c.by.Call, mpierr.New(mpierr.Buffer,
		"the buffer of %s, was %s before that was complete%s; leave it alone until then", name(c.by), what, seen))
}

// digest fails if the memory is gone, as that of a C program may be.
func (k *Checker) digest(data datatype.Data) (sum uint32, mapped bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { _ = recover() }()
	if bytes, contiguous := data.Contiguous(); contiguous {
		return crc32.ChecksumIEEE(bytes), true
	}
	if k.scratch == nil {
		k.scratch = make([]byte, 8<<10)
	}
	for from := 0; from < data.Len(); from += len(k.scratch) {
		sum = crc32.Update(sum, crc32.IEEETable, k.scratch[:data.Slice(from, data.Len()).Pack(k.scratch)])
	}
	return sum, true
}

const (
	// MaxStage is the longest Stage.
	MaxStage = 1 << 20

	keptStages = 4 << 20
)

// Stage returns a bounce buffer for a message to arrive in, so that the library's writing of a
// buffer can be told from the program's. Unstage takes it back.
func (k *Checker) Stage(n int) []byte {
	stage, ok := k.stages.Get(n)
	if !ok {
		stage = make([]byte, sizeclass.Round(n))
	}
	return stage[:n]
}

// Unstage takes back a Stage, which the caller must not use again.
func (k *Checker) Unstage(stage []byte) { k.stages.Put(stage, len(stage)) }
