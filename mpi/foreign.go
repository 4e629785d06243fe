package mpi

import (
	"unsafe"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/internal/base/onesided"
	"github.com/ompi-go/ompi-go/internal/profile"
)

// Foreign is what a binding to another language needs beyond the rest of this
// package. It trusts raw addresses, so a Go program has no use for it.
type Foreign struct{ session *Session }

// InitForeign is [Init] for a program that is not in Go. Its buffers match those of any basic type, but for mpi_check_types.
func InitForeign(opts ...Option) (*Session, Foreign, error) {
	s, err := Init(append([]Option{final}, opts...)...)
	if err == nil {
		if s.foreign = true; !s.instance.Checks.Types {
			s.elementMask = 0
		}
	}
	return s, Foreign{s}, err
}

// Exact reports whether a tool wants the caller of every call.
func (f Foreign) Exact() bool { return f.session.instance.Sites.Exact }

// Recorder returns nil unless there is to be a profile or a trace. The binding tells it of its calls.
func (f Foreign) Recorder() *profile.Recorder { return f.session.instance.Recorder }

// Buffer is count items of t with displacement 0 at origin. Nothing is checked.
func (Foreign) Buffer(origin unsafe.Pointer, count int, t *datatype.Type) Buffer {
	return Buffer{origin: origin, count: count, typ: t}
}

// Faulty is a Buffer that fails with err in a call that uses it.
func (Foreign) Faulty(err error) Buffer { return faulty(err) }

// Succeeded equals the request of every send that was done at once.
func (Foreign) Succeeded() Request { return succeeded(emptyStatus) }

// NewWin makes a window with any displacement unit, whose allocated memory goes when it is freed.
// The memory is that of FlavorCreate. A rank whose arguments have a fault takes part all the same.
func (Foreign) NewWin(c *Comm, flavor Flavor, part osc.Part, memory []byte, info Info, fault error) (*Win, error) {
	return newWin(c, onesided.Spec{Flavor: flavor, Part: part, Memory: memory, Err: fault, Foreign: true}, info)
}

// Query is SharedQuery in bytes, with the rank's displacement unit.
func (Foreign) Query(w *Win, rank int) (memory []byte, unit int, _ error) {
	err := w.do("SharedQuery", func() (err error) {
		memory, unit, err = w.query(rank)
		return err
	})
	return memory, unit, err
}

// Mapped returns a rank's part of w and its displacement unit, if the part is mapped here
// and this process has locked it. Then a put or a get is a copy, and a flush is a memory
// barrier. That holds until the next Unlock, UnlockAll or Free, or until Mapped is asked
// again and says otherwise, as it does after a revocation or a death in the window.
// It takes no lock, and the memory stays mapped until Free.
func (Foreign) Mapped(w *Win, rank int) (memory []byte, unit int, ok bool) {
	if w.isNil() || !w.window.Locked(rank) {
		return nil, 0, false
	}
	memory, unit = w.window.Direct.Of(rank).Memory()
	return memory, unit, true
}

// BsendPool accounts for the copies that buffered sends make.
type BsendPool interface {
	// Attach bounds them as a buffer of that size would; a negative one grows as needed.
	Attach(size int)

	// Detach undoes that, and is a Flush.
	Detach() error

	// Flush and Iflush wait for the copies that it has now.
	Flush() error
	Iflush() Request
}

// SessionPool returns the pool of the session.
func (f Foreign) SessionPool() BsendPool { return f.session.buffered }

// NewPool returns a pool that counts only while it has a buffer, for the communicators that SharePool gives it.
func (f Foreign) NewPool() BsendPool { return f.session.newBsendPool() }

// SharePool has a c that is not in use yet take one from NewPool, whenever its own has no buffer.
func (Foreign) SharePool(c *Comm, pool BsendPool) { c.ownBsendPool().shared = pool.(*bsendPool) }

// CommPool returns c's own, which counts only while it has a buffer.
func (Foreign) CommPool(c *Comm) BsendPool { return c.ownBsendPool() }

// RawAbort returns the descriptor of the connection to the launcher, or 0, and what
// to write there to end the job with a code. It is for where Go cannot run.
func (f Foreign) RawAbort(code int) (socket int, message []byte) {
	return f.session.instance.RawAbort(code)
}

// Abort is [Comm.Abort] with a reason.
func (f Foreign) Abort(code int, reason error) { f.session.instance.Abort(code, reason) }

// Lane returns a duplicate of c that takes no communication. Ranks that give the same
// number get the same one, so each may ask only once. Its context is a hash, and as unlikely
// to be another's as those of two jobs are.
func (Foreign) Lane(c *Comm, number int) *Comm {
	context := (digest(c.context, number) | 1<<63) &^ (contextStep - 1)
	return c.derive(context, c.rank, c.members, c.RemoteGroup().members)
}
