package cmpi

import (
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpierr"
)

// keyvalObject outlasts its freeing, since attributes and their callbacks may still use its handle.
type keyvalObject struct {
	mpi.Keyval[*object, Word]
	holders kind
}

func (c *call) keyval(w Word) *keyvalObject { return lookup(c, &c.keyvals, w) }

func (l *Library) newKeyval(holders kind, onDup, onDelete, extra Word) handle {
	k := &keyvalObject{holders: holders}
	h := l.keyvals.add(k)
	if onDup != 0 {
		k.OnDup = func(old *object, value Word) (Word, bool, error) {
			copied, keep, code := l.host.CopyAttribute(onDup, int32(old.handle), int32(h), extra, value)
			return copied, keep, callbackError(code)
		}
	}
	if onDelete != 0 {
		k.OnDelete = func(holder *object, value Word) error {
			return callbackError(l.host.DeleteAttribute(onDelete, int32(holder.handle), int32(h), value, extra))
		}
	}
	return h
}

func (k *keyvalObject) fits(holder kind) error {
	if k.holders != holder {
		return mpierr.New(mpi.ErrKeyval, "the key was made for another kind of object")
	}
	return nil
}

func (k *keyvalObject) set(holder *object, value Word) error {
	if err := k.fits(holder.kind); err != nil {
		return err
	}
	return k.Set(holder, value)
}

func (k *keyvalObject) delete(holder *object) error {
	if err := k.fits(holder.kind); err != nil {
		return err
	}
	return k.Delete(holder)
}

func (l *Library) attribute(holder *object, key handle, to Word) (bool, error) {
	k, err := l.keyvals.get(key)
	if err != nil {
		return false, err
	}
	if err := k.fits(holder.kind); err != nil {
		return false, err
	}
	value, found, err := k.Get(holder)
	if !found {
		return false, err
	}
	return answer(to, value)
}

func answer(to, value Word) (bool, error) {
	if to == 0 {
		return false, errNull
	}
	*at[Word](to) = value
	return true, nil
}

func (l *Library) commAttribute(comm *commObject, key handle, to Word) (bool, error) {
	switch key {
	case MPI_TAG_UB:
		return answer(to, addressOf(&l.answers.maxTag))
	case MPI_HOST:
		return answer(to, addressOf(&l.answers.host))
	case MPI_IO:
		return answer(to, addressOf(&l.answers.io))
	case MPI_WTIME_IS_GLOBAL:
		return answer(to, addressOf(&l.answers.globalClock))
	case MPI_LASTUSEDCODE:
		return answer(to, addressOf(&l.codes.last))
	case MPI_UNIVERSE_SIZE, MPI_APPNUM: // the standard lets them be unset
		return false, nil
	}
	return l.attribute(&comm.object, key, to)
}

func (l *Library) winAttribute(win *winObject, key handle, to Word) (bool, error) {
	switch key {
	case MPI_WIN_BASE:
		return answer(to, win.base)
	case MPI_WIN_SIZE:
		return answer(to, addressOf(&win.size))
	case MPI_WIN_DISP_UNIT:
		return answer(to, addressOf(&win.unit))
	case MPI_WIN_CREATE_FLAVOR:
		return answer(to, addressOf(&win.flavor))
	case MPI_WIN_MODEL:
		return answer(to, addressOf(&win.model))
	}
	return l.attribute(&win.object, key, to)
}
