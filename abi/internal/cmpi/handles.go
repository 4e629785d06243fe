package cmpi

import (
	"sync"
	"sync/atomic"

	"github.com/ompi-go/ompi-go/mpierr"
)

// handle is C's name for an object. One that is not predefined is its kind and its
// place in a table, so that a handle of the wrong kind is never taken for another object.
type handle uint32

type kind uint32

const (
	placeBits       = 26
	predefinedSlots = 256
)

const (
	commKind kind = (0x30 + iota) << placeBits
	groupKind
	typeKind
	opKind
	requestKind
	messageKind
	winKind
	infoKind
	keyvalKind
	handlerKind
	fileKind
	sessionKind
	streamKind
	threadcommKind
	classKind
)

// table holds the objects of one kind.
//
// Looking up takes no lock. Writers hold mu, and publish longer slots only after
// copying the old ones into them; a reader has its handle from after that.
type table[T any] struct {
	kind       kind
	noun       string
	class      mpierr.Class
	null       handle
	predefined [predefinedSlots]definition[T] // by handle.slot, and not changed after New

	slots atomic.Pointer[[]atomic.Pointer[T]]
	mu    sync.Mutex
	used  int
	free  []int

	spares sync.Pool // what freed objects have left, for a kind that uses it again
}

type definition[T any] struct {
	handle handle
	object *T
}

func (t *table[T]) prepare(k kind, noun string, class mpierr.Class, null handle) {
	t.kind, t.noun, t.class, t.null = k, noun, class, null
	t.slots.Store(new([]atomic.Pointer[T]))
}

func (t *table[T]) predefine(h handle, o *T) { t.predefined[h.slot()] = definition[T]{h, o} }

func (t *table[T]) add(o *T) handle {
	t.mu.Lock()
	defer t.mu.Unlock()
	place, slots := t.used, *t.slots.Load()
	if last := len(t.free) - 1; last >= 0 {
		place, t.free = t.free[last], t.free[:last]
	} else if t.used++; place == len(slots) {
		longer := make([]atomic.Pointer[T], 2*place+16)
		for i := range slots {
			longer[i].Store(slots[i].Load())
		}
		t.slots.Store(&longer)
		slots = longer
	}
	slots[place].Store(o)
	return handle(t.kind) + handle(place)
}

// find returns nil if h names no object.
func (t *table[T]) find(h handle) *T {
	if d := &t.predefined[h.slot()]; d.handle == h {
		return d.object
	}
	if place, slots := int(h-handle(t.kind)), *t.slots.Load(); place < len(slots) {
		return slots[place].Load()
	}
	return nil
}

// all yields the objects that are not predefined.
func (t *table[T]) all(yield func(*T) bool) {
	slots := *t.slots.Load()
	for i := range slots {
		if o := slots[i].Load(); o != nil && !yield(o) {
			return
		}
	}
}

func (t *table[T]) get(h handle) (*T, error) {
	if o := t.find(h); o != nil {
		return o, nil
	}
	return nil, t.unknown(h)
}

func (t *table[T]) unknown(h handle) error {
	if h == t.null {
		return mpierr.New(t.class, "the %s is the null handle", t.noun)
	}
	if why := h.whyForeign(); why != "" {
		return mpierr.New(t.class, "the %s %s", t.noun, why)
	}
	if h.mayBeAddress() {
		return mpierr.New(t.class, "%#x is no %s: it was never made, or is a handle of Open MPI's binary interface; see mpirun-go --abi", uint32(h), t.noun)
	}
	return mpierr.New(t.class, "%#x is no %s: it was freed, or never made", uint32(h), t.noun)
}

// checkFreeable returns an error if h cannot be freed.
func (t *table[T]) checkFreeable(h handle) error {
	if kind(h)>>placeBits != t.kind>>placeBits {
		return mpierr.New(t.class, "a predefined %s cannot be freed", t.noun)
	}
	return nil
}

// release takes a handle that get has found.
func (t *table[T]) release(h handle) error {
	if err := t.checkFreeable(h); err != nil {
		return err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if place := int(h - handle(t.kind)); (*t.slots.Load())[place].Swap(nil) != nil {
		t.free = append(t.free, place)
	}
	return nil
}

// lookup reads an argument that is a handle.
func lookup[T any](c *call, t *table[T], w Word) *T {
	o := t.find(handle(w))
	if o == nil {
		c.fail(t.unknown(handle(w)))
	}
	return o
}

func (c *call) handleAt(w Word) Word {
	if c.need(w); w == 0 {
		return 0
	}
	return Word(*at[handle](w))
}

func (*call) putHandle(w Word, h handle) { *at[handle](w) = h }

// putName stores the name of an object, which the null handle has too, and returns its length.
func putName[T any](t *table[T], h int, null string, name func(*T) string, to Word) (int, error) {
	if handle(h) == t.null {
		return putString(to, MPI_MAX_OBJECT_NAME, null), nil
	}
	o, err := t.get(handle(h))
	if err != nil {
		return 0, err
	}
	return putString(to, MPI_MAX_OBJECT_NAME, name(o)), nil
}
