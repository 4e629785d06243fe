package launch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/ompi-go/ompi-go/internal/launch/node"
	"github.com/ompi-go/ompi-go/internal/launch/place"
	"github.com/ompi-go/ompi-go/internal/rte/control"
)

// A spawned world becomes a part of the job when its ranks have come through Init's barriers, the last
// of which follows their connection. Until then its failure is only an error of the call that has asked for it.
const initFences = 3

// A spawn is a rank's request for a world.
type spawn struct {
	rank, id  int
	command   string
	port      string
	running   map[string][]place.Affinity // the ranks of other worlds, by host
	cancel    context.CancelFunc
	err       error // of preparing
	calledOff bool
}

// rankSpawns prepares a world beside the supervisor, since that may take a compiler or ssh.
func (s *supervisor) rankSpawns(rank int, m control.Spawn) {
	w, err := s.newSpawnedWorld(rank, m)
	if err != nil {
		s.tell(rank, control.SpawnFailed{ID: m.ID, Reason: err.Error()})
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	w.spawn.cancel = cancel
	s.preparing = append(s.preparing, w)
	go func() {
		defer cancel()
		w.spawn.err = w.prepare(ctx)
		select {
		case s.prepared <- w:
		case <-s.released:
		}
	}()
}

func (s *supervisor) newSpawnedWorld(rank int, m control.Spawn) (*world, error) {
	if s.ending.phase != running {
		return nil, errors.New("the job is ending")
	}
	parent := s.worldOf(rank)
	own := parent.layout.Programs[rank-parent.first]
	job := s.job
	job.Programs, job.StdinRank = nil, NoRank
	for _, p := range m.Programs {
		hosts, err := s.hostsFor(p)
		if err != nil {
			return nil, err
		}
		if len(p.Args) == 0 || p.Ranks < 1 {
			return nil, errors.New("a program needs a command and at least one rank")
		}
		args := control.Strings(p.Args)
		// A rank that was shipped knows its program only by a path on its own host.
		if _, err := os.Stat(args[0]); err != nil && parent.ships() && filepath.Base(args[0]) == filepath.Base(parent.programs[own].Path) {
			args[0] = parent.programs[own].Path
		}
		job.Programs = append(job.Programs, Program{
			Args: args, Env: slices.Concat(parent.job.Programs[own].Env, control.Strings(p.Env)),
			Dir: string(p.Dir), dirHint: p.DirHint, appNum: &p.AppNum, Placement: place.Request{Ranks: p.Ranks, Hosts: hosts, Policy: job.SpawnPolicy},
		})
	}
	if len(job.Programs) == 0 {
		return nil, errors.New("there is no program")
	}
	w := s.newWorld(job)
	w.builder, w.pool = s.builder, slices.Clone(s.pool)
	w.spawn = &spawn{rank: rank, id: m.ID, command: job.Programs[0].Args[0], port: m.Port, running: map[string][]place.Affinity{}}
	for rank := range s.liveRanks {
		if other := s.worldOf(rank); !s.status(rank).Left {
			host := other.layout.Hosts[other.layout.Nodes[rank-other.first]]
			w.spawn.running[host] = append(w.spawn.running[host], other.layout.Affinities[rank-other.first])
		}
	}
	return w, nil
}

func (s *supervisor) hostsFor(p control.Program) (hosts []place.Host, err error) {
	if p.Hosts == "" && p.Hostfile == "" {
		return slices.Clone(s.pool), nil
	}
	var list []place.Host
	var file place.Hostfile
	if p.Hosts != "" {
		if list, err = place.ParseList(p.Hosts); err != nil {
			return nil, fmt.Errorf("the hint host: %w", err)
		}
	}
	if p.Hostfile != "" {
		if file, err = place.ReadFile(p.Hostfile); err != nil {
			return nil, fmt.Errorf("the hint hostfile: %w", err)
		}
	}
	for _, warning := range file.Warnings {
		s.printer.announce(warningPrefix + warning)
	}
	if s.job.Allocation.Batch {
		return s.job.Allocation.Choose(list, file.Lines)
	}
	return place.Pool{Hosts: s.pool}.Choose(list, file.Lines)
}

func (s *supervisor) worldPrepared(w *world) {
	s.preparing = slices.DeleteFunc(s.preparing, func(other *world) bool { return other == w })
	if w.spawn.running = nil; w.spawn.err == nil && !w.spawn.calledOff && s.ending.phase == running {
		s.start(w)
		return
	}
	if s.closeLinks(w); w.spawn.err != nil {
		s.tell(w.spawn.rank, control.SpawnFailed{ID: w.spawn.id, Reason: w.spawn.err.Error()})
	}
}

// spawnFailed tells the rank that may still wait for a world, and reports whether the failure ends with that.
func (s *supervisor) spawnFailed(w *world, reason string) (contained bool) {
	if w.spawn == nil {
		return false
	}
	s.tell(w.spawn.rank, control.SpawnFailed{ID: w.spawn.id, Reason: reason})
	if contained = w.pmi.Fences() < initFences; contained {
		w.callOff()
	}
	return contained
}

func (s *supervisor) rankUnspawns(rank int, m control.Unspawn) {
	for _, w := range slices.Concat(s.worlds, s.preparing) {
		if w.spawn != nil && w.spawn.rank == rank && w.spawn.id == m.ID {
			w.callOff()
		}
	}
}

// callOff kills a spawned world, of which nothing more is heard but its output.
func (w *world) callOff() {
	w.spawn.calledOff = true
	if w.spawn.cancel(); w.pmi == nil { // it is being prepared
		return
	}
	for _, h := range w.hosts {
		if h.running {
			h.link.Do(node.Command{Kind: node.Stop, Data: []byte("SIGKILL")})
		}
	}
}

func (w *world) calledOff() bool { return w.spawn != nil && w.spawn.calledOff }
