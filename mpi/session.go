package mpi

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/framework/progress"
	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/internal/core/ranks"
	"github.com/ompi-go/ompi-go/internal/ft"
	"github.com/ompi-go/ompi-go/internal/hw"
	"github.com/ompi-go/ompi-go/internal/values"
	"github.com/ompi-go/ompi-go/mpierr"
)

// Session is one rank's part in a job, from Init to Finalize. All that the rank
// owns hangs off it.
type Session struct {
	engine *progress.Engine // its lock guards all that changes in a session and its objects
	pml    pml.Module
	errorState

	outgoing, incoming pml.Envelope     // for messages that need no operation
	elementMask        datatype.Element // all ones, or zero in a C program

	operations    operationPool
	slab          *slab // the one that new requests go in
	cellsLeft     uint32
	spareEvents   []*progress.Event
	buffered      *bsendPool
	bsendFailures bsendFailures
	lost          []int // the processes that have failed

	instance    *core.Instance
	comms       commList
	abandoned   ft.ContextSet
	world, self *Comm
	contexts    atomic.Uint64 // how many this process has made
	binding     func() hw.Binding
	codec       values.Codec

	clues  clues
	unseen unseenErrors

	finalize    sync.Once
	finalizeErr error
}

// Init joins the job that this process was launched in, or makes it a job of
// one. It waits for all ranks, and if it fails on one it fails on all.
func Init(opts ...Option) (*Session, error) {
	j, err := start(opts)
	if err != nil {
		_ = j.Abandon() // the first error is the one that matters
		return nil, err
	}
	return newSession(j), nil
}

func start(opts []Option) (*core.Instance, error) {
	var options core.Options
	for _, opt := range opts {
		if opt != nil {
			opt(&options)
		}
	}
	j, err := core.Start(options)
	return j, mpierr.In("Init", err)
}

func newSession(j *core.Instance) *Session {
	s := &Session{engine: j.Progress, pml: j.PML, instance: j, binding: hw.Current, elementMask: ^datatype.Element(0)}
	s.buffered, s.abandoned = s.newBsendPool(), ft.NewContextSet(j.Size)
	s.engine.Lock()
	defer s.engine.Unlock()
	s.world = s.newComm("world", worldContext, j.Rank, ranks.Range(0, j.Size))
	s.self = s.newComm("self", selfContext, 0, ranks.Range(j.Rank, 1))
	for proc := range j.Size {
		if j.Router.Lost(proc) != nil {
			s.lost = append(s.lost, proc)
		}
	}
	j.Router.OnLost(s.lose)
	j.Explain((*witness)(s))
	j.Failures.OnRevoke(s.revoke)
	j.Collectives.OnFailure(s.explain)
	return s
}

var errNilSession = mpierr.New(ErrSession, "the session is nil")

// World returns the communicator of all ranks, or nil if s is nil.
func (s *Session) World() *Comm {
	if s == nil {
		return nil
	}
	return s.world
}

// Self returns the communicator of this rank alone, or nil if s is nil.
func (s *Session) Self() *Comm {
	if s == nil {
		return nil
	}
	return s.self
}

// Finalize waits until every rank has called it or has failed, and releases all
// that the session holds. What is still pending fails. Later calls return the
// same result.
//
// It is safe to defer: during a panic it waits for nobody, and the other ranks
// see this one fail.
func (s *Session) Finalize() error {
	if s == nil {
		return mpierr.In("Finalize", errNilSession)
	}
	leave := s.instance.Finalize
	var attrErr error
	if unwinding() {
		leave = s.instance.Abandon
	} else {
		attrErr = cmp.Or(s.self.attrs.discard(), s.world.attrs.discard())
	}
	s.finalize.Do(func() {
		finalized := mpierr.New(ErrSession, "the session has been finalized")
		s.engine.Lock()
		s.setErr(finalized)
		s.engine.Unlock()

		err := leave()

		s.engine.Lock()
		defer s.engine.Unlock()
		s.finalizeErr = s.report("Finalize", cmp.Or(err, s.bsendFailures.first(), attrErr))
		for _, o := range s.operations.active() {
			o.finish(emptyStatus, finalized)
		}
	})
	return s.finalizeErr
}

// unwinding reports whether the caller was deferred by a goroutine that panics or exits.
func unwinding() bool {
	var callers [64]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers[:])])
	for {
		frame, more := frames.Next()
		if frame.Function == "runtime.gopanic" || frame.Function == "runtime.Goexit" {
			return true
		}
		if !more {
			return false
		}
	}
}
