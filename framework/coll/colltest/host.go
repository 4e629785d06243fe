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
	"github.com/ompi-go/ompi-go/framework/proc"
	"github.com/ompi-go/ompi-go/framework/progress"
	"github.com/ompi-go/ompi-go/framework/registry"
	"github.com/ompi-go/ompi-go/internal/shmem/nomemory"
	"github.com/ompi-go/ompi-go/params/mca"
)

func register(factories []framework.Factory, settings map[string]string) (*registry.Stack[coll.Component], error) {
	sources := mca.Sources{NoFiles: true}
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		sources.Program = append(sources.Program, mca.Setting{Name: name, Value: settings[name]})
	}
	set, err := mca.Load(sources)
	if err != nil {
		return nil, err
	}
	stack, err := registry.Register(coll.Framework, factories, set, io.Discard)
	if err != nil {
		return nil, err
	}
	if unused := set.Unused(); len(unused) > 0 {
		return nil, fmt.Errorf("%v: %s", unused[0].Assignment, unused[0].Reason)
	}
	return stack, set.Err()
}

// open opens the components in a job that is large enough for any of comms.
func open(stack *registry.Stack[coll.Component], engine *progress.Engine, comms []Comm) (err error) {
	defer guard(&err)
	size := 1
	for _, c := range comms {
		size = max(size, c.Size+c.RemoteSize)
	}
	memory := nomemory.Empty(errors.New("a proof shares no memory"))
	host := framework.Host{Size: size, Topology: node.NewTopology(0, make([]int, size), node.Cut{}), Memory: memory, Progress: engine}
	host.Procs, _ = proc.NewTable(1, size)
	return stack.Open(host, func(e *registry.Entry[coll.Component], own *framework.Host) error { return e.Component.Open(own) })
}
