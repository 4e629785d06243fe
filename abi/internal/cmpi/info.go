package cmpi

import (
	"encoding/hex"
	"maps"
	"slices"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpierr"
)

type infoObject struct {
	handle handle
	mpi.Info
	order []string // of the keys that the program has set, as it first did
}

// hints reads an info that the call is about; info reads one that may be null.
func (c *call) hints(w Word) *infoObject { return lookup(c, &c.infos, w) }

func (c *call) info(w Word) mpi.Info {
	if handle(w) != MPI_INFO_NULL {
		if hints := c.hints(w); hints != nil {
			return hints.Info
		}
	}
	return nil
}

func (c *call) putInfo(w Word, info mpi.Info) {
	if info == nil {
		info = mpi.Info{}
	}
	hints := &infoObject{Info: info}
	hints.handle = c.infos.add(hints)
	c.putHandle(w, hints.handle)
}

func (c *call) key(w Word) string {
	key := c.string(w)
	if key == "" || len(key) > MPI_MAX_INFO_KEY {
		c.fail(mpierr.New(mpi.ErrInfoKey, "a key has from 1 to %d characters, not %d", MPI_MAX_INFO_KEY, len(key)))
	}
	return key
}

func (i *infoObject) set(key, value string) error {
	if len(value) > MPI_MAX_INFO_VAL {
		return mpierr.New(mpi.ErrInfoValue, "a value has at most %d characters, not %d", MPI_MAX_INFO_VAL, len(value))
	}
	if _, found := i.Info[key]; !found {
		i.order = append(i.order, key)
	}
	i.Info[key] = value
	return nil
}

func (i *infoObject) delete(key string) error {
	if _, found := i.Info[key]; !found {
		return mpierr.New(mpi.ErrInfoNoKey, "there is no key %q", key)
	}
	delete(i.Info, key)
	i.order = slices.DeleteFunc(i.order, func(other string) bool { return other == key })
	return nil
}

func (i *infoObject) get(key string, room int, to Word) bool {
	value, found := i.Info[key]
	if found {
		putString(to, room, value)
	}
	return found
}

// getString is given the room at length, and leaves there the room that the whole value takes.
func (i *infoObject) getString(key string, length, to Word) (bool, error) {
	if length == 0 {
		return false, errNull
	}
	found := i.get(key, int(*at[int32](length)), to)
	if found {
		*at[int32](length) = int32(len(i.Info[key]) + 1)
	}
	return found, nil
}

func (i *infoObject) valueLength(key string, length Word) (bool, error) {
	if length == 0 {
		return false, errNull
	}
	value, found := i.Info[key]
	if found {
		*at[int32](length) = int32(len(value))
	}
	return found, nil
}

func (i *infoObject) nthKey(n int, to Word) error {
	if n < 0 || n >= len(i.Info) {
		return mpierr.New(mpi.ErrArg, "there is no key %d among %d", n, len(i.Info))
	}
	putString(to, MPI_MAX_INFO_KEY+1, i.keys()[n])
	return nil
}

// keys puts those that the library has set first.
func (i *infoObject) keys() []string {
	if len(i.order) == len(i.Info) {
		return i.order
	}
	ours := slices.DeleteFunc(slices.Sorted(maps.Keys(i.Info)), func(key string) bool { return slices.Contains(i.order, key) })
	return append(ours, i.order...)
}

func (l *Library) dupInfo(i *infoObject) handle {
	copied := &infoObject{Info: maps.Clone(i.Info), order: slices.Clone(i.order)}
	copied.handle = l.infos.add(copied)
	return copied.handle
}

func (c *call) setHex(i *infoObject, key string, value Word, size int) error {
	if !c.readable(value, size) {
		return c.err
	}
	return i.set(key, hex.EncodeToString(array[byte](value, size)))
}
