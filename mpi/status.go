package mpi

import (
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/mpierr"
)

// Status describes a message that was received or probed. Other operations
// give an empty one: AnySource, AnyTag and no bytes.
type Status struct {
	_           struct{}
	Source, Tag int
	Bytes       int // as packed, without padding; after a truncation, those that were stored
}

var (
	emptyStatus    = Status{Source: AnySource, Tag: AnyTag}
	procNullStatus = Status{Source: ProcNull, Tag: AnyTag}
)

func statusOf(s *pml.Status) Status {
	return Status{Source: int(s.Source), Tag: int(s.Tag), Bytes: s.Bytes}
}

// Count returns how many values of T the message holds.
func Count[T any](s Status) (int, error) {
	t, err := datatype.Of[T]()
	if err != nil {
		return Undefined, mpierr.In("Count", err)
	}
	return s.Count(t)
}

// Count returns how many items of t the message holds. If it ends inside an
// item, that is Undefined and an error of class ErrType.
func (s Status) Count(t *datatype.Type) (int, error) {
	switch {
	case t == nil:
		return Undefined, mpierr.In("Count", errNilType)
	case s.Bytes == 0:
		return 0, nil
	case t.Size() == 0 || s.Bytes%t.Size() != 0:
		return Undefined, mpierr.In("Count", mpierr.New(ErrType, "%d bytes are no whole number of %v", s.Bytes, t))
	}
	return s.Bytes / t.Size(), nil
}

// Elements returns how many basic elements the message holds if it is read as
// items of t, of which the last may be incomplete.
func (s Status) Elements(t *datatype.Type) (int, error) {
	if t == nil {
		return Undefined, mpierr.In("Elements", errNilType)
	}
	n, whole := t.Elements(s.Bytes)
	if !whole {
		return Undefined, mpierr.In("Elements", mpierr.New(ErrType, "%d bytes end inside an element of %v", s.Bytes, t))
	}
	return n, nil
}

var errNilType = mpierr.New(ErrType, "the datatype is nil")
