package mpi

import (
	"errors"
	"strings"

	"github.com/ompi-go/ompi-go/internal/base/collective"
	"github.com/ompi-go/ompi-go/mpierr"
)

// A call that knows its session returns its error through report, which names
// the call and counts the error for the metrics. An error that already names a
// call has been counted, so a call that passes on another's error counts once.
// None of this needs the lock.

// inner is the name of a call that another makes, and whose error that one may
// drop. Such an error counts only if the outer call returns it.
const inner = ""

// report returns err as that of the call, or nil. It takes a nil c.
func (c *Comm) report(call string, err error) error {
	if err == nil {
		return nil
	}
	return c.Session().report(call, err)
}

func (w *Win) report(call string, err error) error { return w.communicator().report(call, err) }

// report takes a nil s.
func (s *Session) report(call string, err error) error {
	if s != nil && err != nil && call != inner {
		if e, ok := errors.AsType[*Error](err); !ok || e.Call == inner {
			s.instance.Errors.Add(mpierr.ClassOf(err))
		}
		if errors.Is(err, collective.ErrElsewhere) {
			s.instance.WantCause()
		}
	}
	return mpierr.In(call, err)
}

// report is for the error that ends o. The library's own messages, which use
// side contexts, and the halves of any Sendrecv call are parts of a call that reports for them.
func (o *operation) report(err error) error {
	if o.comm != nil && o.comm.context%contextStep != 0 || strings.HasPrefix(o.call, "Sendrecv") {
		return mpierr.In(inner, err)
	}
	return o.session.report(o.call, err)
}

func (w *Win) communicator() *Comm {
	if w == nil {
		return nil
	}
	return w.comm
}

// commOf returns the communicator by which a holder belongs to a session, or nil.
func commOf(holder Holder) *Comm {
	switch holder := holder.(type) {
	case *Comm:
		return holder
	case *Win:
		return holder.communicator()
	}
	return nil
}
