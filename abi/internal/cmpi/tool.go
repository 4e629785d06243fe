package cmpi

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"sync"

	"github.com/ompi-go/ompi-go/mpi"
)

// toolInterface is the state of MPI_T. A function with the parameter tool in calls.txt holds mu to its end.
type toolInterface struct {
	library *Library
	mu      sync.Mutex
	users   int // calls of MPI_T_init_thread that have no MPI_T_finalize yet

	// These only grow, so that an index stays good.
	cvars      []*cvar
	pvars      []*pvar
	categories []*category

	settings map[string]string // what has been written to control variables, for MPI_Init
	session  *mpi.Session      // once there is one, no control variable changes

	objects   map[Word]any // by their tokens, which are never used again
	lastToken Word

	events eventSource
}

// toolError is the return code of a function of MPI_T, which has no error handlers.
type toolError int

func (e toolError) Error() string { return toolErrors[int(e)] }

var toolErrors = map[int]string{
	MPI_T_ERR_NOT_INITIALIZED:   "MPI_T_init_thread has not been called",
	MPI_T_ERR_CANNOT_INIT:       "the tool interface cannot start",
	MPI_T_ERR_INVALID_INDEX:     "the index is out of range",
	MPI_T_ERR_INVALID_HANDLE:    "the handle was freed, or never made",
	MPI_T_ERR_INVALID_SESSION:   "the session of performance variables was freed, or never made",
	MPI_T_ERR_CVAR_SET_NEVER:    "the control variable cannot be set: MPI has started, or the administrator has fixed it",
	MPI_T_ERR_PVAR_NO_STARTSTOP: "the performance variable cannot be started or stopped",
	MPI_T_ERR_PVAR_NO_WRITE:     "the performance variable cannot be written or reset",
	MPI_T_ERR_INVALID_NAME:      "there is nothing of that name",
	MPI_T_ERR_INVALID:           "an argument is not valid",
}

// tool returns the interface locked, unless it fails the call.
func (c *call) tool() *toolInterface {
	t := &c.tools
	if t.mu.Lock(); t.users == 0 {
		t.mu.Unlock()
		c.fail(toolError(MPI_T_ERR_NOT_INITIALIZED))
	}
	return t
}

func (t *toolInterface) start(level int) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.users == 0 {
		if err := t.loadCvars(); err != nil {
			fmt.Fprintln(os.Stderr, "ompi-go: MPI_T_init_thread:", err) // the code cannot carry it
			return 0, toolError(MPI_T_ERR_CANNOT_INIT)
		}
		for _, v := range mpi.PerfVars() {
			t.addPvar(v, nil)
		}
		t.addEvents()
	}
	t.users++
	return providedLevel(level), nil
}

func (t *toolInterface) finalize() {
	if t.users--; t.users == 0 {
		maps.DeleteFunc(t.objects, func(_ Word, o any) bool {
			_, lasts := o.(*enumeration)
			return !lasts
		})
		t.events.registrations = nil
	}
}

// startSession calls start with what has been written to control variables, which then cannot change.
func (t *toolInterface) startSession(start func(...mpi.Option) (*mpi.Session, mpi.Foreign, error)) (*mpi.Session, mpi.Foreign, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	s, foreign, err := start(append(options(t.settings), t.library.callers.option, t.library.asleepOption)...)
	if err == nil {
		if t.session = s; t.cvars != nil {
			t.adoptCvars(s.ControlVars())
		}
		t.events.listen(s)
	}
	return s, foreign, err
}

// newToken returns the pointer-sized handle of an object of MPI_T.
func (t *toolInterface) newToken(object any) Word {
	if t.objects == nil {
		t.objects, t.lastToken = map[Word]any{}, firstPage
	}
	t.lastToken++
	t.objects[t.lastToken] = object
	return t.lastToken
}

func byToken[T any](t *toolInterface, token Word) (*T, error) {
	if object, found := t.objects[token].(*T); found {
		return object, nil
	}
	return nil, toolError(MPI_T_ERR_INVALID_HANDLE)
}

