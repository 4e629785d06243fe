package core

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/ompi-go/ompi-go/components"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/coll"
	fileapi "github.com/ompi-go/ompi-go/framework/io"
	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/framework/registry"
	"github.com/ompi-go/ompi-go/internal/check"
	"github.com/ompi-go/ompi-go/internal/launch/plm"
	"github.com/ompi-go/ompi-go/internal/metrics"
	"github.com/ompi-go/ompi-go/internal/plugin"
	"github.com/ompi-go/ompi-go/internal/profile"
	"github.com/ompi-go/ompi-go/internal/rte"
	"github.com/ompi-go/ompi-go/params"
	"github.com/ompi-go/ompi-go/params/mca"
)

// Config is every parameter and component of an instance, before anything is opened.
type Config struct {
	Params *mca.Set
	RTEs   *registry.Stack[rte.Component]
	BTLs   *registry.Stack[btl.Component]
	PMLs   *registry.Stack[pml.Component]
	Colls  *registry.Stack[coll.Component]
	OSCs   *registry.Stack[osc.Component]
	IOs    *registry.Stack[fileapi.Component]

	// BsendLimit bounds the bytes of buffered sends that are under way.
	BsendLimit int

	// StallReport is how long ranks wait with nothing moving before they say so; 0 is for ever.
	StallReport time.Duration

	// Checks say which mistakes of the program are looked for.
	Checks check.Settings

	// Launch is for mpirun-go. Every process declares it, so that all judge a file alike.
	Launch plm.Settings

	// Plugins are the out-of-process components among those of the stacks.
	Plugins *plugin.Set

	exports   metrics.Settings
	recording profile.Settings
	cut       node.Cut
	spin      time.Duration
	yield     bool
	adapt     bool

	outsideReport time.Duration
	spawnTimeout  time.Duration
	nameDir       nameDir

	rebalance   bool
	syncOnClose bool
}

// Configure loads the parameters and registers the built-in components, the
// extra ones and the plugins, which it leaves stopped. If only values are bad, it
// returns the Config with the error.
func Configure(sources mca.Sources, extra ...framework.Factory) (*Config, error) {
	return configureOnly(sources, extra, os.Stderr)
}

// Preview returns the Config that an instance with these options would have, as Configure does.
func Preview(opts Options) (*Config, error) {
	return configureOnly(opts.sources(opts.World), opts.Components, io.Discard)
}

// configureOnly is configure for a Config that will not be opened.
func configureOnly(sources mca.Sources, extra []framework.Factory, logs io.Writer) (*Config, error) {
	c, err := configure(sources, extra, logs)
	if c != nil {
		c.Plugins.Close()
	}
	return c, err
}

func configure(sources mca.Sources, extra []framework.Factory, logs io.Writer) (*Config, error) {
	set, err := mca.Load(sources)
	if err != nil {
		return nil, err
	}
	c := &Config{Params: set}
	if err := c.checkFactories(extra); err != nil {
		return nil, err
	}
	factories := slices.Concat(rte.Builtin(), components.Builtin(), extra)
	c.declare()
	c.Plugins = plugin.Load(set, sources, factories, logs)
	if err := c.register(append(factories, c.Plugins.Factories(set)...), logs); err != nil {
		c.Plugins.Close()
		return nil, err
	}
	return c, set.Err()
}

func (c *Config) checkFactories(factories []framework.Factory) error {
	var names []string
	for _, f := range c.frameworks() {
		if f.name != rte.Framework.Name { // which is not public
			names = append(names, f.name)
		}
	}
	if slices.ContainsFunc(factories, func(f framework.Factory) bool { return !slices.Contains(names, f.Framework()) }) {
		return fmt.Errorf("a component's factory is the zero value, or of no known framework: make it with the Factory method of the Framework in one of %s",
			strings.Join(names, ", "))
	}
	return nil
}

func (c *Config) register(factories []framework.Factory, logs io.Writer) error {
	for _, f := range c.frameworks() {
		if err := f.register(factories, c, logs); err != nil {
			return err
		}
	}
	return nil
}

// declare declares the parameters that belong to no component.
func (c *Config) declare() {
	c.syncOnClose = c.Params.Scope("io", "base").Bool("sync_on_close", true,
		"Closing a file waits until what was written is on the storage device, as the standard asks", mca.Level(3))
	c.Launch = plm.Declare(c.Params)
	c.exports = metrics.Declare(c.Params)
	c.recording = profile.Declare(c.Params)

	topo := c.Params.Scope("topo", "")
	c.cut.Nodes = topo.Int("virtual_nodes", 1,
		"Cut each host into this many nodes that share no memory, to try a cluster's layout on one machine",
		mca.Range(1, 1<<20), mca.Level(3), mca.Uniform())
	const block, cyclic = 0, 1
	c.cut.Cyclic = cyclic == topo.Enum("virtual_mapping", block,
		[]mca.Choice{{Value: block, Name: "block"}, {Value: cyclic, Name: "cyclic"}},
		"How a host's ranks are dealt to its virtual nodes", mca.Level(3), mca.Uniform())

	mpi := c.Params.Scope("mpi", "")
	c.spin = mpi.Duration("spin_time", time.Millisecond,
		"How long a waiting rank stays awake with nothing moving, before it sleeps", mca.Range(0, int(time.Hour)), mca.Level(5))
	c.yield = mpi.Bool("yield_when_idle", false,
		"Wait as if the host had more ranks than CPUs: yield at once, and sleep early", mca.Level(5))
	c.rebalance = mpi.Bool("rebalance", true,
		"On an oversubscribed host, let waiting ranks move their threads so that each CPU has as many", mca.Level(5))
	c.adapt = mpi.Bool("adaptive_yield", true,
		"Yield at once while other processes take the CPU that is offered, and sleep instead while one keeps it long", mca.Level(6))
	c.StallReport = mpi.Duration("stall_report", 30*time.Second,
		"Say what each rank waits for, once, when all have waited this long with nothing moving; 0 is never",
		mca.Range(0, int(1000*time.Hour)), mca.Level(2))
	c.outsideReport = mpi.Duration("outside_report", 0,
		"Have a rank say where it is, once, when it has neither waited nor communicated for this long; 0 is never",
		mca.Range(0, int(1000*time.Hour)), mca.Level(2))
	c.spawnTimeout = mpi.Duration("spawn_timeout", 2*time.Minute,
		"How long Spawn waits for the new ranks under a launcher other than mpirun-go, which would not tell of their failure",
		mca.Range(int(time.Millisecond), int(1000*time.Hour)), mca.Level(3))
	c.nameDir = nameDir(mpi.String("name_dir", "",
		"Folder of your own, shared between hosts, through which jobs that start apart see each other's published names", mca.Level(3)))
	c.Checks = check.Declare((*params.Scope)(mpi))
	c.BsendLimit = mpi.Size("bsend_limit", 1<<30,
		"Most bytes of buffered sends that may be under way; past it, Bsend fails. A buffer that a C program attaches sets its own limit",
		mca.Level(5))
}

// Statuses returns what has become of every component, framework by framework.
func (c *Config) Statuses() (statuses []registry.Status) {
	for _, f := range c.frameworks() {
		statuses = append(statuses, f.stack().Statuses()...)
	}
	return statuses
}
