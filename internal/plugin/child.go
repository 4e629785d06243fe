package plugin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin/runner"

	"github.com/ompi-go/ompi-go/internal/plugin/protocol"
	"github.com/ompi-go/ompi-go/internal/rte/inherit"
)

// child is the operating system's side of a plugin, as a runner for go-plugin.
// Its own runner would hand over the rank's standard input, and would wait for
// any grandchild that keeps a pipe open.
type child struct {
	path      string
	withRings bool
	output    *output

	cmd            *exec.Cmd
	socketDir      string
	stdout, stderr *os.File
	rings, bell    *os.File
	ours, theirs   []*os.File // to close at the end, and once it has started

	life   context.Context // its cause is what ended the process, or is about to
	kill   context.CancelCauseFunc
	reaped chan struct{}
	ended  chan struct{} // and all its output has been read
}

func newChild(path string, withRings bool, logs io.Writer) *child {
	c := &child{path: path, withRings: withRings, output: &output{name: filepath.Base(path), logs: logs}}
	c.reaped, c.ended = make(chan struct{}), make(chan struct{})
	c.life, c.kill = context.WithCancelCause(context.Background())
	c.cmd = exec.CommandContext(c.life, path)
	return c
}

// prepare takes go-plugin's variables from spec.
func (c *child) prepare(_ hclog.Logger, spec *exec.Cmd, socketDir string) (runner.Runner, error) {
	c.socketDir = socketDir
	c.cmd.Env = append(slices.DeleteFunc(os.Environ(), isRanksOwn), spec.Env...)
	c.cmd.SysProcAttr = attributes()
	for _, use := range []func(r, w *os.File) (ours, theirs *os.File){
		func(r, w *os.File) (_, _ *os.File) { c.stdout, c.cmd.Stdout = r, w; return r, w },
		func(r, w *os.File) (_, _ *os.File) { c.stderr, c.cmd.Stderr = r, w; return r, w },
		func(r, w *os.File) (_, _ *os.File) { c.cmd.ExtraFiles = []*os.File{r}; return w, r }, // the lifeline
	} {
		r, w, err := os.Pipe()
		if err != nil {
			return nil, err
		}
		ours, theirs := use(r, w)
		c.ours, c.theirs = append(c.ours, ours), append(c.theirs, theirs)
	}
	if c.withRings {
		return c, c.makeRings()
	}
	return c, nil
}

// isRanksOwn reports a variable by which the plugin could pass for its rank, or that go-plugin would misread.
func isRanksOwn(entry string) bool {
	return slices.ContainsFunc([]string{"PMI_", "PMIX_", "OMPI_GO_", "PLUGIN_"}, func(prefix string) bool { return strings.HasPrefix(entry, prefix) })
}

func (c *child) makeRings() (err error) {
	if c.rings, err = anonymousFile(); err != nil {
		return err
	}
	c.ours = append(c.ours, c.rings)
	if err := c.rings.Truncate(protocol.RingsSize); err != nil {
		return err
	}
	bell, theirBell, err := inherit.Pair("plugin's bell")
	if err != nil {
		return err
	}
	c.bell, c.ours, c.theirs = bell, append(c.ours, bell), append(c.theirs, theirBell)
	c.cmd.ExtraFiles = append(c.cmd.ExtraFiles, c.rings, theirBell)
	return nil
}

func (c *child) Start(context.Context) error {
	started := make(chan error)
	go func() {
		defer close(c.reaped)
		// The signal at a parent's death follows the thread that started the child.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := c.cmd.Start()
		closeAll(c.theirs)
		if started <- err; err == nil {
			c.reap()
		}
	}()
	return <-started
}

func (c *child) reap() {
	const lastOutput = 250 * time.Millisecond // the pipes end at once, unless a grandchild has them
	_ = c.cmd.Wait()                          // its state says more
	c.kill(fmt.Errorf("ended (%v)", c.cmd.ProcessState))
	for _, pipe := range []*os.File{c.stdout, c.stderr} {
		_ = pipe.SetReadDeadline(time.Now().Add(lastOutput)) // it may be closed
	}
}

// Wait is called when go-plugin has read all the output.
func (c *child) Wait(context.Context) error {
	<-c.reaped
	close(c.ended)
	return nil
}

var errNoHandshake = errors.New("closed its standard output without calling plugin.Serve")

// Kill gives a process that is already on its way out a moment to show its own status.
func (c *child) Kill(context.Context) error {
	select {
	case <-c.reaped:
	case <-time.After(250 * time.Millisecond):
		c.kill(errNoHandshake)
	}
	return nil
}

// release leaves no process and no descriptor.
func (c *child) release() {
	if c.kill(errors.New("has been stopped")); c.cmd.Process != nil {
		<-c.reaped
	}
	c.output.flush()
	closeAll(c.ours)
	closeAll(c.theirs)
}

func closeAll(files []*os.File) {
	for _, file := range files {
		_ = file.Close() // some are closed already
	}
}

func (c *child) ID() string {
	if c.cmd.Process == nil {
		return ""
	}
	return strconv.Itoa(c.cmd.Process.Pid)
}

func (c *child) Name() string                    { return c.path }
func (c *child) Stdout() io.ReadCloser           { return c.stdout }
func (c *child) Stderr() io.ReadCloser           { return c.stderr }
func (c *child) Diagnose(context.Context) string { return "" }

// PluginToHost keeps the rank from dialling wherever a handshake points.
func (c *child) PluginToHost(network, address string) (string, string, error) {
	if network != "unix" || filepath.Dir(address) != filepath.Clean(c.socketDir) {
		return "", "", fmt.Errorf("it listens at %s, and not in the folder made for it", address)
	}
	return network, address, nil
}

func (c *child) HostToPlugin(network, address string) (string, string, error) {
	return network, address, nil
}
