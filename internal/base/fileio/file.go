package fileio

import (
	"cmp"
	"encoding/json"
	"log/slog"
	"maps"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/ompi-go/ompi-go/framework/io"
	"github.com/ompi-go/ompi-go/framework/registry"
	"github.com/ompi-go/ompi-go/mpierr"
)

// Spec is what a file is opened with.
type Spec struct {
	Comm   Comm
	Name   string
	Mode   io.Mode
	Hints  io.Hints
	Shared Pointer
	Err    error // a fault in the arguments; the rank takes part all the same
}

// File is an open file on one rank. It is the io.File of its module.
type File struct {
	Comm
	manager *Manager
	name    string
	mode    io.Mode
	log     *slog.Logger
	module  io.Module

	inCollective, written atomic.Bool

	// life is held shared by each call, so that none meets a change of the settings, or Close.
	life     sync.RWMutex
	closed   bool
	settings io.Settings
	inForce  io.Hints
	view     *view
	gaps     bool // in any rank's view
	shared   Pointer

	usedShared atomic.Bool // since the pointer was last 0 for certain

	mu       sync.Mutex
	position int // the individual pointer
	calls    []*Call
}

// Call is one that is under way.
type Call struct {
	Name       string
	Collective bool
}

// ErrClosed is the error of a call on a file that has been closed.
var ErrClosed = mpierr.New(mpierr.File, "the file has been closed")

// Open is called by all ranks of spec.Comm. If it fails on one, it fails on all.
func (m *Manager) Open(spec Spec) (*File, error) {
	f := &File{Comm: spec.Comm, manager: m, name: spec.Name, mode: spec.Mode, shared: spec.Shared, view: defaultView}
	f.settings.Hints = spec.Hints
	err := f.open(cmp.Or(spec.Err, checkMode(spec.Mode), checkName(spec.Name)))
	if err != nil && f.module != nil {
		_ = f.module.Close() // the first error is the one that matters
	}
	return f, err
}

func checkMode(mode io.Mode) error {
	switch {
	case mode >= io.Append<<1 || bits.OnesCount(uint(mode&(io.ReadOnly|io.WriteOnly|io.ReadWrite))) != 1:
		return mpierr.New(mpierr.Amode, "a mode must have just one of read-only, write-only and read-write, and no unknown bits")
	case mode&io.ReadOnly != 0 && mode&(io.Create|io.Excl) != 0:
		return mpierr.New(mpierr.Amode, "a file that is opened read-only cannot be created")
	case mode&io.ReadWrite != 0 && mode&io.Sequential != 0:
		return mpierr.New(mpierr.Amode, "a sequential file is either read or written")
	}
	return nil
}

func checkName(name string) error {
	if name == "" {
		return mpierr.New(mpierr.BadFile, "the name is empty")
	}
	return nil
}

// open lets the first rank go first, since only one can create the file.
func (f *File) open(err error) error {
	components := f.manager.components
	mode, chosen, hinted := sameAs(int(f.mode)), 0, 0
	if f.Rank() == 0 && err == nil {
		var entry *registry.Entry[io.Component]
		if entry, err = f.manager.choose(f.name, f.attach); err == nil {
			chosen, hinted = sameText(entry.Name).highest, len(f.settings.Hints)
			if f.mode&io.Append != 0 {
				f.position, err = f.module.Size()
			}
		}
	}
	if err := f.agree(err, &mode.highest, &mode.negatedLowest, &chosen, &hinted, &f.position); err != nil {
		return err
	}
	if err := mode.check("mode"); err != nil {
		return err
	}
	if f.settings.Hints, err = f.firstRanksHints(f.settings.Hints, hinted); err != nil {
		return err
	}
	i := slices.IndexFunc(components, func(e *registry.Entry[io.Component]) bool { return sameText(e.Name).highest == chosen })
	switch {
	case i < 0:
		err = mpierr.New(mpierr.NotSame, "this rank lacks the io component that rank 0 has chosen")
	case f.Rank() > 0:
		err = f.attach(components[i])
	default:
		f.usedShared.Store(f.position != 0)
		_ = f.shared.Set(f.position) // a pointer that fails says so when it is used
	}
	if err := f.agree(err); err != nil {
		return err
	}
	f.manager.engine.Lock()
	components[i].Taken = true
	f.manager.engine.Unlock()
	f.log.Info("taken", "file", f.name)
	return f.tune(f.settings)
}

func (f *File) attach(e *registry.Entry[io.Component]) error {
	f.log = e.Log
	module, err := e.Component.Module(f)
	if err == nil {
		f.module = module
	}
	return err
}

// firstRanksHints returns those of rank 0, which has so many.
func (f *File) firstRanksHints(own io.Hints, count int) (io.Hints, error) {
	hints := io.Hints{}
	if count == 0 {
		return hints, nil
	}
	text, _ := json.Marshal(own) // strings cannot fail
	theirs, err := f.BcastText(string(text), 0)
	return hints, cmp.Or(err, json.Unmarshal([]byte(theirs), &hints))
}

func (f *File) tune(s io.Settings) error {
	inForce, err := f.module.Tune(s)
	if err = f.agree(err); err == nil {
		f.settings, f.inForce = s, inForce
	}
	return err
}

// Name implements io.File.
func (f *File) Name() string { return f.name }

// Mode implements io.File.
func (f *File) Mode() io.Mode {
	if f.Rank() > 0 {
		return f.mode &^ (io.Create | io.Excl)
	}
	return f.mode
}

// GivenMode returns the mode that the file was opened with.
func (f *File) GivenMode() io.Mode { return f.mode }

// Hints implements io.File.
func (f *File) Hints() io.Hints { return f.settings.Hints }

