package cmpi

import (
	"runtime"
	"sync"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpierr"
)

// attribute is a value, and the language that gave it.
type attribute struct {
	value Word
	form  valueForm
}

// as returns what a language sees. C gets a pointer to an integer of Fortran's.
func (a *attribute) as(form valueForm) Word {
	if form == asPointer && a.form != asPointer {
		return addressOf(&a.value)
	}
	return a.value
}

// keyvalObject outlasts its freeing, since attributes and their callbacks may still use its handle.
type keyvalObject struct {
	mpi.Keyval[*object, *attribute]
	holders kind

	copyProxy, deleteProxy Word // if not 0, they make the calls for Fortran or C++
}

func (c *call) keyval(w Word) *keyvalObject { return lookup(c, &c.keyvals, w) }

func (l *Library) newKeyval(holders kind, onDup, onDelete, extra Word) handle {
	k := &keyvalObject{holders: holders}
	h := l.keyvals.add(k)
	if onDup != 0 {
		k.OnDup = func(old *object, a *attribute) (*attribute, bool, error) {
			out, form := newCells(), a.form
			var code int
			if k.copyProxy != 0 {
				code = l.host.Call(k.copyProxy, [8]Word{onDup, Word(old.handle), Word(h), extra, Word(form), a.value, out.address(0), out.address(1)})
			} else {
				code = l.host.Call(onDup, [8]Word{Word(old.handle), Word(h), extra, a.as(asPointer), out.address(0), out.address(1)})
				if form = asPointer; out[0] == a.as(asPointer) {
					out[0], form = a.value, a.form
				}
			}
			return &attribute{out[0], form}, out.int(1) != 0, callbackError(code)
		}
	}
	if onDelete != 0 {
		k.OnDelete = func(holder *object, a *attribute) error {
			defer runtime.KeepAlive(a)
			if k.deleteProxy != 0 {
				return callbackError(l.host.Call(k.deleteProxy, [8]Word{onDelete, Word(holder.handle), Word(h), Word(a.form), a.value, extra}))
			}
			return callbackError(l.host.Call(onDelete, [8]Word{Word(holder.handle), Word(h), a.as(asPointer), extra}))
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

func (k *keyvalObject) set(holder *object, value Word, form valueForm) error {
	if err := k.fits(holder.kind); err != nil {
		return err
	}
	return k.Set(holder, &attribute{value, form})
}

func (k *keyvalObject) delete(holder *object) error {
	if err := k.fits(holder.kind); err != nil {
		return err
	}
	return k.Delete(holder)
}

func (l *Library) attribute(holder *object, key handle, to Word, form valueForm) (bool, error) {
	k, err := l.keyvals.get(key)
	if err != nil {
		return false, err
	}
	if err := k.fits(holder.kind); err != nil {
		return false, err
	}
	a, found, err := k.Get(holder)
	if !found {
		return false, err
	}
	return answer(to, a.as(form))
}

func answer(to, value Word) (bool, error) {
	if to == 0 {
		return false, errNull
	}
	*at[Word](to) = value
	return true, nil
}

// answerNumber gives a predefined attribute: to C its address, and to Fortran its value.
func answerNumber[T int32 | int](to Word, number *T, form valueForm) (bool, error) {
	if form == asPointer {
		return answer(to, addressOf(number))
	}
	return answer(to, Word(*number))
}

// answers are the predefined attributes of communicators.
type answers struct {
	maxTag, host, io, globalClock int32
	appNum, universeSize          launchersAnswer
}

// launchersAnswer is asked for on first use.
type launchersAnswer struct {
	once  sync.Once
	value int32
	known bool
}

func (a *launchersAnswer) give(to Word, form valueForm, ask func() (int, bool)) (bool, error) {
	a.once.Do(func() {
		value, known := ask()
		a.value, a.known = int32(value), known
	})
	if !a.known {
		return false, nil
	}
	return answerNumber(to, &a.value, form)
}

func (l *Library) commAttribute(comm *commObject, key handle, to Word, form valueForm) (bool, error) {
	switch cKey(key) {
	case MPI_TAG_UB:
		return answerNumber(to, &l.answers.maxTag, form)
	case MPI_HOST:
		return answerNumber(to, &l.answers.host, form)
	case MPI_IO:
		return answerNumber(to, &l.answers.io, form)
	case MPI_WTIME_IS_GLOBAL:
		return answerNumber(to, &l.answers.globalClock, form)
	case MPI_LASTUSEDCODE:
		return answerNumber(to, &l.codes.last, form)
	case MPI_UNIVERSE_SIZE:
		return l.answers.universeSize.give(to, form, l.session.Load().UniverseSize)
	case MPI_APPNUM:
		return l.answers.appNum.give(to, form, l.session.Load().AppNum)
	}
	return l.attribute(&comm.object, key, to, form)
}

func (l *Library) winAttribute(win *winObject, key handle, to Word, form valueForm) (bool, error) {
	switch cKey(key) {
	case MPI_WIN_BASE:
		return answer(to, win.base)
	case MPI_WIN_SIZE:
		return answerNumber(to, &win.size, form)
	case MPI_WIN_DISP_UNIT:
		return answerNumber(to, &win.unit, form)
	case MPI_WIN_CREATE_FLAVOR:
		return answerNumber(to, &win.flavor, form)
	case MPI_WIN_MODEL:
		return answerNumber(to, &win.model, form)
	}
	return l.attribute(&win.object, key, to, form)
}
