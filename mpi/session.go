package mpi

import (
	"cmp"
	"runtime"
	"slices"
	"sync"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/framework/progress"
	"github.com/ompi-go/ompi-go/internal/check"
	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/internal/core/ranks"
	"github.com/ompi-go/ompi-go/internal/hw"
	"github.com/ompi-go/ompi-go/internal/profile"
	"github.com/ompi-go/ompi-go/internal/values"
	"github.com/ompi-go/ompi-go/mpierr"
)

// Session is one rank's part in a job, from Init to Finalize. All that the rank
// owns hangs off it.
type Session struct {
	engine *progress.Engine // its lock guards all that changes in a session and its objects
	pml    pml.Module
	errorState
	recorder *profile.Recorder // nil unless the calls of a Go program are recorded

	outgoing, incoming pml.Envelope     // for messages that need no operation
	elementMask        datatype.Element // all ones, or zero in a C program whose types are not checked
	foreign            bool

	operations    operationPool
	slab          *slab // the one that new requests go in
	cellsLeft     uint32
	spareEvents   []*progress.Event
	buffered      *bsendPool
	bsendFailures bsendFailures

	instance    *core.Instance
	comms       commList
	files       map[*File]struct{} // those that are open
	world, self *Comm
	parent      *Comm // nil unless the job has been spawned
	binding     func() hw.Binding
	codec       values.Codec

	checker     *check.Checker // nil unless a check is on
	spareChecks *checkedCall

	diagnostics diagnostics
	unseen      unseenErrors
	listeners   []*listener

	finalize    sync.Once
	finalizeErr error
	bsendErr    error // the first failure of a buffered send, when the session ended
	withdrawn   bool  // it has been finalized, and its instance has stayed open
}

// Init joins the job that this process was launched in, or makes it a job of
// one. It waits for all ranks, and if it fails on one it fails on all.
//
// While a session is open, Init returns another at once, which shares no message with
// it. So each library of a program can have its own; see [WithName]. After the last
// Finalize, Init works again on all ranks together. It does not under PMIx, nor after
// [Main] under any other launcher than mpirun-go.
func Init(opts ...Option) (*Session, error) {
	instance, s, err := start(opts)
	if err != nil {
		_ = instance.Abandon() // the first error is the one that matters
		return nil, err
	}
	return s, nil
}

func start(opts []Option) (*core.Instance, *Session, error) {
	options := gather(opts)
	instance, err := core.Start(options)
	if err != nil {
		return instance, nil, mpierr.In("Init", err)
	}
	s := newSession(instance, options.Name)
	return instance, s, mpierr.In("Init", instance.JoinParent(s.joinParent))
}

func newSession(instance *core.Instance, name string) *Session {
	s := &Session{engine: instance.Progress, pml: instance.PML, instance: instance, binding: hw.Current, elementMask: ^datatype.Element(0)}
	if instance.Recorder != nil {
		if s.pml = instance.Recorder.PML(); instance.Sites.Foreign == nil {
			s.recorder = instance.Recorder
		}
	}
	if s.checker = instance.Checker; instance.Checks.Messages() {
		s.pml = &checkedPML{s.pml, instance.Checker}
	}
	s.buffered = s.newBsendPool()
	s.engine.Lock()
	defer s.engine.Unlock()
	world, self := instance.Attach((*coreSession)(s), name)
	s.world = s.newComm("world", world, instance.Rank, ranks.Range(0, instance.Size))
	s.self = s.newComm("self", self, 0, ranks.Range(instance.Rank, 1))
	instance.Collectives.OnFailure(s.explain)
	return s
}

var errNilSession = mpierr.New(ErrSession, "the session is nil")

// usable returns why s cannot be used, or nil. It takes a nil s, and the lock.
func (s *Session) usable() error {
	if s == nil {
		return errNilSession
	}
	s.engine.Lock()
	defer s.engine.Unlock()
	return s.err()
}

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

// Finalize releases all that the session holds. What is still pending fails. Later calls return
// the same result. For the process's last session it first waits until every rank has finalized its
// last or has failed, and until other jobs have freed what they share with this one.
//
// It is safe to defer: during a panic it waits for nobody, and the other ranks
// see this one fail.
func (s *Session) Finalize() error {
	if s == nil {
		return mpierr.In("Finalize", errNilSession)
	}
	abandons := unwinding()
	var attrErr error
	if !abandons {
		attrErr = cmp.Or(s.self.attrs.discard(), s.world.attrs.discard())
	}
	s.finalize.Do(func() {
		fileErr := s.closeFiles(abandons)
		err := cmp.Or(s.leave(abandons), fileErr)
		s.engine.Lock()
		defer s.engine.Unlock()
		s.finalizeErr = s.report("Finalize", cmp.Or(err, s.bsendErr, attrErr))
	})
	return s.finalizeErr
}

var errFinalized = mpierr.New(ErrSession, "the session has been finalized")

// leave gives back the session's reference to its instance. To abandon that ends all its sessions.
func (s *Session) leave(abandons bool) error {
	s.engine.Lock()
	s.setErr(errFinalized)
	if !abandons {
		s.engine.Unlock()
		return s.instance.Finalize((*coreSession)(s))
	}
	for _, sibling := range (*coreSession)(s).siblings() {
		sibling.setErr(errFinalized)
	}
	s.engine.Unlock()
	return s.instance.Abandon()
}

// unwinding reports whether the caller was deferred by a goroutine that panics or exits.
func unwinding() bool {
	var callers [64]uintptr
	return slices.ContainsFunc(callers[:runtime.Callers(2, callers[:])], func(pc uintptr) bool {
		name := runtime.FuncForPC(pc - 1).Name()
		return name == "runtime.gopanic" || name == "runtime.Goexit"
	})
}
