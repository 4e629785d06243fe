// Package twophase is the io component that does collective buffering: ranks whose pieces
// interleave first put them in the order of the file, so that few write it, in long runs.
//
// The file is cut into file domains of one buffer, which are dealt in turn to the nodes that
// aggregate. Such a node has an image of its present domain in shared memory. Its own ranks
// copy straight into that. The ranks of another node fill one batch, which their leader sends.
// Then some ranks of the node each write a slice of the image, while the next is being
// filled. A read goes the other way. Independent accesses are those of io posix.
package twophase

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/ompi-go/ompi-go/components/io/internal/disk"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/io"
	"github.com/ompi-go/ompi-go/params"
)

const (
	// defaultWriters is how many ranks of a node move its slices, unless a hint says.
	defaultWriters = 8

	maxWriters = 1 << 20
)

// Factory returns the component's factory.
func Factory() framework.Factory {
	info := framework.Info{Name: "twophase", Priority: 30, Help: "Collective buffering: through each node's shared memory, and aggregators across nodes"}
	return io.Framework.Factory(info, func(scope *params.Scope) io.Component {
		return &component{
			Driver: disk.Declare(scope, params.SharedWith("posix")),
			bufferSize: scope.Size("buffer_size", 2<<20,
				"How much of a file an aggregating node holds at once, twice over; the default of the hint cb_buffer_size",
				params.Range(1, disk.MaxBuffer), params.Level(4), params.Uniform()),
			aggregators: scope.Int("aggregators", 0,
				"Most ranks that read and write in a collective call, or 0 for up to 8 on each node; the default of the hint cb_nodes",
				params.Range(0, maxWriters), params.Level(4), params.Uniform()),
		}
	})
}

type component struct {
	disk.Driver
	host                    *framework.Host
	bufferSize, aggregators int

	// The instance's lock guards these.
	spare *segment // of the last file, since the first touch of its pages takes as long as a whole call
	inUse []*segment
}

func (c *component) Open(host *framework.Host) error {
	c.host = host
	return nil
}

// Close may come while a goroutine that has been abandoned still copies.
func (c *component) Close() error {
	for _, s := range c.inUse {
		s.Retire()
	}
	if c.spare != nil {
		c.spare.Release()
	}
	c.inUse, c.spare = nil, nil
	return nil
}

func (c *component) Module(f io.File) (io.Module, error) {
	file, err := c.Driver.Open(f)
	return &module{File: file, component: c, comm: f}, err
}

// module is an io.Module.
type module struct {
	*disk.File
	component *component
	comm      io.File
	hints

	// These are made when a call first needs them.
	near     io.Comm // the ranks that share memory with this one
	leader   int     // the first of them
	team     *team   // again after the hints have changed
	segments int     // how many it has made
	inbox    *batch  // a leader's, for those of other nodes
}

// hints are those of collective buffering.
type hints struct {
	reads, writes io.Switch
	shape
	quota int // how many ranks of this host may aggregate
}

// shape is what a team is made by. It is the same on all ranks.
type shape struct {
	domainSize  int
	aggregators int // in all; 0 for no limit
	stripes     int // 0 if not known
	hosts       string
}

func (m *module) Tune(s io.Settings) (io.Hints, error) {
	r, byDefault := io.NewHintReader(m.comm, s.Hints), io.Automatic
	if value, given := s.Hints["collective_buffering"]; given && r.Switch("collective_buffering", io.Automatic) == io.Disable {
		byDefault, r.InForce["collective_buffering"] = io.Disable, value
	}
	h := hints{reads: r.Switch("romio_cb_read", byDefault), writes: r.Switch("romio_cb_write", byDefault), quota: quota(r)}
	noIndependent := r.Switch("romio_no_indep_rw", io.Disable) == io.Enable
	if r.InForce["romio_no_indep_rw"] = strconv.FormatBool(noIndependent); noIndependent {
		h.reads, h.writes = io.Enable, io.Enable
		r.InForce["romio_cb_read"], r.InForce["romio_cb_write"] = string(io.Enable), string(io.Enable)
	}
	h.shape = shape{
		domainSize:  r.Int("cb_buffer_size", m.component.bufferSize, disk.MaxBuffer),
		aggregators: r.Int("cb_nodes", m.component.aggregators, m.comm.Size()),
		stripes:     r.Int("striping_factor", 0, maxWriters),
		hosts:       r.InForce["cb_config_list"],
	}
	if unit := r.Int("striping_unit", 0, disk.MaxBuffer); unit > 0 { // so that no two nodes write one stripe
		h.domainSize = max(h.domainSize/unit, 1) * unit
	}
	if h.aggregators == 0 {
		r.InForce["cb_nodes"] = strconv.Itoa(m.comm.Size())
	}
	if err := m.TuneBy(r, s.Atomic); err != nil {
		return nil, err
	}
	if h.shape != m.shape {
		m.dropTeam()
	}
	m.hints = h
	return r.InForce, nil
}

// quota reads a list such as "io1:4,io2:4,*:0", and returns how many ranks of this host may aggregate.
func quota(r *io.HintReader) int {
	const key = "cb_config_list"
	list, given := r.Given[key]
	if !given {
		list = "*:" + strconv.Itoa(defaultWriters)
	}
	r.InForce[key] = list
	own, mine, others := "", -1, 0
	if given {
		own, _ = os.Hostname() // without one, only * matches
	}
	for entry := range strings.SplitSeq(list, ",") {
		host, count, counted := strings.Cut(strings.TrimSpace(entry), ":")
		n, err := strconv.Atoi(count)
		switch {
		case !counted:
			n = 1
		case count == "*":
			n = maxWriters
		case err != nil || n < 0:
			r.Refuse(key, "a list such as io1:4,*:1")
			r.InForce[key] = "*:" + strconv.Itoa(defaultWriters)
			return defaultWriters
		}
		switch host {
		case "*":
			others = n
		case own:
			mine = n
		}
	}
	if mine < 0 {
		return others
	}
	return mine
}

func (m *module) Close() error {
	m.dropTeam()
	return m.File.Close()
}

func (m *module) dropTeam() {
	if m.team == nil {
		return
	}
	c, s := m.component, m.team.segment
	m.team = nil
	c.host.Progress.Lock()
	defer c.host.Progress.Unlock()
	if i := slices.Index(c.inUse, s); i >= 0 {
		c.inUse = slices.Delete(c.inUse, i, i+1)
		if m.comm.Err() == nil { // otherwise a call may have left it unclean, or another rank may still be in it
			s, c.spare = c.spare, s
		}
		if s != nil {
			s.Release()
		}
	}
}