// freeToken frees the token at w, and makes it null.
func freeToken[T any](t *toolInterface, w Word) (*T, error) {
	if w == 0 {
		return nil, errNull
	}
	object, err := byToken[T](t, *at[Word](w))
	if err == nil {
		delete(t.objects, *at[Word](w))
		*at[Word](w) = 0
	}
	return object, err
}

func (*call) token(w Word) Word   { return w }
func (*call) putToken(w, to Word) { *at[Word](w) = to }

func byIndex[T any](all []T, index int) (found T, _ error) {
	if index < 0 || index >= len(all) {
		return found, toolError(MPI_T_ERR_INVALID_INDEX)
	}
	return all[index], nil
}

func indexWhere[T any](all []T, is func(T) bool) (int, error) {
	if i := slices.IndexFunc(all, is); i >= 0 {
		return i, nil
	}
	return 0, toolError(MPI_T_ERR_INVALID_NAME)
}

// text is where MPI_T returns a string. Either address may be null.
type text struct{ buffer, length Word }

func (*call) text(buffer, length Word) text { return text{buffer, length} }

// put is given the room in the length, and leaves there what it has stored or, with no room, what it would.
func (t text) put(s string) {
	if t.length == 0 {
		return
	}
	length := at[int32](t.length)
	if t.buffer != 0 && *length > 0 {
		s = s[:putString(t.buffer, int(*length), s)]
	}
	*length = int32(len(s) + 1)
}

// putOptional stores a result that the caller need not ask for.
func putOptional[T any](w Word, v T) {
	if w != 0 {
		*at[T](w) = v
	}
}

func putOptionalInt(w Word, v int) { putOptional(w, int32(v)) }

func (c *call) putOptionalInfo(w Word, info mpi.Info) {
	if w != 0 {
		c.putInfo(w, info)
	}
}

// A category is a framework, or a component within one.
type category struct {
	name, help                   string
	cvars, pvars, events, within []int
}

// categoryOf returns that of a component, or with the component "base" that of the framework.
func (t *toolInterface) categoryOf(framework, component string) *category {
	made := &category{name: framework, help: "What belongs to " + framework}
	if component != "base" {
		made = &category{name: framework + "_" + component, help: fmt.Sprintf("The %s component %s", framework, component)}
	}
	if i, err := t.categoryIndex(made.name); err == nil {
		return t.categories[i]
	}
	if component != "base" {
		parent := t.categoryOf(framework, "base")
		parent.within = append(parent.within, len(t.categories))
	}
	t.categories = append(t.categories, made)
	return made
}

func (t *toolInterface) categoryIndex(name string) (int, error) {
	return indexWhere(t.categories, func(c *category) bool { return c.name == name })
}

func (t *toolInterface) describeCategory(index int, name, help text, cvars, pvars, within Word) error {
	c, err := byIndex(t.categories, index)
	if err == nil {
		name.put(c.name)
		help.put(c.help)
		putOptionalInt(cvars, len(c.cvars))
		putOptionalInt(pvars, len(c.pvars))
		putOptionalInt(within, len(c.within))
	}
	return err
}

// categoryAt returns an empty one after failing the call.
func (c *call) categoryAt(index int) *category {
	found, err := byIndex(c.tools.categories, index)
	if c.fail(err); err != nil {
		return new(category)
	}
	return found
}

// stamp grows with every change to the categories.
func (t *toolInterface) stamp() int { return len(t.cvars) + len(t.pvars) }

// An enumeration names the values of a control variable, or the elements of an event.
type enumeration struct {
	name  string
	items []enumItem
}

type enumItem struct {
	value int
	name  string
}

func (t *toolInterface) describeEnum(token, count Word, name text) error {
	e, err := byToken[enumeration](t, token)
	if err == nil {
		putOptionalInt(count, len(e.items))
		name.put(e.name)
	}
	return err
}

func (t *toolInterface) describeItem(token Word, index int, value Word, name text) error {
	e, err := byToken[enumeration](t, token)
	if err != nil {
		return err
	}
	item, err := byIndex(e.items, index)
	if err == nil {
		putOptionalInt(value, item.value)
		name.put(item.name)
	}
	return err
}
