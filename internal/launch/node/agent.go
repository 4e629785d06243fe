package node

import (
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"
)

// AgentFlag is the one argument with which the launcher starts itself on another host.
const AgentFlag = "--agent"

// ServeAgent runs a host's ranks for a launcher at the other end of in and out. When in ends,
// whether the job is over or the launcher has died, it kills what still runs.
func ServeAgent(in io.Reader, out io.Writer) error {
	// With SIGPIPE caught, a lost link ends the agent in good order rather than at once.
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM, syscall.SIGPIPE)
	defer signal.Stop(signals)

	if _, err := io.WriteString(out, "\n"+Greeting); err != nil {
		return err
	}
	var mu sync.Mutex
	encoder := gob.NewEncoder(out)
	done := make(chan struct{})
	emit := func(e Event) {
		mu.Lock()
		defer mu.Unlock()
		_ = encoder.Encode(e) // A broken link also ends in.
		if e.Kind == Done {
			close(done)
		}
	}
	emit(Event{Kind: Hello, Number: CPUs()})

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
		case sig := <-signals:
			err, serving = fmt.Errorf("the agent was ended by a signal (%v)", sig), false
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
