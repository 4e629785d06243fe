package cmpi

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ompi-go/ompi-go/mpi"
)

// pvar is a performance variable: the sum of a metric's series, or of those with some labels.
type pvar struct {
	mpi.PerfVar
	name   string // as Prometheus would select it
	labels map[string]string
}

var pvarClasses = map[mpi.PerfClass]int{
	mpi.PerfCounter: MPI_T_PVAR_CLASS_COUNTER, mpi.PerfAggregate: MPI_T_PVAR_CLASS_AGGREGATE,
	mpi.PerfTimer: MPI_T_PVAR_CLASS_TIMER, mpi.PerfLevel: MPI_T_PVAR_CLASS_LEVEL,
}

// continuous is true of a level, which can only be read. The others count while they are started.
func (v *pvar) continuous() bool { return v.Class == mpi.PerfLevel }

// addPvar returns the index of a variable, which it makes if it is new.
func (t *toolInterface) addPvar(metric mpi.PerfVar, labels map[string]string) int {
	v := &pvar{metric, metric.Name, labels}
	var pairs []string
	for _, label := range metric.Labels {
		if value, given := labels[label]; given {
			pairs = append(pairs, fmt.Sprintf("%s=%q", label, value))
		}
	}
	if pairs != nil {
		v.name += "{" + strings.Join(pairs, ",") + "}"
	}
	if i := slices.IndexFunc(t.pvars, func(other *pvar) bool { return other.name == v.name }); i >= 0 {
		return i
	}
	framework := strings.Split(metric.Name, "_")[1]
	if _, err := t.categoryIndex(framework); err != nil {
		framework = "mpi"
	}
	home := t.categoryOf(framework, "base")
	home.pvars, t.pvars = append(home.pvars, len(t.pvars)), append(t.pvars, v)
	return len(t.pvars) - 1
}

var (
	selectorSyntax = regexp.MustCompile(`^(\w+)(?:\{(\w+="[^"]*"(?:, *\w+="[^"]*")*)\})?$`)
	labelSyntax    = regexp.MustCompile(`(\w+)="([^"]*)"`)
)

// pvarIndex also takes a name with labels, such as ompi_btl_sent_bytes_total{btl="tcp"}.
func (t *toolInterface) pvarIndex(name string, class int) (int, error) {
	unknown := toolError(MPI_T_ERR_INVALID_NAME)
	selector := selectorSyntax.FindStringSubmatch(name)
	if selector == nil {
		return 0, unknown
	}
	i, err := indexWhere(t.pvars, func(v *pvar) bool { return v.name == selector[1] && pvarClasses[v.Class] == class })
	if err != nil {
		return 0, err
	}
	labels := map[string]string{}
	for _, pair := range labelSyntax.FindAllStringSubmatch(selector[2], -1) {
		if labels[pair[1]] = pair[2]; !slices.Contains(t.pvars[i].Labels, pair[1]) {
			return 0, unknown
		}
	}
	return t.addPvar(t.pvars[i].PerfVar, labels), nil
}

// pvarFacts is where MPI_T_pvar_get_info returns its numbers.
type pvarFacts struct{ verbosity, class, dtype, enum, bind, readonly, continuous, atomic Word }

func (t *toolInterface) describePvar(index int, name, help text, to pvarFacts) error {
	v, err := byIndex(t.pvars, index)
	if err != nil {
		return err
	}
	name.put(v.name)
	help.put(v.Help)
	putOptionalInt(to.verbosity, MPI_T_VERBOSITY_USER_BASIC)
	putOptionalInt(to.class, pvarClasses[v.Class])
	if putOptional[handle](to.dtype, MPI_UNSIGNED_LONG_LONG); v.Class == mpi.PerfTimer {
		putOptional[handle](to.dtype, MPI_DOUBLE)
	}
	putOptional[Word](to.enum, 0)
	putOptionalInt(to.bind, MPI_T_BIND_NO_OBJECT)
	putOptionalInt(to.readonly, flag(v.continuous()))
	putOptionalInt(to.continuous, flag(v.continuous()))
	putOptionalInt(to.atomic, flag(!v.continuous()))
	return nil
}

// pvarSession is what MPI_T_pvar_session_create makes.
type pvarSession struct {
	tool    *toolInterface
	handles map[Word]*pvarHandle
}

