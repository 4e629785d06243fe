package onesided

import (
	"cmp"
	"os"

	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/framework/overlay"
	"github.com/ompi-go/ompi-go/internal/shmem/maplimit"
	"github.com/ompi-go/ompi-go/mpierr"
)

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

// needsHooks reports whether the hooks may have work, as far as this rank can tell.
func (w *Window) needsHooks(spec *Spec, private bool) bool {
	const smallTable = 256 // parts, which each rank may as well keep for itself
	screener, screens := w.node.(osc.Screener)
	switch {
	case !screens || w.Size() > smallTable:
		return w.node != nil
	case private || w.flavor == osc.FlavorDynamic:
		return false
	}
	return w.flavor != osc.FlavorCreate || screener.Detectable(w.manager.unalias(spec.Memory))
}

// layout is what the ranks have agreed on about a window's memory.
type layout struct {
	parts   []osc.Part
	spread  bool // the parts of a shared window may each start a page
	private bool // the memory is not to be shared

	hookedHere     bool // all ranks of this node need the hooks
	hookedAnywhere bool // some rank does
}

// place gives the window its table and its memory.
func (w *Window) place(plan layout) error {
	brought := w.flavor == osc.FlavorCreate || w.flavor == osc.FlavorDynamic
	if brought && !plan.hookedAnywhere {
		return nil
	}
	var scratch []byte
	table, node, err := plan.parts, w.node, w.canShare()
	if err == nil && plan.hookedHere {
		table, scratch, err = node.Gather(plan.parts, len(w.local)*gateSize)
	}
	if w.flavor == osc.FlavorCreate { // Detect waits for all of the node
		if _, err := w.agree(err); err != nil {
			return err
		}
	}
	shared := false
	if err == nil && plan.hookedHere {
		shared, err = w.share(node, plan)
	}
	switch err = cmp.Or(err, w.err); {
	case err != nil:
	case shared:
		w.parts, w.gates.all = table, overlay.Slice[gate](scratch, len(w.local))
		w.gates.mine = &w.gates.all[w.self]
		err = w.takeViews()
	default:
		if w.parts = table; !brought && plan.parts[w.rank].Size > 0 {
			err = w.allocatePrivate(plan.parts[w.rank].Size)
		}
	}
	_, err = w.agree(err)
	return err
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

// checkMappings refuses a window that would leave the process too few mappings
// for anything else: Go's runtime ends a process whose heap cannot grow. Counting
// is slow, so it is done only as often as the open windows could have used them up.
func (m *Manager) checkMappings() error {
	const reserve, perWindow = 1024, 4
	if len(m.windows) < max(m.countMappingsAt, reserve) {
		return nil
	}
	count, known := maplimit.Measure()
	if !known {
		return nil
	}
	room := count.Limit - count.Used - reserve
	if room < 0 {
		return mpierr.New(mpierr.NoMem, "with %d windows open, %w", len(m.windows)-1, count.Err())
	}
	m.countMappingsAt = len(m.windows) + (room+reserve/2)/perWindow
	return nil
}
