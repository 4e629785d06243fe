package cmpi

import (
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/params/mca"
)

// cvar is a control variable. Only its ControlVar changes.
type cvar struct {
	mpi.ControlVar
	dtype handle
	enum  Word
	scope int
}

// cvarHandle is what MPI_T_cvar_handle_alloc makes.
type cvarHandle struct {
	*cvar
	count int
}

// leastText is the room that the handle of a text promises, its final 0 included.
const leastText = 2048

func options(settings map[string]string) (opts []mpi.Option) {
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		opts = append(opts, mpi.WithParam(name, settings[name]))
	}
	return opts
}

// loadCvars fails only if there are no values at all. A bad one is for MPI_Init to report.
func (t *toolInterface) loadCvars() error {
	if t.session != nil {
		t.adoptCvars(t.session.ControlVars())
		return nil
	}
	if err := t.library.adoptEnviron(); err != nil {
		return err
	}
	all, err := mpi.ControlVars(options(t.settings)...)
	if all == nil {
		return err
	}
	t.adoptCvars(all)
	return nil
}

func (t *toolInterface) adoptCvars(all []mpi.ControlVar) {
	for _, v := range all {
		if i := slices.IndexFunc(t.cvars, func(c *cvar) bool { return c.Name == v.Name }); i >= 0 {
			t.cvars[i].ControlVar = v
			continue
		}
		home := t.categoryOf(v.Framework, v.Component)
		home.cvars = append(home.cvars, len(t.cvars))
		t.cvars = append(t.cvars, t.newCvar(v))
	}
}

func (t *toolInterface) newCvar(v mpi.ControlVar) *cvar {
	c := &cvar{ControlVar: v, dtype: MPI_INT, scope: MPI_T_SCOPE_LOCAL}
	if t.session != nil {
		c.scope = MPI_T_SCOPE_READONLY
	} else if v.Uniform {
		c.scope = MPI_T_SCOPE_ALL_EQ
	}
	var items []enumItem
	switch _, isNumber := v.Number(); {
	case !isNumber:
		c.dtype = MPI_CHAR
	case v.Type == "duration":
		c.dtype = MPI_DOUBLE
	case v.Type == "bool":
		items = []enumItem{{0, "false"}, {1, "true"}}
	case v.Type == "auto_bool":
		items = []enumItem{{0, "false"}, {1, "true"}, {-1, "auto"}}
	case v.Type == "enum":
		items = mapped(v.Choices, func(c mca.Choice) enumItem { return enumItem{c.Value, c.Name} })
	case v.Type == "size" || v.Type == "int" && (v.Lowest < math.MinInt32 || v.Highest > math.MaxInt32):
		c.dtype = MPI_COUNT
	}
	if items != nil {
		c.enum = t.newToken(&enumeration{v.Name, items})
	}
	return c
}

func (t *toolInterface) cvarIndex(name string) (int, error) {
	if i, err := indexWhere(t.cvars, func(c *cvar) bool { return c.Name == name }); err == nil {
		return i, nil
	}
	return indexWhere(t.cvars, func(c *cvar) bool { return slices.Contains(c.Synonyms, name) })
}

func (t *toolInterface) describeCvar(index int, name text, verbosity, dtype, enum Word, help text, bind, scope Word) error {
	c, err := byIndex(t.cvars, index)
	if err == nil {
		name.put(c.Name)
		help.put(c.Help)
		putOptionalInt(verbosity, MPI_T_VERBOSITY_USER_BASIC+c.Level-1) // MCA's nine levels are MPI_T's
		putOptional(dtype, c.dtype)
		putOptional(enum, c.enum)
		putOptionalInt(bind, MPI_T_BIND_NO_OBJECT)
		putOptionalInt(scope, c.scope)
	}
	return err
}

func (t *toolInterface) openCvar(index int) (token Word, count int, _ error) {
	c, err := byIndex(t.cvars, index)
	if err != nil {
		return 0, 0, err
	}
	h := &cvarHandle{c, 1}
	if c.dtype == MPI_CHAR {
		h.count = max(len(c.Value)+1, leastText)
	}
	return t.newToken(h), h.count, nil
}

func (t *toolInterface) readCvar(token, to Word) error {
	c, err := byToken[cvarHandle](t, token)
	if err != nil {
		return err
	}
	switch n, _ := c.Number(); {
	case to == 0:
		return errNull
	case c.dtype == MPI_CHAR:
		putString(to, c.count, c.Value)
	case c.dtype == MPI_DOUBLE:
		*at[float64](to) = time.Duration(n).Seconds()
	case c.dtype == MPI_COUNT:
		*at[int](to) = n
	default:
		*at[int32](to) = int32(n)
	}
	return nil
}

// spell returns the value at w as a parameter file would give it.
func (c *cvar) spell(w Word) string {
	switch {
	case c.dtype == MPI_CHAR:
		return stringAt(w)
	case c.dtype == MPI_DOUBLE:
		return strconv.FormatFloat(*at[float64](w), 'f', -1, 64)
	case c.dtype == MPI_COUNT:
		return strconv.Itoa(*at[int](w))
	case c.Type == "auto_bool" && *at[int32](w) == -1:
		return "auto"
	}
	return strconv.Itoa(int(*at[int32](w)))
}

// writeCvar checks the value as MPI_Init will, and keeps it only if it is good.
func (t *toolInterface) writeCvar(token, from Word) error {
	c, err := byToken[cvarHandle](t, token)
	switch {
	case err != nil:
		return err
	case from == 0:
		return errNull
	case t.session != nil || c.Origin.Layer > mca.Program:
		return toolError(MPI_T_ERR_CVAR_SET_NEVER)
	}
	settings := map[string]string{}
	maps.Copy(settings, t.settings)
	settings[c.Name] = c.spell(from)
	all, err := mpi.ControlVars(options(settings)...)
	if _, before := mpi.ControlVars(options(t.settings)...); hasNewFault(err, before) {
		fmt.Fprintln(os.Stderr, "ompi-go: MPI_T_cvar_write:", err) // the code cannot carry it
		return toolError(MPI_T_ERR_INVALID)
	}
	t.settings = settings
	t.adoptCvars(all)
	return nil
}

// hasNewFault compares two errors of ControlVars, which have a line for each bad value.
func hasNewFault(now, before error) bool {
	if now == nil || before == nil {
		return now != nil
	}
	faults := func(err error) []string {
		const heading = "ControlVars: "
		return strings.Split(strings.TrimPrefix(err.Error(), heading+mpi.ErrArg.Error()+": "), "\n")
	}
	return slices.ContainsFunc(faults(now), func(fault string) bool { return !slices.Contains(faults(before), fault) })
}
