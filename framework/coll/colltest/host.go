package colltest

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/framework/progress"
	"github.com/ompi-go/ompi-go/internal/mca"
)

func register(factories []framework.Factory, settings map[string]string) (*framework.Stack[coll.Component], error) {
	sources := mca.Sources{NoFiles: true}
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		sources.Program = append(sources.Program, mca.Setting{Name: name, Value: settings[name]})
	}
	set, err := mca.Load(sources)
	if err != nil {
		return nil, err
	}
	stack, err := coll.Framework.Register(factories, set, io.Discard)
	if err != nil {
		return nil, err
	}
	if unused := set.Unused(); len(unused) > 0 {
		return nil, fmt.Errorf("%v: %s", unused[0].Assignment, unused[0].Reason)
	}
	return stack, set.Err()
}

// open opens the components in a job that is large enough for any of comms.
func open(stack *framework.Stack[coll.Component], engine *progress.Engine, comms []Comm) (err error) {
	defer guard(&err)
	size := 1
	for _, c := range comms {
		size = max(size, c.Size+c.RemoteSize)
	}
	host := framework.Host{Size: size, Topology: node.NewTopology(0, make([]int, size), node.Cut{}), Memory: noMemory{}, Progress: engine}
	return stack.Open(host, func(e *framework.Entry[coll.Component], own *framework.Host) error { return e.Component.Open(own) })
}

var errNoMemory = errors.New("a proof shares no memory")

// noMemory is on, so that a component plans as it would in a job, but gives no segment.
type noMemory struct{}

func (noMemory) Enable() error                                  { return nil }
func (noMemory) Off() error                                     { return nil }
func (noMemory) Alloc(string, []int, int) (node.Segment, error) { return nil, errNoMemory }
func (noMemory) Group(string, []int) (node.Group, error)        { return nil, errNoMemory }
func (noMemory) Offer(string, int, int) (node.Segment, error)   { return nil, errNoMemory }
func (noMemory) OnOffer(string, func(int, node.Segment, error)) {}
func (m noMemory) Unless(func() error) node.Memory              { return m }
func (noMemory) Ring(int)                                       {}
func (noMemory) Failed(int) error                               { return nil }
