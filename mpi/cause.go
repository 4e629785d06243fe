package mpi

import (
	"errors"

	"github.com/ompi-go/ompi-go/internal/base/collective"
	"github.com/ompi-go/ompi-go/internal/callsite"
	"github.com/ompi-go/ompi-go/mpierr"
)

// When a collective fails on one rank, the others get an error that only points
// there, and they may end the job before that rank has printed its own. So the
// cause goes to the job at once, before any other rank can know of the failure.

// placed is the cause of a collective's failure, with the line that made the call.
type placed struct {
	error
	place string
}

func (p placed) Error() string { return p.error.Error() + p.place }
func (p placed) Unwrap() error { return p.error }

// blame is explain for a call on c that is still on the stack. With one rank there
// is nobody to tell. It takes a nil c and a nil err.
func (c *Comm) blame(err error) error {
	if err == nil || c == nil || c.members.Len() == 1 && !c.inter {
		return err
	}
	return c.session.explain(nil, err)
}

// explain adds the line of the call to an error that has arisen in a collective
// on this rank, and tells the job. It returns any other error as it is. The owner
// is nil if the call is still on the stack.
func (s *Session) explain(owner collective.Owner, err error) error {
	_, told := errors.AsType[placed](err)
	switch class := mpierr.ClassOf(err); {
	case told, errors.Is(err, collective.ErrElsewhere), class == ErrProcFailed, class == ErrProcAborted, class == ErrRevoked, class == ErrSession,
		errors.Is(err, ErrDeadlock):
		return err
	}
	var site callsite.Site
	switch o := owner.(type) {
	case nil:
		site = s.instance.Sites.Here()
	case *valueRun:
		return s.explain(o.op, err)
	case *operation:
		site = s.instance.Sites.Site(&o.origin)
		site.Call = o.call
	default:
		return err
	}
	if _, named := errors.AsType[collective.Disagreement](err); named {
		err = placed{err, ""}
	} else {
		err = placed{err, site.Place}
	}
	s.instance.TellCause(site.Call+site.Place, mpierr.In(site.Call, err).Error())
	return err
}
