package node

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A straggler is a process of the job that still holds output after the host's last rank has
// ended, as the gzip of "prog > >(gzip >log)" does. It has one of the ranks' output pipes open,
// or it reads a pipe of the job's own making. A daemon, which has left the job's group, is none.
type straggler struct {
	pid  int
	name string
}

const (
	stragglerPoll = 20 * time.Millisecond
	// stragglerNotice is when the user is told what the job waits for.
	stragglerNotice = 5 * time.Second
	// briefGrace is all that a daemon's output is waited for, or any in a job that was stopped.
	briefGrace = time.Second
)

// A processInfo is what the system tells of a live process.
type processInfo struct {
	name   string
	opaque bool     // its files cannot be seen
	pipes  []uint64 // the inodes of the pipes that it has open
	stdin  uint64   // that of its standard input, or 0 if that is no pipe
}

// A gauge tells whether output is held up by whoever reads the job's.
type gauge struct {
	begun, ended atomic.Int64 // deliveries
	seen         int64
}

// blocked reports whether a delivery is under way, and none has ended since the last call.
func (g *gauge) blocked() bool {
	before := g.seen
	g.seen = g.ended.Load()
	return g.seen == before && g.begun.Load() > before
}

// awaitStragglers returns when there are none, or ends them when they have had their time.
func (n *Node) awaitStragglers(limit time.Duration) {
	open := make(chan struct{}) // nil once all output has ended
	go func(open chan<- struct{}) {
		n.output.Wait()
		close(open)
	}(open)
	tick := time.NewTicker(stragglerPoll)
	defer tick.Stop()
	var waited, lastSeen time.Duration
	for told := false; ; {
		select {
		case <-open:
			open = nil
		case <-tick.C:
			// A filter is not to blame for the time in which nobody takes what it writes.
			if !n.deliveries.blocked() {
				waited += stragglerPoll
			}
		}
		found, stopped := n.stragglers(open != nil)
		switch {
		case len(found) == 0 && (open == nil || waited-lastSeen >= briefGrace), stopped && waited >= briefGrace:
			return
		case len(found) == 0, stopped:
			continue
		case waited >= limit:
			for _, s := range found {
				_ = syscall.Kill(s.pid, syscall.SIGKILL) // It may have just ended.
			}
			n.notify("killed %s, still holding the job's output %v after the last rank (odls_base_output_timeout)", list(found), limit)
			return
		case waited >= stragglerNotice && !told:
			told = true
			n.notify("the ranks have ended; waiting up to %v for %s, still holding the job's output", limit, list(found))
		}
		lastSeen = waited
	}
}

func (n *Node) notify(format string, args ...any) {
	n.emit(Event{Kind: Notice, Data: fmt.Appendf(nil, format, args...)})
}

func list(stragglers []straggler) string {
	const most = 8
	var names []string
	for _, s := range stragglers[:min(most, len(stragglers))] {
		names = append(names, fmt.Sprintf("%s (pid %d)", s.name, s.pid))
	}
	if more := len(stragglers) - most; more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(names, ", ")
}

// stragglers finds them, and tells whether the job was stopped.
func (n *Node) stragglers(outputOpen bool) (found []straggler, stopped bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.group == nil {
		return nil, n.stopped
	}
	input, output, ranks := map[uint64]bool{}, map[uint64]bool{}, map[int]bool{}
	for _, p := range n.procs {
		input[p.stdinPipe], output[p.stdoutPipe], output[p.stderrPipe] = true, true, true
		ranks[p.cmd.Process.Pid] = true
	}
	session, _ := unix.Getsid(0)
	for _, pid := range allProcesses() {
		group, err := syscall.Getpgid(pid)
		inside := group == n.group.id && group != 0
		if err != nil || pid == n.group.id || !inside && !ranks[group] {
			continue
		}
		// A rank may lead a group of its own, as under timeout(1). Only a session makes that a daemon's.
		info, alive := describeProcess(pid)
		if its, _ := unix.Getsid(pid); !alive || its != session {
			continue
		}
		writes := slices.ContainsFunc(info.pipes, func(pipe uint64) bool { return output[pipe] })
		filters := info.stdin != 0 && !input[info.stdin]
		if writes || inside && (filters || info.opaque && outputOpen) {
			found = append(found, straggler{pid, info.name})
		}
	}
	return found, n.stopped
}

// inode identifies a pipe.
func inode(f *os.File) uint64 {
	if info, err := f.Stat(); err == nil {
		if stat, ok := info.Sys().(*syscall.Stat_t); ok {
			return stat.Ino
		}
	}
	return 0
}
