// Package plugin is a rank's side of out-of-process components: it finds them,
// starts them, and stands in for each as an ordinary component.
//
// [Load] starts a plugin before components are registered, since only the plugin knows its
// parameters. The rank declares those again and sends their values back. From then on each
// step of the component's life is a call of package protocol, and the last ends the process.
package plugin

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/framework/registry"
	"github.com/ompi-go/ompi-go/internal/plugin/protocol"
	"github.com/ompi-go/ompi-go/params"
	"github.com/ompi-go/ompi-go/params/mca"
)

// Set is the plugins of one instance.
type Set struct {
	plugins []*plugin
}

// plugin is an executable that was found.
type plugin struct {
	framework, name, path string

	allowed   bool
	unchecked []string // if it is not started: the parameters that are given for it

	checksum    string
	note        string
	process     *process // nil unless it was started and answered
	description protocol.Description
	err         error // why it cannot be used, though it is allowed
}

func (p *plugin) prefix() string { return p.framework + "_" + p.name + "_" }

// Load declares the parameters that steer plugins in set, which was loaded from
// sources. It finds the plugins, and starts those that the lists allow, unless
// this is the launcher. What they print goes to logs. The caller must Close the Set.
func Load(set *mca.Set, sources mca.Sources, compiledIn []framework.Factory, logs io.Writer) *Set {
	options := declare(set, sources)
	s := &Set{plugins: options.find(compiledIn)}
	if len(s.plugins) == 0 {
		return s
	}
	s.dryRun(set.WithTuneFiles(sources), compiledIn)
	var starts sync.WaitGroup
	for _, p := range s.plugins {
		if p.allowed {
			starts.Go(func() { p.err = p.start(options, logs) })
		}
	}
	starts.Wait()
	return s
}

// dryRun learns what the lists allow. A plugin must be started before it can be
// registered, so they are read with a stand-in for each, in a Set that is thrown away.
func (s *Set) dryRun(sources mca.Sources, compiledIn []framework.Factory) {
	set, err := mca.Load(sources)
	if err != nil {
		return
	}
	factories := slices.Concat(compiledIn, s.Factories(set))
	btls, btlErr := registry.Register(btl.Framework, factories, set, io.Discard)
	colls, collErr := registry.Register(coll.Framework, factories, set, io.Discard)
	if btlErr != nil || collErr != nil {
		return // the real registration reports it, as it does a bad value
	}
	for _, status := range slices.Concat(btls.Statuses(), colls.Statuses()) {
		if p := s.lookup(status.Framework, status.Name); p != nil {
			p.allowed = !status.Excluded && !sources.Launcher && set.Err() == nil
		}
	}
	for _, unused := range set.Unused() {
		name := strings.TrimPrefix(strings.ToLower(unused.Assignment.Name), "ompi_")
		if _, err := set.Lookup(name); err != nil {
			s.attribute(name)
		}
	}
}

// attribute gives a parameter to the plugin with the longest name that fits it.
func (s *Set) attribute(name string) {
	var owner *plugin
	for _, p := range s.plugins {
		if strings.HasPrefix(name, p.prefix()) && (owner == nil || len(p.name) > len(owner.name)) {
			owner = p
		}
	}
	if owner != nil {
		owner.unchecked = append(owner.unchecked, name)
	}
}

func (s *Set) lookup(frameworkName, name string) *plugin {
	for _, p := range s.plugins {
		if p.framework == frameworkName && p.name == name {
			return p
		}
	}
	return nil
}

// Path returns the executable of a component, or "" if it is no plugin.
func (s *Set) Path(frameworkName, name string) string {
	if p := s.lookup(frameworkName, name); p != nil {
		return p.path
	}
	return ""
}

func (p *plugin) start(o options, logs io.Writer) (err error) {
	if err := o.vet(p); err != nil {
		return fmt.Errorf("plugin %s is refused: %w", p.path, err)
	}
	started, err := startProcess(p.path, p.framework == btl.Framework.Name, o.timeout, logs)
	if err != nil {
		return err
	}
	p.description, err = ask(started, protocol.Configure, nil)
	if d := &p.description; err == nil && (d.Framework != p.framework || d.Info.Name != p.name) {
		err = fmt.Errorf("plugin %s holds the %s component %s; name the file mca_%[2]s_%[3]s", p.path, d.Framework, d.Info.Name)
	}
	if err != nil {
		started.stop()
		return err
	}
	p.process = started
	return nil
}

// Factories returns a factory for each plugin, to be registered once, in set. One
// that could not be started fails as it is opened, and so on all ranks at once.
func (s *Set) Factories(set *mca.Set) []framework.Factory {
	factories := make([]framework.Factory, len(s.plugins))
	for i, p := range s.plugins {
		info := framework.Info{Name: p.name, Version: "?", Help: "A plugin that has not been started"}
		if p.process != nil {
			info.Version, info.Help, info.Priority = p.description.Info.Version, p.description.Info.Help, p.description.Info.Priority
		}
		if p.framework == btl.Framework.Name {
			factories[i] = btl.Framework.Factory(info, func(scope *params.Scope) btl.Component {
				p.declare(set, scope)
				return &transport{plugin: p}
			})
		} else {
			factories[i] = coll.Framework.Factory(info, func(scope *params.Scope) coll.Component {
				p.declare(set, scope)
				return &planner{plugin: p}
			})
		}
	}
	return factories
}

// Close ends the processes that are left. It may be called again.
func (s *Set) Close() {
	for _, p := range s.plugins {
		if p.process != nil {
			p.process.stop()
		}
	}
}

// open opens the component in the plugin.
func (p *plugin) open(host *framework.Host) (opened protocol.Opened, err error) {
	if p.err != nil {
		return opened, p.err
	}
	if p.process == nil {
		return opened, errors.New("the plugin has not been started")
	}
	if opened, err = ask(p.process, protocol.Open, describeSession(host)); err != nil {
		p.process.stop()
	}
	p.note = opened.Note
	return opened, err
}

// Describe implements framework.Describer.
func (p *plugin) Describe() string { return cmp.Or(p.note, "runs in a process of its own") }

// Start implements framework.Starter.
func (p *plugin) Start() error {
	_, err := ask(p.process, protocol.Start, protocol.None{})
	return err
}

// close closes the component in the plugin, and ends the process.
func (p *plugin) close(abandoned bool) error {
	// One each for frames to find room, for the component's own bounded wait, and for the answer.
	const timeouts = 3
	closing := protocol.Closing{Abandoned: abandoned, Linger: p.process.timeout}
	_, err := askWithin(p.process, timeouts*p.process.timeout, protocol.Close, closing)
	p.process.stop()
	return err
}
