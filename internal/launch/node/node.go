package node

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/ompi-go/ompi-go/internal/hw"
)

// A Node runs the ranks of one host, once.
type Node struct {
	emit  func(Event)
	stdin *os.File

	exits, output sync.WaitGroup
	deliveries    gauge

	mu      sync.Mutex
	pmi     *pmiService // set by Start
	group   *group
	procs   map[int]*process // by rank
	stopped bool
}

// New returns a node that calls emit from many goroutines; a call that blocks holds back the rank
// it is about. A stdin that is not nil is handed straight to the rank that reads standard input.
func New(emit func(Event), stdin *os.File) *Node {
	return &Node{emit: emit, stdin: stdin, procs: map[int]*process{}}
}

// Do carries out a command without waiting for any rank. It keeps c.Data, which must not change afterwards.
func (n *Node) Do(c Command) {
	n.mu.Lock()
	defer n.mu.Unlock()
	switch c.Kind {
	case Start:
		n.pmi = newPMIService(c.Spec, n.deliver)
		// A child inherits its thread's CPU affinity, and gets its parent-death signal when that thread ends.
		go hw.OnOwnThread(func() { n.run(c.Spec) })
	case Answered:
		n.pmi.take(*c.Answer)
	case Broadcast:
		n.pmi.broadcast(c.Data)
	case Signal, Stop:
		n.stopped = n.stopped || c.Kind == Stop
		n.signal(unix.SignalNum(string(c.Data)))
	case Identify:
		go n.emit(Event{Kind: Identified, PIDs: n.pids()}) // The caller may be the one who takes events.
	case ToControl:
		if p := n.procs[c.Rank]; p != nil {
			p.toControl.Push(c.Data)
		}
	case ToStdin:
		for _, p := range n.procs {
			if p.stdin != nil {
				p.toStdin.Push(c.Data)
			}
		}
	}
}

// pids needs n.mu.
func (n *Node) pids() map[int]int {
	pids := map[int]int{}
	for rank, p := range n.procs {
		if !p.reaped.Load() {
			pids[rank] = cmp.Or(int(p.program.Load()), p.cmd.Process.Pid)
		}
	}
	return pids
}

// signal reaches every rank and its children, once each. The caller holds n.mu.
func (n *Node) signal(sig syscall.Signal) {
	if n.group == nil {
		return
	}
	n.group.signal(sig)
	for _, p := range n.procs {
		p.signalIfOutside(n.group.id, sig)
	}
}

func (n *Node) run(spec *Spec) {
	images := &imageStore{}
	if err := n.startAll(spec, images); err != nil {
		n.emit(Event{Kind: Failed, Number: startFailureCode(err), Data: []byte(err.Error())})
	}
	n.exits.Wait()
	n.awaitStragglers(spec.OutputTimeout)
	n.sweep()
	n.output.Wait()
	images.remove()
	n.pmi.close()
}

func (n *Node) startAll(spec *Spec, images *imageStore) error {
	programs := make([]Program, len(spec.Programs))
	for _, rank := range spec.Ranks {
		if i := rank.Program; programs[i].Path == "" {
			var err error
			if programs[i], err = resolve(spec.withHostEnv(spec.Programs[i]), images); err != nil {
				return err
			}
		}
	}
	if spec.Library != nil {
		if err := spec.Library.serve(programs, spec.Job.Size, images); err != nil {
			return err
		}
	}
	n.mu.Lock()
	n.group = newGroup(spec.Scratch, images.dir)
	n.mu.Unlock()
	share := max(1, CPUs()/len(spec.Ranks))
	for i, rank := range spec.Ranks {
		// One more than the rank's share, so that progress can run while the rank computes.
		threads := share + 1
		if rank.CPUs != nil {
			threads = min(share, len(rank.CPUs)) + 1
		}
		program := programs[rank.Program]
		program.Env = slices.Concat(program.Env, spec.rankEnv(i))
		err := hw.StartOn(rank.CPUs, func() error { return n.start(program, rank, threads) })
		if err != nil {
			return fmt.Errorf("cannot start rank %d: %w", rank.Rank, err)
		}
	}
	return nil
}

func (n *Node) start(program Program, rank Rank, threads int) error {
	// The lock keeps a Stop from slipping between the check and the new process.
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.stopped {
		return nil
	}
	p, err := startProcess(program, rank, threads, n.group.id, n.stdin)
	if err != nil {
		return err
	}
	n.procs[rank.Rank] = p
	p.tend(n.deliver, n.pmi, &n.exits, &n.output)
	return nil
}

// deliver emits a rank's event, and keeps count of those under way.
func (n *Node) deliver(e Event) {
	n.deliveries.begun.Add(1)
	defer n.deliveries.ended.Add(1)
	n.emit(e)
}

// sweep kills what the ranks left running, and stops waiting for output that is not yet written.
func (n *Node) sweep() {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.group != nil {
		n.group.close()
		n.group = nil
	}
	for _, p := range n.procs {
		p.stdout.finish()
		p.stderr.finish()
	}
}

// startFailureCode follows the shell.
func startFailureCode(err error) int {
	switch {
	case errors.Is(err, errNoProgram):
		return 127
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.ENOEXEC), errors.Is(err, syscall.ENOENT):
		return 126
	}
	return 1
}

// CPUs returns how many CPUs this host's ranks share, heeding affinity and the cgroup's quota.
func CPUs() int {
	if os.Getenv("GOMAXPROCS") != "" {
		return runtime.NumCPU()
	}
	return runtime.GOMAXPROCS(0) // Its default has read the quota.
}
