package node

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/ompi-go/ompi-go/internal/rte/control"
	"github.com/ompi-go/ompi-go/internal/rte/inherit"
	"github.com/ompi-go/ompi-go/internal/rte/pmi"
)

// The sockets lie above the descriptors 3 to 9, which wrapper scripts feel free to redirect.
const (
	pmiDescriptor     = 10
	controlDescriptor = pmiDescriptor + 1
	firstExtraFile    = 3
)

// A process is a running rank and our ends of its pipes and sockets.
type process struct {
	rank                         int
	cmd                          *exec.Cmd
	stdout, stderr, pmi, control source
	stdin                        *os.File // nil unless we feed it
	toPMI, toControl, toStdin    *Queue[[]byte]
	reaped                       atomic.Bool
	program                      atomic.Int64 // the id of the process that has joined, which a wrapper may have started

	stdinPipe, stdoutPipe, stderrPipe uint64 // inodes
}

func startProcess(program Program, rank Rank, threads, group int, stdin *os.File) (_ *process, err error) {
	var ends channelEnds
	defer func() { ends.release(err != nil) }()

	p := &process{rank: rank.Rank}
	cmd := &exec.Cmd{Path: program.Path, Args: program.Args, Dir: program.Dir, SysProcAttr: rankAttributes(group)}
	var pmiSocket, controlSocket *os.File
	p.stdout.file, cmd.Stdout = ends.add(os.Pipe())
	p.stderr.file, cmd.Stderr = ends.add(os.Pipe())
	p.pmi.file, pmiSocket = ends.add(inherit.Pair("pmi"))
	p.control.file, controlSocket = ends.add(inherit.Pair("control"))
	cmd.ExtraFiles = append(make([]*os.File, pmiDescriptor-firstExtraFile), pmiSocket, controlSocket)
	if rank.Stdin && stdin != nil {
		cmd.Stdin, p.stdinPipe = stdin, inode(stdin)
	} else if rank.Stdin {
		r, w, err := os.Pipe()
		p.stdin, cmd.Stdin = ends.add(w, r, err)
		p.stdinPipe = inode(r)
	}
	if ends.err != nil {
		return nil, explainStart(ends.err)
	}
	p.stdoutPipe, p.stderrPipe = inode(p.stdout.file), inode(p.stderr.file)
	// The last entry of a name wins, so the user's GOMAXPROCS beats ours.
	cmd.Env = slices.Concat([]string{"GOMAXPROCS=" + strconv.Itoa(threads)}, program.Env, []string{
		"PMI_FD=" + strconv.Itoa(pmiDescriptor),
		inherit.Entry(pmi.SocketVariable, pmiSocket, pmiDescriptor),
		inherit.Entry(control.Variable, controlSocket, controlDescriptor),
	})
	p.cmd = cmd
	return p, explainStart(cmd.Start())
}

func explainStart(err error) error {
	switch {
	case errors.Is(err, syscall.EMFILE):
		return fmt.Errorf("%w (the launcher needs five descriptors a rank: raise ulimit -n)", err)
	case errors.Is(err, syscall.ENOEXEC):
		return fmt.Errorf("%w (is it built for another machine, or a script with no #! line?)", err)
	case errors.Is(err, syscall.ENOENT):
		return fmt.Errorf("%w (the program is there, but its interpreter or dynamic loader is not)", err)
	}
	return err
}

// channelEnds collects both ends of a new process's pipes and sockets, and the first error.
type channelEnds struct {
	ours, theirs []*os.File
	err          error
}

func (e *channelEnds) add(ours, theirs *os.File, err error) (_, _ *os.File) {
	if err == nil {
		e.ours, e.theirs = append(e.ours, ours), append(e.theirs, theirs)
	} else if e.err == nil {
		e.err = err
	}
	return ours, theirs
}

func (e *channelEnds) release(oursToo bool) {
	if oursToo {
		e.theirs = append(e.theirs, e.ours...)
	}
	for _, f := range e.theirs {
		_ = f.Close()
	}
}

