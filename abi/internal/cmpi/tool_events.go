package cmpi

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/ompi-go/ompi-go/mpi"
)

// Events arise under the instance's lock, where no function of the program's may run. So they
// wait in a channel, and are delivered on a thread of the program's with nothing held:
// when one of its calls fails, as calls do after every such event, and in
// MPI_T_event_handle_free and MPI_Finalize. Callbacks thus run one at a time, and may do anything.

// eventType is a kind of event. Its one element is the event's Subject, as an MPI_COUNT.
type eventType struct {
	name, help, element string
}

var eventTypes = []eventType{
	mpi.EventProcFailed: {"ompi_proc_failed", "This rank has learnt that a process has died.", "rank"},
	mpi.EventRevoked:    {"ompi_comm_revoked", "This rank has learnt that a communicator has been revoked.", "communicator"},
}

const eventBacklog = 1024

// eventSource is the one source of events.
type eventSource struct {
	backlog       chan mpi.Event
	since         time.Time // tick 0
	elements      []Word    // the enumeration of each type
	registrations []*registration
	delivering    bool
}

type registration struct {
	token     Word
	kind      mpi.EventKind
	since     time.Time
	callbacks [MPI_T_CB_REQUIRE_ASYNC_SIGNAL_SAFE + 1]struct{ fn, data Word }
	onDropped Word

	freed            bool
	onFree, freeData Word
}

func newEventSource() eventSource {
	return eventSource{backlog: make(chan mpi.Event, eventBacklog), since: time.Now()}
}

func (e *eventSource) listen(s *mpi.Session) { s.Notify(e.backlog) }

func (e *eventSource) ticks(at time.Time) int { return int(at.Sub(e.since)) }

func (t *toolInterface) addEvents() {
	home := t.categoryOf("mpi", "base")
	for _, kind := range eventTypes[len(home.events):] {
		home.events = append(home.events, len(home.events))
		t.events.elements = append(t.events.elements, t.newToken(&enumeration{kind.name, []enumItem{{0, kind.element}}}))
	}
}

func eventIndex(name string) (int, error) {
	return indexWhere(eventTypes, func(kind eventType) bool { return kind.name == name })
}

// eventFacts is where MPI_T_event_get_info returns all but its strings.
type eventFacts struct{ verbosity, dtypes, displacements, count, enum, info, bind Word }

func (c *call) describeEvent(index int, name, help text, to eventFacts) error {
	kind, err := byIndex(eventTypes, index)
	if err != nil {
		return err
	}
	name.put(kind.name)
	help.put(kind.help)
	if to.count != 0 && *at[int32](to.count) > 0 {
		putOptional[handle](to.dtypes, MPI_COUNT)
		putOptional(to.displacements, 0)
	}
	putOptionalInt(to.count, 1)
	putOptionalInt(to.verbosity, MPI_T_VERBOSITY_USER_BASIC)
	putOptional(to.enum, c.tools.events.elements[index])
	putOptionalInt(to.bind, MPI_T_BIND_NO_OBJECT)
	c.putOptionalInfo(to.info, nil)
	return nil
}

func (c *call) describeSource(index int, name, help text, ordering, ticksPerSecond, maxTicks, info Word) error {
	if index != 0 {
		return toolError(MPI_T_ERR_INVALID_INDEX)
	}
	name.put("ompi-go")
	help.put("The library, in nanoseconds since it was loaded.")
	putOptionalInt(ordering, MPI_T_SOURCE_ORDERED)
	putOptional(ticksPerSecond, int(time.Second))
	putOptional(maxTicks, math.MaxInt)
	c.putOptionalInfo(info, nil)
	return nil
}

func (t *toolInterface) now(source int) (int, error) {
	if source != 0 {
		return 0, toolError(MPI_T_ERR_INVALID_INDEX)
	}
	return t.events.ticks(time.Now()), nil
}

func (t *toolInterface) register(index int) (Word, error) {
	if _, err := byIndex(eventTypes, index); err != nil {
		return 0, err
	}
	r := &registration{kind: mpi.EventKind(index), since: time.Now()}
	r.token = t.newToken(r)
	t.events.registrations = append(t.events.registrations, r)
	return r.token, nil
}

// registration and event need the lock that tool has taken.
func (c *call) registration(token Word) *registration {
	r, err := byToken[registration](&c.tools, token)
	c.fail(err)
	return r
}

func (c *call) event(token Word) *mpi.Event {
	e, err := byToken[mpi.Event](&c.tools, token)
	c.fail(err)
	return e
}

func (c *call) safety(w Word) int {
	if w < MPI_T_CB_REQUIRE_NONE || w > MPI_T_CB_REQUIRE_ASYNC_SIGNAL_SAFE {
		c.fail(toolError(MPI_T_ERR_INVALID))
	}
	return int(w)
}

func readEvent(e *mpi.Event, element int, to Word) error {
	if element != 0 {
		return toolError(MPI_T_ERR_INVALID_INDEX)
	}
	if to == 0 {
		return errNull
	}
	*at[int](to) = e.Subject
	return nil
}

// unregister leaves the rest to a delivery, which may be one that is under way.
func (t *toolInterface) unregister(r *registration, data, onFree Word) {
	delete(t.objects, r.token)
	r.freed, r.onFree, r.freeData = true, onFree, data
	t.deliver()
}

// deliverEvents is deliver for a caller without mu.
func (t *toolInterface) deliverEvents() {
	if len(t.events.backlog) > 0 {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.deliver()
	}
}

// deliver needs mu, and gives it up for each callback.
func (t *toolInterface) deliver() {
	source := &t.events
	if source.delivering {
		return
	}
	source.delivering = true
	defer func() { source.delivering = false }()
	for {
		freed := slices.IndexFunc(source.registrations, func(r *registration) bool { return r.freed })
		switch {
		case len(source.backlog) > 0:
			t.deliverOne(<-source.backlog)
		case freed >= 0:
			r := source.registrations[freed]
			source.registrations = slices.Delete(source.registrations, freed, freed+1)
			t.callBack(r.onFree, r.token, MPI_T_CB_REQUIRE_NONE, r.freeData)
		default:
			return
		}
	}
}

func (t *toolInterface) deliverOne(e mpi.Event) {
	token := t.newToken(&e)
	defer delete(t.objects, token)
	for _, r := range slices.Clone(t.events.registrations) {
		least := cmp.Or(r.callbacks[:]...) // the one that promises the least
		if e.Time.Before(r.since) {
			continue
		}
		if e.Dropped > 0 { // of any kind
			t.callBack(r.onDropped, Word(e.Dropped), r.token, 0, MPI_T_CB_REQUIRE_NONE, least.data)
		}
		if r.kind == e.Kind {
			t.callBack(least.fn, token, r.token, MPI_T_CB_REQUIRE_NONE, least.data)
		}
	}
}

func (t *toolInterface) callBack(fn Word, words ...Word) {
	if fn != 0 {
		var arguments [8]Word
		copy(arguments[:], words)
		t.mu.Unlock()
		defer t.mu.Lock()
		t.library.host.Call(fn, arguments)
	}
}

// setCallback removes that of a safety level if fn is null.
func (r *registration) setCallback(safety int, fn, data Word) {
	if fn == 0 {
		data = 0
	}
	r.callbacks[safety].fn, r.callbacks[safety].data = fn, data
}
