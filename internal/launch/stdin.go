package launch

import (
	"bytes"
	"errors"
	"os"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"github.com/ompi-go/ompi-go/internal/launch/node"
	"github.com/ompi-go/ompi-go/internal/launch/stdio"
)

const (
	stdinChunk = 256 << 10
	// maxStdinLead bounds how far one reader may get ahead of another, and so what a host holds for the slower.
	maxStdinLead   = 64 << 20
	backgroundPoll = 200 * time.Millisecond
)

// directStdin returns standard input if a local rank can read it itself, so that the launcher
// consumes none of it. A terminal would stop the rank, which is not in the foreground.
func (w *world) directStdin() *os.File {
	if _, isTerminal := foregroundGroup(); isTerminal || w.job.StdinRank == AllRanks {
		return nil
	}
	return os.Stdin
}

func foregroundGroup() (group int, isTerminal bool) {
	group, err := unix.IoctlGetInt(unix.Stdin, unix.TIOCGPGRP)
	return group, err == nil
}

// An input paces standard input: the next piece is read when some rank has taken all that was sent.
// So a rank that never reads holds up no other, within maxStdinLead.
type input struct {
	next chan struct{}
	sent atomic.Int64 // bytes

	readers map[int]int64 // what each rank that still reads has taken
	behind  map[int]bool  // those that the next piece waits for, at first because they have not started
	granted int64         // what had been sent when the last piece was allowed
	wanted  bool          // some rank has taken all
}

func newInput(readers []int) *input {
	in := &input{next: make(chan struct{}, 1), readers: map[int]int64{}, behind: map[int]bool{}, granted: -1}
	for _, rank := range readers {
		in.readers[rank], in.behind[rank] = 0, true
	}
	return in
}

// forwardStdin sends each piece once to each host that has a reader, and an empty one at the end.
func (s *supervisor) forwardStdin() {
	var readers []int
	links := map[*host]link{}
	for rank, state := range s.ranks {
		if s.job.readsStdin(rank) {
			readers, links[state.host] = append(readers, rank), state.host.link
		}
	}
	if readers == nil {
		return
	}
	in := newInput(readers)
	s.input = in
	go func() {
		buffer := make([]byte, stdinChunk)
		for range in.next {
			awaitInput()
			n, _ := stdio.In.Read(buffer)
			piece := bytes.Clone(buffer[:n]) // It may be kept for long.
			in.sent.Add(int64(n))
			for _, to := range links {
				to.Do(node.Command{Kind: node.ToStdin, Data: piece})
			}
			if n == 0 {
				return
			}
		}
	}()
}

// taken notes that a rank has taken n more bytes, or with node.StdinClosed that it takes no more.
func (in *input) taken(rank, n int) {
	taken, reads := in.readers[rank]
	if !reads {
		return
	}
	sent := in.sent.Load()
	if taken += int64(n); n == node.StdinClosed {
		delete(in.readers, rank)
	} else {
		in.readers[rank], in.wanted = taken, in.wanted || taken == sent && sent > in.granted
	}
	if n == node.StdinClosed || sent-taken < maxStdinLead {
		delete(in.behind, rank)
	}
	if !in.wanted || len(in.behind) > 0 {
		return
	}
	for rank, taken := range in.readers {
		if sent-taken >= maxStdinLead {
			in.behind[rank] = true
		}
	}
	if len(in.behind) == 0 {
		in.granted, in.wanted = sent, false
		in.next <- struct{}{}
	}
}

// hostDone is for a host that may have been lost, and then has not spoken for its ranks.
func (in *input) hostDone(spec *node.Spec) {
	if in != nil {
		for _, r := range spec.Ranks {
			in.taken(r.Rank, node.StdinClosed)
		}
	}
}

// awaitInput waits until there is input that is ours to read. To read a terminal from the
// background would stop the launcher, though the job may never want any input.
func awaitInput() {
	for {
		if _, err := unix.Poll([]unix.PollFd{{Fd: int32(unix.Stdin), Events: unix.POLLIN}}, -1); errors.Is(err, unix.EINTR) {
			continue
		}
		if group, isTerminal := foregroundGroup(); !isTerminal || group == unix.Getpgrp() {
			return
		}
		time.Sleep(backgroundPoll)
	}
}
