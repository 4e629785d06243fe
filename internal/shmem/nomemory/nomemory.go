// Package nomemory is the node.Memory of a component that runs outside a job.
package nomemory

import (
	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/internal/base/sealed"
)

// Off returns a Memory that is off for the given reason.
func Off(reason error) node.Memory { return memory{off: reason, empty: reason} }

// Empty returns a Memory that is on, so that a component decides as it would in
// a job, but that refuses every segment for the given reason.
func Empty(reason error) node.Memory { return memory{empty: reason} }

type memory struct {
	sealed.Mark
	off, empty error
}

func (m memory) Enable() error                                     { return m.off }
func (m memory) Off() error                                        { return m.off }
func (m memory) Alloc(string, []int, int) (node.Segment, error)    { return nil, m.empty }
func (m memory) Group(string, []int) (node.Group, error)           { return nil, m.empty }
func (m memory) Array(string, []int, int, int) (node.Array, error) { return nil, m.empty }
func (m memory) Unless(func() error) node.Memory                   { return m }
func (memory) InHeap() bool                                        { return false }
func (memory) Ring(int)                                            {}
func (memory) Failed(int) error                                    { return nil }
