// Package frametest lets a fuzz target play the peers of a frame handler.
package frametest

import (
	"encoding/binary"
	"io"
	"iter"
	"log/slog"
	"testing"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/framework/progress"
	"github.com/ompi-go/ompi-go/framework/registry"
	"github.com/ompi-go/ompi-go/internal/base/routing"
	"github.com/ompi-go/ompi-go/internal/rte/inproc"
	"github.com/ompi-go/ompi-go/params"
	"github.com/ompi-go/ompi-go/params/mca"
)

// Frame is a frame and its sender.
type Frame struct {
	From    uint8
	Header  btl.Header
	Payload []byte
}

// An encoded Frame is its sender, the length of its payload, its header and its payload.
const (
	headerAt  = 3
	payloadAt = headerAt + btl.HeaderSize
)

// Encode returns a seed.
func Encode(frames ...Frame) (seed []byte) {
	for _, f := range frames {
		var header [btl.HeaderSize]byte
		f.Header.Encode(header[:])
		seed = binary.LittleEndian.AppendUint16(append(seed, f.From), uint16(len(f.Payload)))
		seed = append(append(seed, header[:]...), f.Payload...)
	}
	return seed
}

// Decode reads any input as frames from the ranks of a job of the given size.
func Decode(input []byte, size int) iter.Seq[*Frame] {
	return func(yield func(*Frame) bool) {
		for rest := input; len(rest) >= payloadAt; {
			end := min(payloadAt+int(binary.LittleEndian.Uint16(rest[1:])), len(rest))
			f := &Frame{From: uint8(int(rest[0]) % size), Payload: rest[payloadAt:end:end]}
			f.Header.Decode(rest[headerAt:])
			if rest = rest[end:]; !yield(f) {
				return
			}
		}
	}
}

// Rank returns a rank whose peers take all frames and answer none. The caller
// holds its lock until the test ends.
func Rank(t testing.TB, rank, size int) (framework.Host, *routing.Router) {
	t.Helper()
	engine := progress.New(progress.Options{InProcess: true})
	t.Cleanup(engine.Close)
	engine.Lock()
	t.Cleanup(engine.Unlock)
	host := framework.Host{
		Rank: rank, Size: size, Topology: node.NewTopology(rank, make([]int, size), node.Cut{}),
		Progress: engine, Log: slog.New(slog.DiscardHandler),
	}
	set, err := mca.Load(mca.Sources{NoFiles: true})
	if err != nil {
		t.Fatal(err)
	}
	factory := btl.Framework.Factory(framework.Info{Name: "sink", Help: "Drops all frames"}, func(*params.Scope) btl.Component { return sink{} })
	stack, err := registry.Register(btl.Framework, []framework.Factory{factory}, set, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	router, err := routing.Open(stack, host, inproc.NewWorld(make([]int, size)).Launcher(rank))
	if err != nil {
		t.Fatal(err)
	}
	return host, router
}

// sink is a BTL and its only endpoint.
type sink struct{}

func (sink) Open(*btl.Host) error                 { return nil }
func (sink) Close() error                         { return nil }
func (sink) DelProcs([]int)                       {}
func (sink) Limits() btl.Limits                   { return btl.Limits{Eager: 16, Frame: btl.MinFrame} }
func (sink) Send(*btl.Header, datatype.Data) bool { return true }

func (sink) AddProcs(peers []int) []btl.Route {
	routes := make([]btl.Route, len(peers))
	for i := range routes {
		routes[i].Endpoint = sink{}
	}
	return routes
}
