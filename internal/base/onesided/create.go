package onesided

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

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
			w.failed.Store(true)
		}
		if rank == w.rank {
			w.self = len(w.local)
		}
		if m.host.Topology.IsLocal(spec.Comm.Process(rank)) {
			w.local = append(w.local, rank)
		}
	}
	if spec.Flavor == osc.FlavorDynamic {
		w.regions = newRegions()
	}
	m.windows[spec.Comm.Context()] = w
	if err := cmp.Or(w.create(&spec), w.Err()); err != nil {
		w.Close(err)
		return nil, nil, err
	}
	if m.Wrap != nil {
		w.module = m.Wrap(w.module)
	}
	w.Epochs = Epochs{window: w, module: w.module, ranks: make([]permit, w.Size())}
	w.Direct = newDirect(w, w.module)
	return w, w.module, nil
}

// create exchanges the parts, places the memory and chooses the module. The ranks
// agree after each step that may fail on one alone.
func (w *Window) create(spec *Spec) error {
	const size, unit, flavor, spread, private, hooked, words = 0, 1, 2, 3, 4, 5, 6
	mine := [words]int{size: spec.Part.Size, unit: spec.Part.Unit, flavor: int(spec.Flavor)}
	if spec.Info["alloc_shared_noncontig"] == "true" {
		mine[spread] = 1
	}
	if spec.Info["alloc_shm"] == "false" && spec.Flavor != osc.FlavorShared {
		mine[private] = 1
	}
	err := cmp.Or(w.initNode(), spec.Err, checkPart(spec))
	if err == nil && w.needsHooks(spec, mine[private] != 0) {
		mine[hooked], err = 1, w.manager.checkMappings()
	}
	all, err := w.agree(err, mine[:]...)
	if err != nil {
		return err
	}
	plan := layout{parts: make([]osc.Part, len(all)), spread: true, hookedHere: true}
	for rank, theirs := range all {
		if theirs[flavor] != all[0][flavor] {
			return mpierr.New(mpierr.NotSame, "ranks 0 and %d ask for different flavors of window", rank)
		}
		plan.parts[rank] = osc.Part{Size: theirs[size], Unit: theirs[unit]}
		plan.spread = plan.spread && theirs[spread] != 0
		plan.private = plan.private || theirs[private] != 0
		plan.hookedAnywhere = plan.hookedAnywhere || theirs[hooked] != 0
	}
	for _, rank := range w.local {
		plan.hookedHere = plan.hookedHere && all[rank][hooked] != 0
	}
	w.parts, w.own = plan.parts, spec.Memory
	if err := w.place(plan); err != nil {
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
