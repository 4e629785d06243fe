package node

import (
	"bufio"
	"cmp"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/ompi-go/ompi-go/internal/hw"
)

// AgentFlag is the one argument with which the launcher starts itself on another host.
const AgentFlag = "--agent"

// ServeAgent runs a host's ranks for a launcher at the other end of in and out. When in ends,
// whether the job is over or the launcher has died, it kills what still runs.
func ServeAgent(in io.Reader, out io.Writer) error {
	// SIGPIPE may be a rank's closed input as well as a lost link, so only the write that failed can
	// tell. It is caught and dropped: if it were ignored, the ranks would inherit that.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM)
	defer signal.Stop(signals)

	if _, err := io.WriteString(out, "\n"+Greeting); err != nil {
		return err
	}
	var mu sync.Mutex
	lines := bufio.NewWriterSize(out, 128<<10)
	encoder := gob.NewEncoder(lines)
	done, broken := make(chan struct{}), make(chan error, 1)
	emit := func(e Event) {
		mu.Lock()
		defer mu.Unlock()
		if err := cmp.Or(encoder.Encode(e), lines.WriteByte('\n'), lines.Flush()); err != nil && len(broken) == 0 {
			broken <- err
		}
		if e.Kind == Done {
			close(done)
		}
	}
	emit(Event{Kind: Hello, Number: CPUs(), Topology: new(hw.Current().Topology())})

	n := New(emit, nil)
	commands, ended := decodeCommands(in)
	var err error
	started := false
	for serving := true; serving; {
		select {
		case c := <-commands:
			started = started || c.Kind == Start
			n.Do(c)
		case err = <-ended:
			serving = false
		case err = <-broken:
			serving = false
		case sig := <-signals:
			// A batch system signals all processes at once. The launcher is to give the ranks their time to end.
			serving = started && err == nil
			err = fmt.Errorf("the agent was ended by a signal (%v)", sig)
			emit(Event{Kind: Failed, Number: 1, Data: []byte(err.Error())})
		}
	}
	if started {
		n.Do(Command{Kind: Stop, Data: []byte("SIGKILL")})
		<-done
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func decodeCommands(in io.Reader) (<-chan Command, <-chan error) {
	commands, ended := make(chan Command), make(chan error, 1)
	go func() {
		for decoder := gob.NewDecoder(in); ; {
			var c Command
			if err := decoder.Decode(&c); err != nil {
				ended <- err
				return
			}
			commands <- c
		}
	}()
	return commands, ended
}