// pvarHandle is what MPI_T_pvar_handle_alloc makes.
type pvarHandle struct {
	*pvar
	running bool
	value   float64 // as of the last reading
	reading float64 // of the metric
}

func (t *toolInterface) newPvarSession() Word {
	return t.newToken(&pvarSession{t, map[Word]*pvarHandle{}})
}

// pvarSession needs the lock that tool has taken.
func (c *call) pvarSession(token Word) *pvarSession {
	s, err := byToken[pvarSession](&c.tools, token)
	if err != nil {
		c.fail(toolError(MPI_T_ERR_INVALID_SESSION))
	}
	return s
}

func (t *toolInterface) freePvarSession(w Word) error {
	s, err := freeToken[pvarSession](t, w)
	if err != nil {
		return toolError(MPI_T_ERR_INVALID_SESSION)
	}
	for token := range s.handles {
		delete(t.objects, token)
	}
	return nil
}

func (s *pvarSession) open(index int) (token Word, count int, _ error) {
	v, err := byIndex(s.tool.pvars, index)
	if err != nil {
		return 0, 0, err
	}
	h := &pvarHandle{pvar: v}
	token = s.tool.newToken(h)
	s.handles[token] = h
	return token, 1, nil
}

func (s *pvarSession) free(w Word) error {
	if w != 0 {
		if s.handles[*at[Word](w)] == nil {
			return toolError(MPI_T_ERR_INVALID_HANDLE)
		}
		delete(s.handles, *at[Word](w))
	}
	return errorOf(freeToken[pvarHandle](s.tool, w))
}

// update brings h's value up to date. Before MPI_Init every metric is 0.
func (s *pvarSession) update(h *pvarHandle) {
	reading := 0.0
	if session := s.tool.session; session != nil {
		reading, _ = session.ReadPerfVar(h.Name, h.labels) // its name and labels have been checked
	}
	if h.continuous() {
		h.value = reading
	} else if h.running {
		h.value += reading - h.reading
	}
	h.reading = reading
}

// change updates a handle that is not continuous, or all such, and then applies how.
func (s *pvarSession) change(token Word, refusal toolError, how func(*pvarHandle)) error {
	switch h := s.handles[token]; {
	case token == allPvarHandles:
		for token := range s.handles {
			_ = s.change(token, refusal, how) // those that refuse are to be left out
		}
	case h == nil:
		return toolError(MPI_T_ERR_INVALID_HANDLE)
	case h.continuous():
		return refusal
	default:
		s.update(h)
		how(h)
	}
	return nil
}

func (s *pvarSession) run(token Word, running bool) error {
	return s.change(token, MPI_T_ERR_PVAR_NO_STARTSTOP, func(h *pvarHandle) { h.running = running })
}

func (s *pvarSession) reset(token Word) error {
	return s.change(token, MPI_T_ERR_PVAR_NO_WRITE, func(h *pvarHandle) { h.value = 0 })
}

// single returns the handle of a call that has a buffer.
func (s *pvarSession) single(token, buffer Word) (*pvarHandle, error) {
	if s.handles[token] == nil {
		return nil, toolError(MPI_T_ERR_INVALID_HANDLE)
	}
	if buffer == 0 {
		return nil, errNull
	}
	return s.handles[token], nil
}

func (h *pvarHandle) put(to Word) {
	if h.Class == mpi.PerfTimer {
		*at[float64](to) = h.value
	} else {
		*at[uint64](to) = uint64(h.value)
	}
}

func (s *pvarSession) read(token, to Word) error {
	h, err := s.single(token, to)
	if err == nil {
		s.update(h)
		h.put(to)
	}
	return err
}

func (s *pvarSession) readReset(token, to Word) error {
	if _, err := s.single(token, to); err != nil {
		return err
	}
	return s.change(token, MPI_T_ERR_PVAR_NO_WRITE, func(h *pvarHandle) {
		h.put(to)
		h.value = 0
	})
}

func (s *pvarSession) write(token, from Word) error {
	if _, err := s.single(token, from); err != nil {
		return err
	}
	return s.change(token, MPI_T_ERR_PVAR_NO_WRITE, func(h *pvarHandle) {
		if h.value = float64(*at[uint64](from)); h.Class == mpi.PerfTimer {
			h.value = *at[float64](from)
		}
	})
}
