package check

import (
	"cmp"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/osc"
)

// window is the module of a window whose accesses own their buffers until they
// are flushed, however soon the component is through with them. It is no osc.Direct,
// so that neither package mpi nor the C library goes round it.
type window struct {
	next
	checker *Checker
	open    []*access // those with no request
	spare   []*access
}

type next = osc.Module

// maxAccesses bounds the open ones of a window. Further ones are only compared with those.
const maxAccesses = 1 << 12

type access struct {
	window                  *window
	rank                    int
	result, origin, compare Claim
	done                    osc.Completion
}

// Window returns a module that checks the buffers of another's accesses.
func (k *Checker) Window(module osc.Module) osc.Module { return &window{next: module, checker: k} }

func (w *window) Put(origin datatype.Data, at osc.Target, done osc.Completion) error {
	return w.start(&osc.Update{Origin: origin}, at.Rank, done, func(done osc.Completion) error { return w.next.Put(origin, at, done) })
}

func (w *window) Get(result datatype.Data, at osc.Target, done osc.Completion) error {
	return w.start(&osc.Update{Result: result}, at.Rank, done, func(done osc.Completion) error { return w.next.Get(result, at, done) })
}

func (w *window) Accumulate(u osc.Update, at osc.Target, done osc.Completion) error {
	return w.start(&u, at.Rank, done, func(done osc.Completion) error { return w.next.Accumulate(u, at, done) })
}

func (w *window) start(buffers *osc.Update, rank int, done osc.Completion, start func(osc.Completion) error) error {
	var a *access
	if last := len(w.spare) - 1; last >= 0 {
		a, w.spare = w.spare[last], w.spare[:last]
	} else {
		a = &access{window: w}
	}
	a.rank, a.done = rank, done
	err := a.claim(buffers)
	switch {
	case err != nil:
	case done != nil:
		if err = start(a); err == nil {
			return nil
		}
	default:
		if err = start(nil); err == nil && len(w.open) < maxAccesses {
			w.open = append(w.open, a)
			return nil
		}
	}
	a.release()
	return err
}

// claim lets an operand be the access's own result, as in x = FetchAndOp(x).
func (a *access) claim(buffers *osc.Update) error {
	k := a.window.checker
	site := k.Here()
	if err := k.Claim(&a.result, buffers.Result, Writes, site); err != nil {
		return err
	}
	read := func(c *Claim, data datatype.Data) error {
		if other := k.claim(c, data, Reads, site); other != nil && other != &a.result {
			return k.Claim(c, data, Reads, site)
		}
		k.Seal(c)
		return nil
	}
	return cmp.Or(read(&a.origin, buffers.Origin), read(&a.compare, buffers.Compare))
}

func (a *access) release() {
	w := a.window
	for _, c := range [...]*Claim{&a.result, &a.origin, &a.compare} {
		w.checker.Release(c)
	}
	a.done, w.spare = nil, append(w.spare, a)
}

// end returns the outcome of an access that the component has ended with err.
func (a *access) end(err error) error {
	if k := a.window.checker; err == nil {
		err = cmp.Or(k.Verify(&a.origin), k.Verify(&a.compare))
	}
	a.release()
	return err
}

// Done implements osc.Completion.
func (a *access) Done(err error) {
	done := a.done
	done.Done(a.end(err))
}

// flushed ends the accesses to a rank or to All, after a flush that has returned err.
func (w *window) flushed(rank int, err error) error {
	left := w.open[:0]
	for _, a := range w.open {
		if rank == osc.All || a.rank == rank {
			err = a.end(err)
		} else {
			left = append(left, a)
		}
	}
	w.open = left
	return err
}

func (w *window) Flush(rank int, local bool) error { return w.flushed(rank, w.next.Flush(rank, local)) }
func (w *window) Unlock(rank int) error            { return w.flushed(rank, w.next.Unlock(rank)) }

// Fence looks at the buffers before other ranks' next epoch can write to them, if they lie in a window.
func (w *window) Fence(more bool) error {
	mistake := w.flushed(osc.All, nil)
	return cmp.Or(w.next.Fence(more), mistake)
}

func (w *window) Close() {
	w.next.Close()
	for _, a := range w.open {
		a.release()
	}
	w.open = nil
}
