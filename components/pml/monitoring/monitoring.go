// Package monitoring is a PML that records who sends how much to whom, and leaves
// the sending to the next one. The record shows in the metrics. At Finalize, rank
// 0 gathers it and writes a matrix of bytes, as CSV and as a heat map.
package monitoring

import (
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/params"
)

// Where the matrix goes, with Open MPI's numbers.
const (
	toNowhere = iota
	toStdout
	toStderr
	toFiles
)

// Factory returns the component's factory.
func Factory() framework.Factory {
	info := framework.Info{
		Name: "monitoring", Priority: 1000, Always: true, Wraps: true,
		Help: "Records who sends how much to whom, on top of the next PML",
	}
	return pml.Framework.Factory(info, func(scope *params.Scope) pml.Component {
		m := &monitor{
			enabled: scope.Bool("enable", false, "Record who sends how much to whom, whatever the pml list says",
				params.Level(3), params.Uniform()),
			output: scope.Enum("enable_output", toFiles, []params.Choice{
				{Value: toNowhere, Name: "none"}, {Value: toStdout, Name: "stdout"},
				{Value: toStderr, Name: "stderr"}, {Value: toFiles, Name: "files"},
			}, "Where rank 0 puts the job's matrix at Finalize", params.Level(3), params.Uniform()),
			name: scope.String("filename", "monitoring", "The matrix goes to this path with .csv added, and its heat map with .svg",
				params.Level(3)),
		}
		if m.enabled && m.output == toFiles && (m.name == "" || os.IsPathSeparator(m.name[len(m.name)-1])) {
			scope.Reject("filename", errors.New("it must end in a name, such as out/traffic; for no files, set pml_monitoring_enable_output = none"))
		}
		return m
	})
}

// monitor is the component.
type monitor struct {
	enabled bool
	output  int
	name    string

	host     *pml.Host
	recorder recorder
}

// recorder is the module. All but the sends go straight to the next one.
type recorder struct {
	next
	sent []cell // by peer
}

type next = pml.Module

// cell is what one rank has sent to another.
type cell struct {
	messages, bytes uint64
}

func (c *cell) add(other cell) {
	c.messages += other.messages
	c.bytes += other.bytes
}

func (r *recorder) TrySend(envelope *pml.Envelope, peer int, data datatype.Data) bool {
	sent := r.next.TrySend(envelope, peer, data)
	if sent {
		r.sent[peer].add(cell{1, uint64(data.Len())})
	}
	return sent
}

func (r *recorder) Send(request *pml.Request) {
	r.sent[request.Peer].add(cell{1, uint64(request.Data.Len())})
	r.next.Send(request)
}

func (m *monitor) Open(host *pml.Host) (err error) {
	if !m.enabled {
		if host.Named && host.Rank == 0 {
			host.Log.Warn("the pml list names monitoring, but nothing is recorded until pml_monitoring_enable is set")
		}
		return framework.Decline("pml_monitoring_enable is not set")
	}
	m.host = host
	if host.Rank != 0 || m.output != toFiles {
		return nil
	}
	// Better to fail now than after the whole run. The program may also change its working folder.
	if m.name, err = filepath.Abs(m.name); err == nil {
		err = os.MkdirAll(filepath.Dir(m.name), 0o777)
	}
	if err != nil {
		return fmt.Errorf("pml_monitoring_filename must lie in a folder that can be made: %w", err)
	}
	return nil
}

func (m *monitor) Module(next func() (pml.Module, error)) (pml.Module, error) {
	below, err := next()
	if err != nil {
		return nil, err
	}
	m.recorder = recorder{below, make([]cell, m.host.Size)}
	return &m.recorder, nil
}

// Start implements framework.Starter.
func (m *monitor) Start() error {
	if m.recorder.next == nil {
		return errors.New("another PML was chosen before it, so it would see nothing; raise pml_monitoring_priority")
	}
	return nil
}

// Grow implements framework.Grower.
func (m *monitor) Grow(procs int) {
	m.recorder.sent = append(m.recorder.sent, make([]cell, procs-len(m.recorder.sent))...)
}

func (m *monitor) Close() error { return nil }

// SentByPeer implements pml.PeerCounter.
func (m *monitor) SentByPeer() iter.Seq[pml.Count] {
	return func(yield func(pml.Count) bool) {
		for peer, c := range m.recorder.sent {
			if c.messages > 0 && !yield(pml.Count{Peer: peer, Messages: c.messages, Bytes: c.bytes}) {
				return
			}
		}
	}
}
