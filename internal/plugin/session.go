package plugin

import (
	"context"
	"log/slog"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/internal/plugin/protocol"
)

func describeSession(host *framework.Host) protocol.Session {
	s := protocol.Session{
		Job: host.Procs.Name(host.Rank).Job, Rank: host.Rank, Hosts: make([]int, host.Size), Named: host.Named, LogLevel: slog.LevelDebug,
	}
	for s.LogLevel <= slog.LevelError && !host.Log.Enabled(context.Background(), s.LogLevel) {
		s.LogLevel++
	}
	// A topology does not keep its cut, but shows it: the most nodes that a host has, dealt in one of two ways.
	nodes := make([]int, host.Size)
	for proc, seen := 0, 0; proc < host.Size; proc++ {
		h := host.Topology.Host(proc)
		if s.Hosts[proc] = h; host.Topology.Node(proc) == seen {
			seen++
			nodes[h]++
			s.Cut.Nodes = max(s.Cut.Nodes, nodes[h])
		}
	}
	inBlocks := node.NewTopology(host.Rank, s.Hosts, s.Cut)
	for proc := range host.Size {
		s.Cut.Cyclic = s.Cut.Cyclic || inBlocks.Node(proc) != host.Topology.Node(proc)
	}
	return s
}

func describeComm(comm coll.Comm) *protocol.Comm {
	size, here := comm.Size(), comm.Node(comm.Rank())
	d := &protocol.Comm{
		Rank: comm.Rank(), RemoteSize: comm.RemoteSize(), Context: comm.Context(),
		Processes: make([]int, size), Nodes: make([]int, size), NUMA: make([]int, size),
	}
	if hinted, ok := comm.(interface{ Hints() map[string]string }); ok {
		d.Info = hinted.Hints()
	}
	for rank := range size {
		if d.Processes[rank], d.Nodes[rank] = comm.Process(rank), comm.Node(rank); d.Nodes[rank] == here {
			d.NUMA[rank] = comm.NUMA(rank)
		}
	}
	for g := range coll.FirstAdded {
		d.Subgroups = append(d.Subgroups, comm.Subgroup(g))
	}
	return d
}
