package mpi

import (
	"maps"
	"math"
	"unsafe"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/internal/base/onesided"
	"github.com/ompi-go/ompi-go/mpierr"
)

// WinCreate makes a window of memory that each rank brings; all ranks of c call
// it. The displacement unit is the size of buf's elements. If the buffers of a
// node all lie in allocated windows, that node's ranks reach them directly.
// Other ranks may read and write buf until Free.
func WinCreate(c *Comm, buf Buffer, info Info) (*Win, error) {
	memory, unit, err := buf.asWindow()
	w, err := newWin(c, onesided.Spec{Flavor: FlavorCreate, Memory: memory, Part: osc.Part{Size: len(memory), Unit: unit}, Err: err}, info)
	return w, c.report("WinCreate", err)
}

// WinCreateDynamic makes a window that has no memory until ranks Attach some.
func WinCreateDynamic(c *Comm, info Info) (*Win, error) {
	w, err := newWin(c, onesided.Spec{Flavor: FlavorDynamic, Part: osc.Part{Unit: 1}}, info)
	return w, c.report("WinCreateDynamic", err)
}

// WinAllocate makes a window, and returns the caller's part of it: n zeroed
// elements, which are its displacement unit. Ranks may differ in n. It is the
// fastest kind of window, because the ranks of a node reach it directly.
//
// The slice keeps its data after Free or Finalize, and is garbage-collected like any other.
func WinAllocate[T any](c *Comm, n int, info Info) (*Win, []T, error) {
	return allocate[T]("WinAllocate", FlavorAllocate, c, n, info)
}

// WinAllocateShared is WinAllocate for ranks that are all on one node, as those
// from SplitType with TypeShared are. SharedQuery gives them each other's parts.
// Those follow one another in memory, unless all ranks give the hint
// alloc_shared_noncontig the value "true": then each starts a page.
func WinAllocateShared[T any](c *Comm, n int, info Info) (*Win, []T, error) {
	return allocate[T]("WinAllocateShared", FlavorShared, c, n, info)
}

func allocate[T any](call string, flavor Flavor, c *Comm, n int, info Info) (*Win, []T, error) {
	if r := c.recorder(); r != nil {
		defer r.Leave(r.Enter(0))
	}
	unit, err := elementSize[T]()
	if err == nil && (n < 0 || n > math.MaxInt/unit) {
		err = mpierr.New(ErrSize, "a window cannot have %d elements of %d bytes", n, unit)
	}
	w, err := newWin(c, onesided.Spec{Flavor: flavor, Part: osc.Part{Size: n * unit, Unit: unit}, Err: err}, info)
	if err != nil {
		return nil, nil, c.report(call, err)
	}
	own, err := SharedQuery[T](w, c.rank)
	return w, own, c.report(call, err)
}

// elementSize returns the size of a T that a window can hold.
func elementSize[T any]() (int, error) {
	t, err := datatype.Of[T]()
	if err != nil {
		return 0, err
	}
	_, size := t.Extent()
	if size == 0 {
		return 0, mpierr.New(ErrType, "the elements of a window must have a size, and %v has none", t)
	}
	return size, nil
}

// SharedQuery returns a rank's part of w, to load from and store to. ProcNull
// stands for the lowest rank whose part is not empty, among those that TypeShared
// would join with the caller. In a window that is not from WinAllocateShared, the
// slice is empty for a part that the caller cannot reach directly.
func SharedQuery[T any](w *Win, rank int) (part []T, _ error) {
	err := w.do("SharedQuery", func() error {
		size, err := elementSize[T]()
		if err != nil {
			return err
		}
		memory, _, err := w.query(rank)
		if err != nil {
			return err
		}
		if len(memory)%size != 0 {
			return mpierr.New(ErrType, "the part has %d bytes, which is no whole number of elements of %d", len(memory), size)
		}
		part = unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(memory))), len(memory)/size)
		return nil
	})
	return part, err
}

// query returns a rank's memory and displacement unit. It needs the lock.
func (w *Win) query(rank int) (memory []byte, unit int, _ error) {
	if w.window.Flavor() == FlavorDynamic {
		return nil, 0, mpierr.New(ErrRMAFlavor, "a dynamic window has no parts to share")
	}
	if rank == ProcNull {
		rank = w.window.FirstShared()
	}
	if err := checkRank(rank, w.size); err != nil {
		return nil, 0, err
	}
	memory, err := w.window.Expose(rank)
	return memory, w.window.Part(rank).Unit, err
}

// asWindow returns b's memory from displacement 0 to the end of its data, and its type's extent.
func (b Buffer) asWindow() (memory []byte, unit int, _ error) {
	if err := b.check(); err != nil || b.typ == nil {
		return nil, 1, err
	}
	_, extent := b.typ.Extent()
	lb, span := b.typ.TrueExtent()
	if lb < 0 || extent < 1 {
		return nil, 1, mpierr.New(ErrType, "a window needs a type that lies forwards from displacement 0, and %v does not; use Slice", b.typ)
	}
	if b.count == 0 || span == 0 {
		return nil, extent, nil
	}
	return unsafe.Slice((*byte)(b.origin), (b.count-1)*extent+lb+span), extent, nil
}

// newWin is given all of spec but its Comm and Info.
func newWin(c *Comm, spec onesided.Spec, info Info) (*Win, error) {
	if r := c.recorder(); r != nil {
		defer r.Leave(r.Enter(0))
	}
	own, err := c.forWindow()
	if err != nil {
		return nil, err
	}
	s := c.session
	w := &Win{engine: s.engine, counts: &s.instance.Windows.Counts, comm: own, size: c.Size(), own: spec.Part, info: Info{}}
	maps.Copy(w.info, info)
	spec.Comm, spec.Info = (*winComm)(own), w.info

	s.engine.Lock()
	defer s.engine.Unlock()
	own.windowOf = c.baseContext()
	if err = c.unusable(); err == nil { // it may have been revoked meanwhile
		w.window, w.module, err = s.instance.Windows.NewWindow(spec)
	}
	if err != nil {
		own.retire()
		return nil, err
	}
	return w, nil
}

// forWindow is a Dup that copies nothing.
func (c *Comm) forWindow() (*Comm, error) {
	if err := c.needIntra(); err != nil {
		return nil, err
	}
	if c.members.HasThreads() {
		return nil, mpierr.New(ErrComm, "the ranks of a window must be processes, not threads of one; use the communicator that Threads was called on")
	}
	context := c.session.instance.Contexts.New()
	if err := c.Bcast(Ptr(&context), 0); err != nil {
		return nil, err
	}
	return c.derive(context, c.rank, c.members, c.RemoteGroup().members), nil
}

// winComm is an onesided.Comm.
type winComm Comm

func (c *winComm) Rank() int            { return c.rank }
func (c *winComm) Size() int            { return c.members.Len() }
func (c *winComm) Process(rank int) int { return c.members.Proc(rank) }
func (c *winComm) Context() uint64      { return c.context }

func (c *winComm) Barrier() error {
	c.session.engine.Unlock()
	defer c.session.engine.Lock()
	return (*Comm)(c).Barrier()
}

func (c *winComm) Allgather(mine, all []byte) error {
	c.session.engine.Unlock()
	defer c.session.engine.Lock()
	return (*Comm)(c).Allgather(Slice(mine), Slice(all))
}
