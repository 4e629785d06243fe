package onesided

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/framework/overlay"
	"github.com/ompi-go/ompi-go/internal/shmem/heapmap"
	"github.com/ompi-go/ompi-go/mpierr"
)

// Spec is what one rank brings to a new window.
type Spec struct {
	Comm   Comm
	Flavor osc.Flavor
	Info   map[string]string
	Part   osc.Part
	Memory []byte // of FlavorCreate
	Err    error  // what is wrong with this rank's arguments; it takes part all the same

	// Foreign says that the application is not in Go. Its memory is unmapped when the
	// window is freed, and an access may run on from one attached region into
	// another that touches it, as two Go slices may do by chance.
	Foreign bool
}

// NewWindow is called by all ranks of spec.Comm. If it fails on one, it fails on all.
func (m *Manager) NewWindow(spec Spec) (*Window, osc.Module, error) {
	if m.err != nil {
		return nil, nil, m.err
	}
	w := &Window{Comm: spec.Comm, flavor: spec.Flavor, info: spec.Info, foreign: spec.Foreign, manager: m, rank: spec.Comm.Rank()}
	for rank := range spec.Comm.Size() {
		if w.lost(rank) != nil {
			w.hurt.Store(true)
		}
		if rank == w.rank {
			w.self = len(w.local)
		}
		if m.host.Topology.IsLocal(spec.Comm.Process(rank)) {
			w.local = append(w.local, rank)
		}
	}
	m.windows[spec.Comm.Context()] = w
	if err := cmp.Or(w.create(&spec), w.Err()); err != nil {
		w.Close(err)
		return nil, nil, err
	}
	w.Epochs = Epochs{window: w, module: w.module, ranks: make([]permit, w.Size())}
	w.Direct = newDirect(w, w.module)
	return w, w.module, nil
}

// create has three stages, and the ranks agree after each that all is well.
func (w *Window) create(spec *Spec) error {
	const size, unit, flavor, spread, private, words = 0, 1, 2, 3, 4, 5
	mine := [words]int{size: spec.Part.Size, unit: spec.Part.Unit, flavor: int(spec.Flavor)}
	if spec.Info["alloc_shared_noncontig"] == "true" {
		mine[spread] = 1
	}
	if spec.Info["alloc_shm"] == "false" && spec.Flavor != osc.FlavorShared {
		mine[private] = 1
	}
	all, err := w.agree(cmp.Or(w.initNode(), spec.Err, checkPart(spec)), mine[:]...)
	if err != nil {
		return err
	}
	plan := layout{parts: make([]osc.Part, len(all)), spread: true}
	for rank, theirs := range all {
		if theirs[flavor] != all[0][flavor] {
			return mpierr.New(mpierr.NotSame, "ranks 0 and %d ask for different flavors of window", rank)
		}
		plan.parts[rank] = osc.Part{Size: theirs[size], Unit: theirs[unit]}
		plan.spread = plan.spread && theirs[spread] != 0
		plan.private = plan.private || theirs[private] != 0
	}
	if _, err := w.agree(w.place(plan, spec.Memory)); err != nil {
		return err
	}

	index, err := w.choose()
	if all, err = w.agree(err, index); err != nil {
		return err
	}
	for rank, theirs := range all {
		if theirs[0] != all[0][0] {
			return mpierr.New(mpierr.NotSame, "ranks 0 and %d chose different osc components", rank)
		}
	}
	return nil
}

func checkPart(spec *Spec) error {
	const modest = 1 << 30
	switch size := spec.Part.Size; {
	case size < 0:
		return mpierr.New(mpierr.Size, "a window cannot have %d bytes", size)
	case spec.Part.Unit < 1:
		return mpierr.New(mpierr.Disp, "the displacement unit must be at least 1 byte, not %d", spec.Part.Unit)
	case size > modest && spec.Flavor != osc.FlavorCreate:
		return heapmap.Probe(size)
	}
	return nil
}

// agree returns the numbers of every rank, unless one of them has failed.
func (w *Window) agree(failure error, numbers ...int) ([][]int, error) {
	if w.err != nil {
		return nil, w.err
	}
	const intSize = 8
	words, size := 1+len(numbers), w.Size()
	sent, received := overlay.Aligned(words*intSize), overlay.Aligned(size*words*intSize)
	mine, table := overlay.Slice[int](sent, words), overlay.Slice[int](received, size*words)
	if copy(mine[1:], numbers); failure != nil {
		mine[0] = int(mpierr.ClassOf(failure))
	}
	if err := w.Allgather(sent, received); err != nil {
		return nil, cmp.Or(failure, err)
	}
	all := make([][]int, size)
	for rank := range all {
		if class := table[rank*words]; class != 0 {
			return nil, w.explain(failure, rank, mpierr.Class(class))
		}
		all[rank] = table[rank*words+1 : (rank+1)*words]
	}
	return all, w.err
}

