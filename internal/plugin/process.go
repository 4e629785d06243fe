package plugin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"
	goplugin "github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"github.com/ompi-go/ompi-go/internal/plugin/protocol"
)

// process is a plugin that runs. Every wait for it is bounded by killing it.
type process struct {
	*child
	timeout time.Duration
	client  *goplugin.Client
	conn    *grpc.ClientConn
	stop    func() // ends the process and all that serves it; may be called again
}

func startProcess(path string, withRings bool, timeout time.Duration, logs io.Writer) (*process, error) {
	p := &process{child: newChild(path, withRings, logs), timeout: timeout}
	p.stop = sync.OnceFunc(p.shutDown)
	p.client = goplugin.NewClient(&goplugin.ClientConfig{
		HandshakeConfig:  protocol.Handshake(),
		Plugins:          protocol.Plugins(),
		AllowedProtocols: []goplugin.Protocol{goplugin.ProtocolGRPC},
		RunnerFunc:       p.prepare,
		SkipHostEnv:      true,
		StartTimeout:     1000 * timeout, // guard is the real bound
		UnixSocketConfig: &goplugin.UnixSocketConfig{TempDir: socketParent()},
		Logger:           hclog.NewNullLogger(),
		Stderr:           p.output,
		SyncStdout:       p.output,
		SyncStderr:       p.output,
	})
	err := p.guard(timeout, "did not start", func() error {
		client, err := p.client.Client()
		if err == nil {
			p.conn, err = protocol.Dispense(client)
		}
		return err
	})
	// The connection is made and is never made again, so a kill leaves no file.
	_ = os.RemoveAll(p.socketDir)
	if err != nil {
		err = p.explainStart(err)
		p.stop()
		return nil, err
	}
	return p, nil
}

// socketParent returns a folder whose name leaves room in a socket's address.
func socketParent() string {
	const longest = 60
	if dir := os.TempDir(); len(dir) <= longest {
		return dir
	}
	return "/tmp"
}

// explainStart puts go-plugin's errors, which have no types, into a user's words.
func (p *process) explainStart(err error) error {
	text, _, _ := strings.Cut(err.Error(), "\n")
	var version int
	if _, scanErr := fmt.Sscanf(text, "incompatible API version with plugin. Plugin version: %d", &version); scanErr == nil {
		return fmt.Errorf("plugin %s speaks version %d of the plugin protocol, and this program version %d; build both with one release of ompi-go",
			p.path, version, protocol.Version)
	}
	line, garbled := strings.CutPrefix(text, "Unrecognized remote plugin message: ")
	switch {
	case garbled && line != "":
		return fmt.Errorf("plugin %s printed %.200q where the handshake belongs; it must call plugin.Serve, and write nothing to standard output before", p.path, line)
	case garbled, p.cmd.Process != nil && p.life.Err() != nil && !errors.Is(context.Cause(p.life), errNoHandshake):
		return p.failure()
	default:
		return fmt.Errorf("plugin %s could not be started: %w", p.path, err)
	}
}

// guard runs f, and kills the process if that takes too long. Time is counted in
// ticks, so that a job which is suspended and resumed is not taken for a stalled plugin.
func (p *process) guard(limit time.Duration, fault string, f func() error) error {
	const ticks = 10
	done := make(chan struct{})
	var watchdog sync.WaitGroup
	watchdog.Go(func() {
		for range ticks {
			select {
			case <-done:
				return
			case <-time.After(limit / ticks):
			}
		}
		p.kill(fmt.Errorf("%s in %v, and was killed (see mca_base_component_timeout)", fault, limit))
	})
	defer watchdog.Wait()
	defer close(done)
	return f()
}

func ask[Q, A any](p *process, m protocol.Method[Q, A], question Q) (A, error) {
	return askWithin(p, p.timeout, m, question)
}

// askWithin returns the component's own error as it is. After any other the
// process is dead, and this and all later calls return the same account of it.
func askWithin[Q, A any](p *process, limit time.Duration, m protocol.Method[Q, A], question Q) (answer A, err error) {
	err = p.guard(limit, "did not answer "+string(m), func() (err error) {
		answer, err = m.Call(p.life, p.conn, question)
		return err
	})
	if !errors.Is(err, protocol.ErrNoAnswer) {
		return answer, err
	}
	// A broken connection is most often the first sign of a crash, which says more.
	select {
	case <-p.life.Done():
	case <-time.After(min(limit, time.Second)):
		p.kill(err)
	}
	return answer, p.failure()
}

// failure says what ended the process. One that is stuck in the kernel, as on a
// dead file server, outlasts even a kill.
func (p *process) failure() error {
	select {
	case <-p.ended:
	case <-time.After(time.Second):
	}
	return fmt.Errorf("plugin %s %w%s", p.path, context.Cause(p.life), p.output.crashNote())
}

func (p *process) shutDown() {
	_ = p.guard(p.timeout, "did not end", func() error {
		p.client.Kill()
		return nil
	})
	p.release()
}
