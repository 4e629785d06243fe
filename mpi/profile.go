package mpi

import (
	"sync"

	"github.com/ompi-go/ompi-go/internal/profile"
)

// Region begins a part of the program that has a row of its own in the profile, and a bar in the trace,
// and returns the function that ends it. Regions may nest and overlap. With neither tool on, it does nothing.
//
//	defer session.Region("solve")()
func (s *Session) Region(name string) (end func()) {
	if s == nil || s.instance.Recorder == nil {
		return func() {}
	}
	r := s.instance.Recorder
	region := r.EnterRegion(name)
	return sync.OnceFunc(func() { r.Leave(region) })
}

// Each function that may take time begins by asking for the recorder, which is nil unless a Go
// program is being recorded. One that others call serves for them too, since the recorder reads the stack.

// recorded ends the record of a call that is too short for a defer, which takes some nanoseconds even if it is
// not reached. Such a function calls itself once more, and the recorder takes that for a part of the first call.
type recorded struct {
	recorder *profile.Recorder
	call     profile.Call
}

func (r recorded) err(err error) error {
	r.recorder.Leave(r.call)
	return err
}

func (r recorded) status(status Status, err error) (Status, error) { return status, r.err(err) }

func (r recorded) request(request Request) Request {
	r.recorder.Leave(r.call)
	return request
}

func (c *Comm) recorder() *profile.Recorder {
	if c == nil || c.session == nil {
		return nil
	}
	return c.session.recorder
}

func (w *Win) recorder() *profile.Recorder { return w.communicator().recorder() }

func (f *File) recorder() *profile.Recorder {
	if f.isNil() {
		return nil
	}
	return f.comm.session.recorder
}

func (m *Message) recorder() *profile.Recorder {
	if m == nil {
		return nil
	}
	return m.comm.recorder()
}

func (p *Persistent) recorder() *profile.Recorder {
	if p == nil {
		return nil
	}
	return p.comm.recorder()
}

func (r Request) recorder() *profile.Recorder {
	if r.op == nil {
		return nil
	}
	return r.op.session.recorder
}

func recorderOf(reqs []Request) *profile.Recorder {
	for i := range reqs {
		if o := reqs[i].op; o != nil {
			return o.session.recorder
		}
	}
	return nil
}
