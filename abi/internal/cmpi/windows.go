package cmpi

import (
	"cmp"
	"errors"
	"sync"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpierr"
)

type winObject struct {
	object
	*mpi.Win

	// The predefined attributes, which C reads through pointers.
	base                Word
	size                int
	unit, flavor, model int32

	partsMu sync.Mutex
	parts   []*partFacts // those that C knows
}

func (c *call) win(w Word) *winObject {
	win := lookup(c, &c.wins, w)
	if win != nil {
		c.on = &win.object
	}
	return win
}

func (c *call) putWin(w Word, win *winObject) {
	win.handler.Store(c.handlers.find(MPI_ERRORS_ARE_FATAL))
	win.owner, win.handle = c.on.owner, c.wins.add(win)
	l := c.Library
	win.begin(func() error { return l.wins.release(win.handle) })
	c.putHandle(w, win.handle)
}

func (*Library) newWin(comm *commObject, flavor mpi.Flavor, base Word, size, unit int, info mpi.Info) (*winObject, error) {
	var memory []byte
	var fault error
	switch {
	case size < 0:
		fault = mpierr.New(mpi.ErrSize, "the size %d is negative", size)
	case unit < 1:
		fault = mpierr.New(mpi.ErrDisp, "the displacement unit %d is not positive", unit)
	case flavor == mpi.FlavorCreate && base == 0 && size > 0:
		fault = mpierr.New(mpi.ErrBase, "the window's base is null, but its size is %d", size)
	case flavor == mpi.FlavorCreate:
		memory = array[byte](base, size)
	}
	made, err := raw.NewWin(comm.Comm, flavor, osc.Part{Size: size, Unit: unit}, memory, info, fault)
	return &winObject{
		object: object{kind: winKind}, Win: made,
		base: base, size: size, unit: int32(unit), flavor: flavors[flavor], model: MPI_WIN_UNIFIED,
	}, err
}

func (l *Library) allocateWin(comm *commObject, flavor mpi.Flavor, size, unit int, info mpi.Info) (Word, *winObject, error) {
	win, err := l.newWin(comm, flavor, 0, size, unit, info)
	if err == nil {
		_, _, win.base, err = win.query(comm.Rank())
	}
	return win.base, win, err
}

func (win *winObject) query(rank int) (size, unit int, base Word, _ error) {
	memory, unit, err := raw.Query(win.Win, rank)
	return len(memory), unit, addressOfBytes(memory), err
}

func (win *winObject) attach(base Word, size int) error {
	_, err := win.Attach(bytesAt(base, size))
	return err
}

func (l *Library) freeWin(win *winObject) error {
	if err := win.DeleteAttributes(); err != nil {
		return err
	}
	win.unshare()
	err := win.Free()
	switch {
	case errors.Is(err, mpi.ErrRMASync):
		return err
	case !win.free():
		return l.wins.unknown(win.handle)
	case err != nil: // it has ended all the same
		l.keepForHandler(&win.object)
	}
	return cmp.Or(err, win.drop())
}

func (c *call) target(rank, disp, count, dtype Word) mpi.Target {
	target := mpi.Target{Rank: c.rank(rank), Disp: int(disp), Count: int(count), Type: datatype.Byte}
	if count != 0 {
		if t := c.dtype(dtype); t != nil {
			target.Type = t.Type
		}
	}
	return target
}

func (t *typeObject) one(w Word) mpi.Buffer { return buffer(w, 1, t.Type) }

func (t *typeObject) at(rank, disp int) mpi.Target {
	return mpi.Target{Rank: rank, Disp: disp, Count: 1, Type: t.Type}
}

func (c *call) assert(w Word) (all mpi.Assert) {
	for _, a := range assertions {
		if int(w)&a.bit != 0 {
			all, w = all|a.assert, w&^Word(a.bit)
		}
	}
	if w != 0 {
		c.fail(mpierr.New(mpi.ErrAssert, "the bits %#x are no assertions", w))
	}
	return all
}

func (c *call) lockKind(w Word) mpi.LockKind {
	if w == MPI_LOCK_SHARED {
		return mpi.LockShared
	}
	if w != MPI_LOCK_EXCLUSIVE {
		c.fail(mpierr.New(mpi.ErrLockType, "%d is neither MPI_LOCK_SHARED nor MPI_LOCK_EXCLUSIVE", asGiven(w)))
	}
	return mpi.LockExclusive
}
