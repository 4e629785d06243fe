// Package check catches a program's mistakes: it knows which buffers operations own,
// and of which types and from which lines messages are. Those who run the operations
// call it, with the instance's lock held, and only if a check is on.
//
// An operation takes a Claim on each buffer as it starts, and may Seal one that must not
// change. At its end it calls Verify, and then Release.
package check

import (
	"errors"
	"runtime"
	"time"

	"github.com/ompi-go/ompi-go/framework/sizeclass"
	"github.com/ompi-go/ompi-go/internal/callsite"
	"github.com/ompi-go/ompi-go/mpierr"
	"github.com/ompi-go/ompi-go/params"
)

// Settings say which checks are on.
type Settings struct {
	Buffers, Types, Collectives, Buffering, Deadlocks bool

	// Aborts says that a mistake ends the job, and not just the call.
	Aborts bool

	// Standstill is how long ranks must have stood still to be in a deadlock.
	Standstill time.Duration
}

// Declare declares the parameters, in the scope of those that begin with mpi.
func Declare(mpi *params.Scope) Settings {
	all := mpi.Bool("check", false,
		"Catch the program's mistakes: this is the default of each switch that begins with mpi_check_; mpitest turns it on",
		params.Level(1), params.Uniform())
	part := func(name, help string) bool {
		return mpi.Bool("check_"+name, all, help+"; by default as mpi_check", params.Level(2), params.Uniform())
	}
	return Settings{
		Buffers:     part("buffers", "Catch a buffer that is changed or shared while an operation owns it"),
		Types:       part("types", "Compare the type signature of each message with that of its receive"),
		Collectives: part("collectives", "Compare the ranks' arguments before each collective, and fail it on all if they disagree"),
		Buffering:   part("buffering", "Buffer no standard send, so that a program which depends on that deadlocks"),
		Deadlocks:   part("deadlocks", "Report a deadlock as soon as it is certain, and fail the calls in it"),
		Aborts:      part("abort", "End the job at the first mistake that a check finds, instead of failing the call"),
		Standstill: mpi.Duration("check_deadlock_time", time.Second,
			"How long ranks must stand still to be in a deadlock; make it longer than any time.AfterFunc that would end their wait",
			params.Range(int(10*time.Millisecond), int(time.Hour)), params.Level(3), params.Uniform()),
	}
}

// Any reports whether some check is on.
func (s Settings) Any() bool { return s.Messages() || s.Collectives || s.Deadlocks }

// Messages reports whether some check must see every send and receive.
func (s Settings) Messages() bool { return s.Buffers || s.Types || s.Buffering }

// ErrDeadlock is the cause of a call that was failed because it could never have returned.
var ErrDeadlock = errors.New("deadlock")

// Host is a Checker's view of its instance.
type Host struct {
	Sites callsite.Finder
	Fatal func(error) // ends the job

	// SendLabel has a peer's Checker Learn a label, ahead of the messages that are sent after it. It keeps the bytes.
	SendLabel func(peer int, label []byte)
}

// Checker is one rank's part in the checks.
type Checker struct {
	Settings
	host  Host
	sites map[stack]*callsite.Site

	readers, writers index
	stages           sizeclass.Pool[[]byte]
	scratch          []byte

	labels labels
}

// New returns a Checker.
func New(settings Settings, host Host) *Checker {
	k := &Checker{Settings: settings, host: host, sites: map[stack]*callsite.Site{}, labels: newLabels()}
	k.stages.Limit = keptStages
	return k
}

// stack has room for all frames between the deepest checked call and the application.
type stack struct {
	callers [20]uintptr
	foreign uintptr
}

// maxSites bounds the stacks whose names are kept.
const maxSites = 1 << 14

// Here returns the site of the call that this goroutine is in. It allocates only for a new one.
func (k *Checker) Here() *callsite.Site {
	var s stack
	depth := runtime.Callers(2, s.callers[:])
	s.foreign = k.host.Sites.Caller()
	site := k.sites[s]
	if site == nil {
		if len(k.sites) == maxSites {
			clear(k.sites)
		}
		site = new(k.host.Sites.Of(append([]uintptr(nil), s.callers[:depth]...), s.foreign))
		k.sites[s] = site
	}
	return site
}

// Mistake ends the job if mistakes do. Otherwise it returns err, for the call to fail with.
func (k *Checker) Mistake(call string, err error) error {
	if k.Aborts {
		k.host.Fatal(mpierr.In(call, err))
	}
	return err
}

// name words a site, as in "Isend, at solver/main.go:12".
func name(site *callsite.Site) string { return site.Call + site.Place }
