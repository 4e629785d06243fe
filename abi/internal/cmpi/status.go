package cmpi

import (
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpierr"
)

// status reads one that the call cannot do without.
func (c *call) status(w Word) *status {
	if w == 0 || w == MPI_STATUS_IGNORE {
		c.fail(mpierr.New(mpi.ErrArg, "the status is null or MPI_STATUS_IGNORE"))
		return nil
	}
	return at[status](w)
}

// statusAt returns element i of an array of statuses, or nil if they are not wanted.
func statusAt(w Word, i int) *status {
	if w == 0 || w == MPI_STATUS_IGNORE {
		return nil
	}
	return &array[status](w, i+1)[i]
}

// fill leaves the error field alone, as the standard asks.
func (s *status) fill(from mpi.Status, canceled bool) {
	if s != nil {
		s.source, s.tag = int32(toC(from.Source)), int32(toC(from.Tag))
		s.set(from.Bytes, canceled)
	}
}

func (s *status) empty() {
	if s != nil {
		*s = status{source: MPI_ANY_SOURCE, tag: MPI_ANY_TAG}
	}
}

func (*call) putStatus(w Word, s mpi.Status) { statusAt(w, 0).fill(s, false) }

func orUndefined(n int, err error) int {
	if err != nil {
		return MPI_UNDEFINED
	}
	return n
}

func elements(s *status, t *typeObject) int {
	return orUndefined(mpi.Status{Bytes: s.bytes()}.Elements(t.Type))
}

// setElements finds by bisection the fewest bytes that hold n elements.
func setElements(s *status, t *typeObject, n int) error {
	perItem, _ := t.Elements(t.Size())
	if n < 0 || n > 0 && perItem == 0 {
		return mpierr.New(mpi.ErrCount, "a message cannot have %d elements of %v", n, t.Type)
	}
	low, high := 0, (n/max(perItem, 1)+1)*t.Size()
	for low < high {
		middle := low + (high-low)/2
		if held, _ := t.Elements(middle); held < n {
			low = middle + 1
		} else {
			high = middle
		}
	}
	s.set(low, s.canceled())
	return nil
}