// Dense implements io.File.
func (f *File) Dense() bool { return !f.gaps }

// Log implements io.File.
func (f *File) Log() *slog.Logger { return f.log }

// Moved implements io.File.
func (f *File) Moved() { f.manager.moves.Add(1) }

// Calls returns those that are under way. The caller may hold the instance's lock.
func (f *File) Calls() []*Call {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.calls)
}

// do makes a call. One that changes the file's settings waits for all others.
func (f *File) do(call Call, changes bool, body func() error) error {
	if call.Collective {
		if f.inCollective.Swap(true) { // to refuse it would not do, since ranks would refuse different ones
			err := mpierr.New(mpierr.NotSame, "goroutines have made collective calls on %q at once, which have no order", f.name)
			f.Fail(err)
			return err
		}
		defer f.inCollective.Store(false)
	}
	f.mu.Lock()
	f.calls = append(f.calls, &call)
	f.mu.Unlock()
	defer f.leave(&call)
	life := f.life.RLocker()
	if changes {
		life = &f.life
	}
	life.Lock()
	defer life.Unlock()
	if f.closed {
		return ErrClosed
	}
	return classify(body())
}

func (f *File) leave(call *Call) {
	f.Moved()
	f.mu.Lock()
	defer f.mu.Unlock()
	f.calls = slices.DeleteFunc(f.calls, func(other *Call) bool { return other == call })
}

// Settings returns the hints that are in force, and whether accesses are atomic.
func (f *File) Settings() (hints io.Hints, atomic bool, _ error) {
	err := f.do(Call{Name: "Info"}, false, func() error {
		hints, atomic = io.Hints{"filename": f.name}, f.settings.Atomic
		maps.Copy(hints, f.inForce)
		return nil
	})
	return hints, atomic, err
}

// SetHints adds hints, or replaces them.
func (f *File) SetHints(hints io.Hints) error {
	return f.do(Call{"SetInfo", true}, true, func() error {
		count := f.hintCount(hints)
		if err := f.agree(nil, &count); err != nil {
			return err
		}
		return f.addHints(hints, count)
	})
}

func (f *File) hintCount(hints io.Hints) int {
	if f.Rank() > 0 {
		return 0
	}
	return len(hints)
}

func (f *File) addHints(own io.Hints, count int) error {
	added, err := f.firstRanksHints(own, count)
	if err != nil || count == 0 {
		return err
	}
	s := f.settings
	s.Hints = maps.Clone(s.Hints)
	maps.Copy(s.Hints, added)
	return f.tune(s)
}

// SetAtomic turns atomic mode on or off.
func (f *File) SetAtomic(on bool) error {
	return f.do(Call{"SetAtomicity", true}, true, func() error {
		if err := f.agreeOn(nil, flag(on), "atomicity"); err != nil {
			return err
		}
		s := f.settings
		s.Atomic = on
		return f.tune(s)
	})
}

func flag(b bool) int {
	if b {
		return 1
	}
	return 0
}

// Bytes returns the size of the file.
func (f *File) Bytes() (size int, _ error) {
	err := f.do(Call{Name: "Size"}, false, func() (err error) {
		size, err = f.module.Size()
		return err
	})
	return size, err
}

// Truncate gives the file a size.
func (f *File) Truncate(size int) error { return f.resize("SetSize", size, io.Module.Truncate) }

// Allocate reserves storage from the start of the file.
func (f *File) Allocate(size int) error { return f.resize("Preallocate", size, io.Module.Allocate) }

func (f *File) resize(call string, size int, change func(io.Module, int) error) error {
	return f.do(Call{call, true}, true, func() (err error) {
		if size < 0 {
			err = mpierr.New(mpierr.Arg, "the size %d is negative", size)
		}
		if err := f.agreeOn(cmp.Or(err, f.permits(true), f.random()), max(size, 0), "size"); err != nil {
			return err
		}
		if f.Rank() == 0 {
			f.written.Store(true)
			err = change(f.module, size)
		}
		return f.agree(err)
	})
}

// permits returns an error unless the mode allows reading, or writing.
func (f *File) permits(writing bool) error {
	switch {
	case writing && f.mode&io.ReadOnly != 0:
		return mpierr.New(mpierr.ReadOnly, "%q is open only for reading", f.name)
	case !writing && f.mode&io.WriteOnly != 0:
		return mpierr.New(mpierr.Access, "%q is open only for writing", f.name)
	}
	return nil
}

// random returns an error if the file is sequential.
func (f *File) random() error {
	if f.mode&io.Sequential != 0 {
		return mpierr.New(mpierr.UnsupportedOperation, "%q is open as a sequential file, which has only its shared pointer", f.name)
	}
	return nil
}

// Sync returns when the writes of all ranks are on the storage device.
func (f *File) Sync() error {
	return f.do(Call{"Sync", true}, false, func() error {
		f.written.Store(false)
		return f.agree(f.module.Sync())
	})
}

// Close ends the file even if it fails. Unless all ranks call it together, it waits for nobody.
func (f *File) Close(together bool) error {
	return f.do(Call{"Close", together}, true, func() (err error) {
		if f.closed = true; f.written.Load() && f.manager.syncOnClose && f.mode&io.DeleteOnClose == 0 {
			err = f.module.Sync()
		}
		if err = cmp.Or(err, f.module.Close()); together {
			err = f.agree(err)
		}
		if f.mode&io.DeleteOnClose == 0 {
			return err
		}
		var removeErr error
		if f.Rank() == 0 {
			removeErr = f.module.Remove()
		}
		if together {
			removeErr = f.agree(removeErr)
		}
		return cmp.Or(err, removeErr)
	})
}
