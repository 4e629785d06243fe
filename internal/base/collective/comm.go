package collective

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/framework/registry"
	"github.com/ompi-go/ompi-go/internal/base/sealed"
	"github.com/ompi-go/ompi-go/internal/core/ranks"
	"github.com/ompi-go/ompi-go/internal/profile"
)

// PreferenceKey is the Info key that reorders a communicator's components. Those
// that it lists are asked first, and those after a ^ not at all: "han,^shm,tuned".
const PreferenceKey = "ompi_comm_coll_preference"

// Spec describes a communicator.
type Spec struct {
	Context uint64
	Rank    int
	Members ranks.List
	Remote  ranks.List // empty except on an intercommunicator
	Info    map[string]string
	Threads bool   // the ranks are goroutines
	Revoke  func() // if not nil, ends the communicator on all its ranks
}

// Comm is one rank's side of a communicator's collectives. It is the coll.Comm
// that components see.
type Comm struct {
	sealed.Mark
	rt       *Runtime
	err      error
	fault    error // why this rank had to revoke it
	failures int   // the runtime's count when err was last brought up to date

	blocked bool // a blocking call is under way
	queued  int  // blocking calls that wait for it to end
	running int  // calls of any kind
	freed   bool

	entered            uint32           // calls, but for persistent ones
	history            *profile.History // nil until a call is recorded
	calls, persistents uint32           // how many have been given a tag

	generals [2][coll.NumOps]*plan // the standing plans of calls that do not block, and of those that do
	current  generalCall           // the blocking call of a General
	pending  []*generalCall        // those that do not block, oldest first
	polled   bool                  // it is among the runtime's generals
	cache    cache

	failedAllreduces int

	spec      Spec
	peers     *ranks.List
	modules   []module
	subgroups []coll.Subgroup // from index NodeLeaders up; nil until one is asked for
}

// module is a component's place in the stack of a communicator.
type module struct {
	entry  *registry.Entry[coll.Component]
	module coll.Module
	absent error // why there is no module
}

// NewComm stacks the modules of a communicator. It involves no communication.
func (rt *Runtime) NewComm(spec Spec) *Comm {
	c := &Comm{rt: rt, spec: spec}
	c.current.comm = c
	if c.peers = &c.spec.Members; spec.Remote.Len() > 0 {
		c.peers = &c.spec.Remote
	}
	c.modules = make([]module, len(rt.stack.Usable()))
	for i, e := range rt.stack.Usable() {
		c.modules[i].entry = e
	}
	if preference, ok := spec.Info[PreferenceKey]; ok {
		c.prefer(preference)
	}
	for i := range c.modules {
		if m := &c.modules[i]; m.absent == nil {
			m.module, m.absent = m.entry.Component.Module(c)
			m.entry.Taken = m.entry.Taken || m.absent == nil
		}
		c.modules[i].log(c)
	}
	return c
}

// log says whether the module is in the stack of c, and why not.
func (m *module) log(c *Comm) {
	switch log := m.entry.Log; {
	case !log.Enabled(context.Background(), slog.LevelInfo):
	case m.absent != nil:
		log.Info("not taken", "comm", c, "reason", m.absent)
	default:
		log.Info("taken", "comm", c, "priority", m.entry.Priority)
	}
}

func (c *Comm) prefer(preference string) {
	first, excluded, _ := strings.Cut(preference, "^")
	names := func(list string) []string {
		return strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' || r == '^' })
	}
	find := func(name string) int {
		i := slices.IndexFunc(c.modules, func(m module) bool { return m.entry.Name == name || slices.Contains(m.entry.Aliases, name) })
		if i < 0 && c.spec.Rank == 0 {
			c.rt.stack.Log().Warn("ignoring a component that is not in use", "info", PreferenceKey, "component", name)
		}
		return i
	}
	for _, name := range slices.Backward(names(first)) {
		if i := find(name); i >= 0 {
			m := c.modules[i]
			c.modules = slices.Insert(slices.Delete(c.modules, i, i+1), 0, m)
		}
	}
	for _, name := range names(excluded) {
		if i := find(name); i >= 0 {
			c.modules[i].absent = framework.Decline("excluded by the communicator's %s = %s", PreferenceKey, preference)
		}
	}
}

func declined(err error) bool {
	_, ok := errors.AsType[*framework.Refusal](err)
	return ok
}

// Rank implements coll.Comm.
func (c *Comm) Rank() int { return c.spec.Rank }

// Size implements coll.Comm.
func (c *Comm) Size() int { return c.spec.Members.Len() }

// RemoteSize implements coll.Comm.
func (c *Comm) RemoteSize() int { return c.spec.Remote.Len() }

// Process implements coll.Comm.
func (c *Comm) Process(rank int) int { return c.spec.Members.Proc(rank) }

// Context implements coll.Comm.
func (c *Comm) Context() uint64 { return c.spec.Context }

// Info implements coll.Comm.
func (c *Comm) Info(key string) (string, bool) {
	value, ok := c.spec.Info[key]
	return value, ok
}

// Hints returns all that Info can, for a plugin. The caller must not change it.
func (c *Comm) Hints() map[string]string { return c.spec.Info }

// Err implements coll.Comm.
func (c *Comm) Err() error {
	if c.failures != c.rt.failures {
		c.refreshErr()
	}
	return c.err
}

func (c *Comm) refreshErr() {
	c.failures = c.rt.failures
	if c.err != nil {
		return
	}
	c.err = c.rt.closed
	for _, proc := range c.rt.lost {
		if c.err == nil && (c.spec.Members.Rank(proc) >= 0 || c.spec.Remote.Rank(proc) >= 0) {
			c.err = c.rt.router.Lost(proc)
		}
	}
}

// Fail ends the operations that are under way with err, and all later ones.
func (c *Comm) Fail(err error) {
	c.err = err
	c.rt.abortFailed()
}

// Free releases the modules as soon as no operation is under way. None may be started after it.
func (c *Comm) Free() {
	c.freed = true
	c.running++
	c.leave()
}

// Hold keeps c's modules until release is called, for a call that will start further steps.
func (c *Comm) Hold() (release func()) {
	c.running++
	return c.leave
}

// leave ends one of the running calls.
func (c *Comm) leave() {
	if c.running--; c.freed && c.running == 0 {
		c.release()
	}
}

func (c *Comm) release() {
	for _, m := range c.modules {
		if freer, ok := m.module.(coll.Freer); ok && m.absent == nil && c.rt.closed == nil {
			freer.Free()
		}
	}
	c.modules, c.cache = nil, cache{}
	clear(c.generals[:])
}

// String describes the communicator in logs.
func (c *Comm) String() string { return fmt.Sprintf("%#x", c.spec.Context) }