// tend turns all that the process does into events.
func (p *process) tend(emit func(Event), service *pmiService, exits, output *sync.WaitGroup) {
	// A write fails only when the rank has closed its end; what became of it is reported anyway.
	p.toPMI = NewQueue(func(data []byte) { _, _ = p.pmi.file.Write(data) })
	p.toControl = NewQueue(func(data []byte) { _, _ = p.control.file.Write(data) })
	p.toStdin = NewQueue(func(data []byte) {
		if len(data) == 0 {
			_ = p.stdin.Close()
		} else if n, err := p.stdin.Write(data); err == nil {
			emit(Event{Kind: StdinTaken, Rank: p.rank, Number: n})
		} else {
			emit(Event{Kind: StdinTaken, Rank: p.rank, Number: StdinClosed})
		}
	})
	service.add(p)
	output.Go(func() { p.relayOutput(&p.stdout, Stdout, emit) })
	output.Go(func() { p.relayOutput(&p.stderr, Stderr, emit) })
	exits.Go(func() {
		var sockets sync.WaitGroup
		sockets.Go(func() { p.checkEnd(p.servePMI(service), emit) })
		sockets.Go(func() { p.checkEnd(p.relayControl(emit), emit) })
		end := p.wait()
		// A child of the rank may hold the sockets open, so do not wait for their end.
		p.pmi.finish()
		p.control.finish()
		sockets.Wait()
		_, _, _ = p.pmi.file.Close(), p.control.file.Close(), p.stdin.Close()
		service.ended(p.rank, end)
	})
	if p.stdin != nil {
		go emit(Event{Kind: StdinTaken, Rank: p.rank}) // Now there is a process to take the first piece.
	}
}

func (p *process) wait() Event {
	err := p.cmd.Wait()
	p.reaped.Store(true)
	if p.cmd.ProcessState == nil {
		return Event{Kind: Failed, Number: 1, Data: fmt.Appendf(nil, "lost track of rank %d: %v", p.rank, err)}
	}
	if status, ok := p.cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		name := unix.SignalName(status.Signal())
		if name == "" {
			name = status.Signal().String()
		}
		return Event{Kind: Killed, Rank: p.rank, Number: int(status.Signal()), Data: []byte(name)}
	}
	return Event{Kind: Exited, Rank: p.rank, Number: p.cmd.ProcessState.ExitCode()}
}

func (p *process) servePMI(service *pmiService) error {
	for lines := pmi.NewLineReader(&p.pmi); ; {
		line, err := lines.Next(pmi.MaxLine)
		if err != nil {
			return err
		}
		service.serve(p.rank, line)
	}
}

func (p *process) relayControl(emit func(Event)) error {
	for {
		frame, err := control.ReadFrame(&p.control)
		if err != nil {
			return err
		}
		if hello, ok := control.AsHello(frame); ok {
			p.program.Store(int64(hello.PID))
		} else {
			emit(Event{Kind: FromControl, Rank: p.rank, Data: frame})
		}
	}
}

// checkEnd fails the job if a socket is read no further because the rank sent too much at once.
func (p *process) checkEnd(err error, emit func(Event)) {
	if errors.Is(err, pmi.ErrLongLine) || errors.Is(err, control.ErrTooLong) {
		emit(Event{Kind: Failed, Number: 1, Data: fmt.Appendf(nil, "rank %d broke the protocol: %v", p.rank, err)})
	}
}

func (p *process) relayOutput(from *source, kind EventKind, emit func(Event)) {
	const smallBuffer, pipeBuffer = 1 << 10, 64 << 10 // Most ranks print little or nothing.
	for buffer, unfinished := make([]byte, smallBuffer), false; ; {
		n, _ := from.Read(buffer)
		if n > 0 || unfinished {
			emit(Event{Kind: kind, Rank: p.rank, Data: buffer[:n]})
		}
		if n == 0 {
			_ = from.file.Close()
			return
		}
		unfinished = buffer[n-1] != '\n'
		if n == smallBuffer && len(buffer) == smallBuffer {
			buffer = make([]byte, pipeBuffer)
		}
	}
}

// signalIfOutside reaches a rank that has made a process group of its own, as timeout(1) does.
func (p *process) signalIfOutside(group int, sig syscall.Signal) {
	if p.reaped.Load() {
		return
	}
	switch id, err := syscall.Getpgid(p.cmd.Process.Pid); {
	case err != nil, id == group:
	case id == p.cmd.Process.Pid:
		_ = syscall.Kill(-id, sig)
	default:
		_ = p.cmd.Process.Signal(sig)
	}
}

// A source reads a pipe or socket until its end or, after finish, until it is empty.
type source struct {
	file *os.File
	late int // bytes read after finish
}

// maxLate is more than any pipe or socket holds. It stops a runaway writer from keeping us here.
const maxLate = 8 << 20

func (s *source) finish() { _ = s.file.SetReadDeadline(time.Unix(1, 0)) }

func (s *source) Read(p []byte) (int, error) {
	n, err := s.file.Read(p)
	if !errors.Is(err, os.ErrDeadlineExceeded) {
		return n, err
	}
	if raw, err := s.file.SyscallConn(); err == nil && s.late < maxLate {
		_ = raw.Control(func(fd uintptr) { n, _ = syscall.Read(int(fd), p) })
	}
	if n <= 0 {
		return 0, io.EOF
	}
	s.late += n
	return n, nil
}