// explain tells those that have not failed themselves why the culprit has.
func (w *Window) explain(failure error, culprit int, class mpierr.Class) error {
	const length = 256
	mine, all := make([]byte, length), make([]byte, length*w.Size())
	if failure != nil {
		copy(mine, failure.Error())
	}
	if err := w.Allgather(mine, all); err != nil || failure != nil {
		return cmp.Or(failure, err)
	}
	reason := bytes.TrimPrefix(bytes.TrimRight(all[culprit*length:][:length], "\x00"), []byte(class.Error()+": "))
	return mpierr.New(class, "on rank %d: %s", culprit, reason)
}

func (w *Window) initNode() (err error) {
	for _, e := range w.manager.stack.Usable() {
		if sharer, ok := e.Component.(osc.Sharer); ok && len(w.local) > 1 {
			if hooks := sharer.Hooks(); hooks != nil {
				w.node, err = hooks.Init(w)
				return err
			}
		}
	}
	return nil
}

// layout is what the ranks have agreed on about a window's memory.
type layout struct {
	parts   []osc.Part
	spread  bool // the parts of a shared window may each start a page
	private bool // the memory is not to be shared
}

// place gives the window its table and its memory.
func (w *Window) place(plan layout, own []byte) error {
	if err := w.canShare(); err != nil {
		return err
	}
	w.parts, w.own = plan.parts, own
	if node := w.node; node != nil {
		table, scratch, err := node.Gather(plan.parts, len(w.local)*gateSize)
		if err != nil {
			return err
		}
		shared, err := w.share(node, plan)
		if err = cmp.Or(err, w.err); err != nil {
			return err
		}
		if w.parts = table; shared {
			w.gates.all = overlay.Slice[gate](scratch, len(w.local))
			w.gates.mine = &w.gates.all[w.self]
			return w.takeViews()
		}
	}
	if size := plan.parts[w.rank].Size; size > 0 && w.flavor != osc.FlavorCreate {
		return w.allocatePrivate(size)
	}
	return nil
}

// takeViews finds the parts that the hooks have allocated or detected.
func (w *Window) takeViews() (err error) {
	for i := range w.local {
		w.views = append(w.views, w.node.Query(i))
	}
	if w.flavor == osc.FlavorShared {
		err = w.exposeAll()
	}
	if err == nil && w.flavor != osc.FlavorCreate {
		w.own, err = w.expose(w.views[w.self])
	}
	return err
}

func (w *Window) share(node osc.Node, plan layout) (bool, error) {
	switch {
	case w.err != nil:
		return false, w.err
	case plan.private || w.flavor == osc.FlavorDynamic:
		return false, nil
	case w.flavor == osc.FlavorCreate:
		return node.Detect(plan.parts, w.manager.unalias(w.own))
	case plan.spread:
		return true, node.Allocate(plan.parts, os.Getpagesize())
	case w.flavor == osc.FlavorShared:
		return true, node.Allocate(plan.parts, 1)
	default:
		return true, node.Allocate(plan.parts, overlay.CacheLine)
	}
}

// canShare returns why a window that must be shared cannot be.
func (w *Window) canShare() error {
	const cure = "split the communicator first, with SplitType and TypeShared"
	switch off := w.manager.host.Memory.Off(); {
	case w.flavor != osc.FlavorShared || w.Size() == 1:
		return nil
	case len(w.local) < w.Size():
		return mpierr.New(mpierr.RMAShared, "only %d of the %d ranks are on the node of rank %d; %s", len(w.local), w.Size(), w.rank, cure)
	case off != nil:
		return mpierr.New(mpierr.RMAShared, "shared memory is off (%w); %s", off, cure)
	case w.node == nil:
		return mpierr.New(mpierr.RMAShared, "no osc component shares memory (%s); see the osc parameter", w.manager.stack.Explain())
	}
	return nil
}

// choose makes the module, and returns the index of its component.
func (w *Window) choose() (int, error) {
	var refusals []string
	for i, e := range w.manager.stack.Usable() {
		module, err := e.Component.Module(w)
		if err == nil {
			e.Log.Info("taken", "window", w.Context())
			e.Taken = true
			w.Register(module)
			w.module, w.component = module, e.Name
			w.inTransit = w.handler != nil && w.foreign // transfers keep a part in the heap alive
			return i, nil
		}
		w.roles = roles{}
		if _, declined := errors.AsType[*framework.Refusal](err); !declined {
			return 0, fmt.Errorf("osc %s: %w", e.Name, err)
		}
		e.Log.Info("not taken", "window", w.Context(), "reason", err)
		refusals = append(refusals, e.Name+": "+err.Error())
	}
	return 0, mpierr.New(mpierr.Win, "no osc component can serve this window (%s); see the osc parameter", w.manager.stack.Explain(refusals...))
}
