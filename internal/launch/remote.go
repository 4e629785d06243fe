package launch

import (
	"bufio"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/ompi-go/ompi-go/internal/hw"
	"github.com/ompi-go/ompi-go/internal/launch/node"
	"github.com/ompi-go/ompi-go/internal/launch/place"
)

// A remoteShell starts agents on other hosts. The only words that pass through a remote shell are
// the fixed scripts below: programs, arguments and variables travel inside the link, unchanged and
// out of sight of ps.
type remoteShell struct {
	script  string
	image   []byte // the agent, when it is shipped
	timeout time.Duration
}

// The scripts are single lines without "!" or a backslash, which some login shells would misread.
const (
	installedScript = `for a in %s mpirun-go; do [ -f "$a" ] && [ -x "$a" ] && break; done; exec "$a" ` + node.AgentFlag
	// The launcher sends nothing more until the agent greets it, so head cannot read too far.
	shippedScript = `d=$(mktemp -d "${TMPDIR:-/tmp}/mpirun-go-XXXXXX") || exit; trap : HUP INT TERM PIPE; a=$d/mpirun-go; ` +
		`head -c %d >"$a" && chmod 700 "$a" && "$a" ` + node.AgentFlag + `; s=$?; rm -rf "$d"; exit $s`
)

func newRemoteShell(job Job, ship bool) (*remoteShell, error) {
	sh := &remoteShell{timeout: job.Settings.ConnectTimeout}
	self, err := job.agent()
	paths := shellQuote(self)
	if job.Prefix != "" {
		paths = shellQuote(filepath.Join(job.Prefix, "bin", "mpirun-go")) + " " + paths
	}
	sh.script = fmt.Sprintf(installedScript, paths)
	if err == nil && ship {
		sh.image, err = os.ReadFile(self)
		sh.script = fmt.Sprintf(shippedScript, len(sh.image))
	}
	if err != nil {
		return nil, fmt.Errorf("cannot find mpirun-go's executable, which other hosts need: %w", err)
	}
	return sh, nil
}

func shellQuote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'"'"'`) + "'" }

// A remoteLink is the launcher's end of an agent's standard input and output.
type remoteLink struct {
	cmd      *exec.Cmd
	in       io.WriteCloser
	stderr   tail
	commands *node.Queue[node.Command]
	wait     func() error
}

// dial starts an agent, and returns once it has told of its host's hardware.
func (sh *remoteShell) dial(ctx context.Context, name string, r route, emit func(node.Event)) (link, place.Hardware, error) {
	l := &remoteLink{cmd: r.commandFor(sh.script)}
	out, err := l.start()
	if err != nil {
		return nil, place.Hardware{}, fmt.Errorf("cannot run %s: %w", r.command[0], err)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, sh.timeout, fmt.Errorf("no answer within %v (plm_rsh_timeout)", sh.timeout))
	defer cancel()
	keep := context.AfterFunc(ctx, func() {
		l.Cut()
		_ = out.Close()
	})
	// Written meanwhile, as a talkative login shell may not read until it has been heard.
	shipped := make(chan struct{})
	go func() {
		_, _ = l.in.Write(sh.image) // If this fails, no greeting comes.
		close(shipped)
	}()
	events, hello, err := awaitHello(out)
	if !keep() {
		err = context.Cause(ctx)
	}
	if err != nil {
		l.Close()
		return nil, place.Hardware{}, fmt.Errorf("cannot start ranks on %s: %s%s", name, l.explain(err), sh.advice(r, l.cmd.ProcessState.ExitCode()))
	}
	<-shipped
	encoder := gob.NewEncoder(l.in)
	l.commands = node.NewQueue(func(c node.Command) { _ = encoder.Encode(c) }) // relay reports a broken link.
	go l.relay(events, emit)
	return l, place.Hardware{CPUs: max(1, hello.Number), Topology: func() hw.Topology { return *cmp.Or(hello.Topology, &hw.Topology{}) }}, nil
}

func (l *remoteLink) start() (out io.ReadCloser, err error) {
	// A session of its own keeps Ctrl-C from cutting the link that the signal must cross, and makes
	// ssh fail rather than wait at a prompt.
	l.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	l.cmd.Stderr = &l.stderr
	l.cmd.WaitDelay = flushGrace // ssh's ControlPersist leaves a process that holds its standard error.
	l.wait = sync.OnceValue(l.cmd.Wait)
	if l.in, err = l.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	if out, err = l.cmd.StdoutPipe(); err != nil {
		return nil, err
	}
	return out, l.cmd.Start()
}

func awaitHello(out io.Reader) (events *node.EventReader, hello node.Event, err error) {
	r := bufio.NewReaderSize(out, 64<<10)
	for {
		line, err := r.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return nil, hello, err
		}
		if string(line) == node.Greeting {
			break
		}
		if strings.HasPrefix(string(line), node.GreetingPrefix) {
			return nil, hello, errors.New("it has another version of mpirun-go: install this one there, or use --preload-binary")
		}
	}
	events = node.NewEventReader(r)
	hello, err = events.Read()
	return events, hello, err
}

func (sh *remoteShell) advice(r route, exitCode int) string {
	const cannotRun, notFound, sshFailed = 126, 127, 255
	switch {
	case exitCode == sshFailed && r.shell:
		return "\nssh must be able to log in there without asking anything"
	case exitCode != notFound && exitCode != cannotRun:
		return ""
	case sh.image == nil:
		return "\ninstall mpirun-go there, at the same path as here or in PATH, or use --preload-binary"
	}
	return "\nthe host must be able to run this mpirun-go (build it with CGO_ENABLED=0) from its TMPDIR"
}

func (l *remoteLink) relay(events *node.EventReader, emit func(node.Event)) {
	for first := true; ; first = false {
		e, err := events.Read()
		if err != nil {
			l.Close()
			text := "lost the connection: " + l.explain(err)
			if first && l.cmd.ProcessState.ExitCode() == 0 { // The agent has met the end of its input.
				text += "\nplm_rsh_agent must pass standard input on, as kubectl exec does with -i, and ssh without -n"
			}
			emit(node.Event{Kind: node.Lost, Number: failureCode, Data: []byte(text)})
			e = node.Event{Kind: node.Done}
		}
		if emit(e); e.Kind == node.Done {
			return
		}
	}
}

// explain says why a closed link failed, in ssh's or the remote shell's own words if it left any.
func (l *remoteLink) explain(err error) string {
	text := err.Error()
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		text = fmt.Sprintf("%s ended (%v)", filepath.Base(l.cmd.Path), l.cmd.ProcessState)
	}
	for line := range strings.Lines(strings.TrimSpace(string(l.stderr))) {
		text += "\n  " + strings.TrimRight(line, "\r\n")
	}
	return text
}

func (l *remoteLink) Do(c node.Command) { l.commands.Push(c) }

// Close ends the agent's input, and waits for it to tidy up.
func (l *remoteLink) Close() {
	_ = l.in.Close()
	defer time.AfterFunc(closeGrace, l.Cut).Stop()
	_ = l.wait() // explain reads the outcome.
}

// Cut breaks the link without waiting for the agent, which then tidies up by itself.
func (l *remoteLink) Cut() { _ = l.cmd.Process.Kill() }

// A tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	const keep = 4 << 10
	*t = append(*t, p...)
	*t = (*t)[max(0, len(*t)-keep):]
	return len(p), nil
}
