package core_test

import (
	"bytes"
	"fmt"
	"sync"
	"testing"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/framework/proc"
	"github.com/ompi-go/ompi-go/framework/progress"
	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/internal/rte/inproc"
	"github.com/ompi-go/ompi-go/params/mca"
)

// job is a job whose ranks the test drives through their instances.
type job struct {
	world *inproc.World
	ranks []*core.Instance
}

func startJob(t *testing.T, size int, settings ...mca.Setting) job {
	started := job{inproc.NewWorld(make([]int, size)), make([]*core.Instance, size)}
	var all sync.WaitGroup
	for rank := range size {
		all.Go(func() {
			started.ranks[rank] = must(core.Start(core.Options{World: started.world, Rank: rank, Logs: t.Output(), Params: settings}))
		})
	}
	all.Wait()
	t.Cleanup(func() { started.each(func(j *core.Instance) { _ = j.Abandon() }) }) // if the test has not finalized it
	return started
}

func (jb job) each(f func(j *core.Instance)) {
	var all sync.WaitGroup
	for _, j := range jb.ranks {
		all.Go(func() { f(j) })
	}
	all.Wait()
}

func locked(f func(j *core.Instance)) func(*core.Instance) {
	return func(j *core.Instance) {
		j.Progress.Lock()
		defer j.Progress.Unlock()
		f(j)
	}
}

func (jb job) add(t *testing.T, other job, wantFirst int) {
	contacts := make([]core.Contact, len(other.ranks))
	other.each(locked(func(j *core.Instance) { contacts[j.Rank] = must(j.Introduce(0, false)) }))
	jb.each(locked(func(j *core.Instance) {
		if members := must(j.Admit(other.ranks[0].RosterOf(contacts))); members.Proc(0) != wantFirst {
			t.Errorf("the job begins at %d; want %d", members.Proc(0), wantFirst)
		}
	}))
}

type message struct {
	pml.Request
	done progress.Event
}

func (m *message) Complete(*pml.Request) { m.done.Fire() }

// post starts a message whose envelope has the sender's rank in its own job.
func post(j *core.Instance, sending bool, context uint64, peer int, data []byte) *message {
	m := &message{Request: pml.Request{Peer: peer, Data: datatype.Bytes(data), Sending: sending}}
	m.Owner, m.Context = m, context
	if sending {
		m.Source = int32(j.Rank)
		j.PML.Send(&m.Request)
	} else {
		m.Source = int32(j.Procs.Name(peer).Rank)
		j.PML.Recv(&m.Request)
	}
	return m
}

func (m *message) wait(j *core.Instance) error {
	j.Progress.Wait(&m.done)
	return m.Err
}

func TestMessagesReachTheProcessesOfAnAddedJob(t *testing.T) {
	a, b := startJob(t, 2), startJob(t, 3, mca.Setting{Name: "topo_virtual_nodes", Value: "2"})
	b.add(t, startJob(t, 4), 3) // so that the two number their peers differently
	a.add(t, b, 2)
	b.add(t, a, 7)
	context := a.ranks[1].Contexts.New()
	payload := func(from, to proc.Name) []byte { return bytes.Repeat(fmt.Append(nil, from, to), 1+from.Rank*20000) }

	// All call each other at once, and ranks of the two jobs have the same numbers.
	talk := func(first, n int) func(*core.Instance) {
		return locked(func(j *core.Instance) {
			self := j.Procs.Name(j.Rank)
			var sends []*message
			for peer := first; peer < first+n; peer++ {
				sends = append(sends, post(j, true, context, peer, payload(self, j.Procs.Name(peer))))
			}
			for peer := first; peer < first+n; peer++ {
				want := payload(j.Procs.Name(peer), self)
				got := make([]byte, len(want))
				m := post(j, false, context, peer, got)
				if err := m.wait(j); err != nil || m.Status.Peer != peer || !bytes.Equal(got, want) {
					t.Errorf("%v got %.60q from peer %d, %v; want it from %d", self, got, m.Status.Peer, err, peer)
				}
			}
			for _, m := range sends {
				check(t, m.wait(j))
			}
		})
	}
	var both sync.WaitGroup
	both.Go(func() { a.each(talk(2, 3)) })
	b.each(talk(7, 2))
	both.Wait()

	locked(func(j *core.Instance) {
		var nodes []int
		for peer := range j.Procs.Len() {
			nodes = append(nodes, j.Topology.Node(peer))
		}
		name, refusals := j.Router.Choice(2)
		if got := fmt.Sprintf("%v %v %v %v", j.Size, nodes, name, len(refusals)); got != "2 [0 0 1 1 2] tcp 2" {
			t.Errorf("the size, the nodes, the BTL and the refusals are %s", got)
		}
	})(a.ranks[0])
	for _, jb := range []job{a, b} { // each ends without the other
		jb.each(func(j *core.Instance) { check(t, j.Finalize(nil)) })
	}
}

func TestTheLossOfAnAddedProcessSparesTheJob(t *testing.T) {
	a, b := startJob(t, 2), startJob(t, 2)
	a.add(t, b, 2) // and b has not added a
	locked(func(j *core.Instance) {
		wantError(t, post(j, true, j.Contexts.New(), 2, nil).wait(j), "belongs to another job")
	})(a.ranks[0])
	for _, jb := range []job{a, b} {
		jb.each(func(j *core.Instance) { check(t, j.Finalize(nil)) })
	}
}

func TestContextsDifferAcrossRanksAndJobs(t *testing.T) {
	seen := map[uint64]bool{}
	for _, jb := range []job{startJob(t, 2), startJob(t, 2), startJob(t, 3)} {
		for _, j := range jb.ranks {
			for range 100 {
				context := j.Contexts.New()
				if seen[context] || context%core.ContextStep != 0 {
					t.Fatalf("rank %d made %#x", j.Rank, context)
				}
				seen[context] = true
			}
		}
	}
}
