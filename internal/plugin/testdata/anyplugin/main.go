// Anyplugin is every plugin that the tests need. The name that it is run by says which.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/examples/plugins/chain"
	"github.com/ompi-go/ompi-go/examples/plugins/unix"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/framework/plugin"
	"github.com/ompi-go/ompi-go/params"
)

// stderr is the real one, whose lines have all arrived when the plugin has been stopped.
var stderr = os.Stderr

// fatal is the host's, from Open on.
var fatal func(error)

func main() {
	switch filepath.Base(os.Args[0]) {
	case "mca_btl_unix":
		plugin.Serve(unix.Factory())
	case "mca_btl_sink":
		plugin.Serve(btl.Framework.Factory(framework.Info{Name: "sink", Priority: 300}, newSink))
	case "mca_coll_odd":
		plugin.Serve(coll.Framework.Factory(framework.Info{Name: "odd", Priority: 90}, newOdd))
	default:
		plugin.Serve(chain.Factory())
	}
}

// misbehave returns only if the fault is not one of the process.
func misbehave(fault string) {
	switch fault {
	case "fatal":
		fatal(errors.New("beyond repair"))
	case "panic":
		panic("out of order")
	case "orphan": // what is left holds the pipes
		heir := exec.Command("sleep", "2")
		heir.Stderr = stderr
		_ = heir.Start()
		os.Exit(7)
	case "hang":
		time.Sleep(time.Hour)
	case "stop":
		_ = syscall.Kill(os.Getpid(), syscall.SIGSTOP)
		time.Sleep(time.Hour)
	}
}

// odd broadcasts from the root to each rank, until rank 1 is asked for 13 bytes.
type odd struct {
	fault, seen string
}

func newOdd(s *params.Scope) coll.Component {
	o := &odd{fault: s.String("fault", "", "What goes wrong")}
	count := s.Int("count", 3, "A number", params.Range(-1, 9), params.Synonyms("number"), params.Level(2), params.Uniform())
	o.seen = fmt.Sprintf("%v %v %v %v %q %v %v", count, s.Size("size", 1024, "A size"), s.Duration("time", time.Second, "A time"),
		s.Enum("colour", 2, []params.Choice{{Value: 1, Name: "red"}, {Value: 2, Name: "blue"}}, "A choice"),
		s.List("list", []string{"a", "b"}, "A list"), s.Verbosity("verbose", "A verbosity"), !s.IsSet("size"))
	if s.Bool("more", false, "Declares another") {
		o.seen += fmt.Sprintf(" %q", s.String("extra", "", "The other"))
	}
	if count == 4 {
		s.Reject("count", errors.New("four is unlucky"))
	} else if count == 5 {
		s.Warn("count", "five is slow")
	}
	return o
}

func (o *odd) Describe() string { return "saw " + o.seen }
func (o *odd) Close() error     { return nil }

func (o *odd) Open(host *framework.Host) error {
	fatal = host.Fatal
	if o.fault == "decline" {
		return framework.Decline("not today")
	}
	return nil
}

func (o *odd) Module(comm coll.Comm) (coll.Module, error) {
	if _, shy := comm.Info("shy"); shy {
		return nil, framework.Decline("it is shy")
	}
	return coll.ModuleFunc(func(call *coll.Call) (coll.Plan, error) {
		if call.Op != coll.Bcast {
			return coll.Plan{}, framework.Decline("it only broadcasts")
		}
		fmt.Fprintf(stderr, "rank %d on node %d of %v asked for %d\n",
			call.Rank, comm.Node(call.Rank), comm.Subgroup(coll.NodeLeaders).Size, call.Bytes)
		data := call.Recv()
		if call.Rank == 1 && call.Bytes == 13 {
			if misbehave(o.fault); o.fault == "error" {
				return coll.Plan{}, errors.New("thirteen is unlucky")
			}
			if o.fault == "long answer" {
				return coll.Plan{Algorithm: strings.Repeat("x", 256<<20)}, nil
			}
			data.Len++
		}
		var b coll.Builder
		for peer := range call.Size {
			if call.IsRoot() && peer != call.Root {
				b.Send(peer, data)
			} else if !call.IsRoot() && peer == call.Root {
				b.Recv(peer, data)
			}
		}
		return b.Plan("flat"), nil
	}), nil
}

// sink swallows frames, and misbehaves at one with the tag 13.
type sink struct {
	fault string
	frame int
}

func newSink(s *params.Scope) btl.Component {
	return sink{s.String("fault", "", "What goes wrong"), s.Size("frame", 1024, "Its limit")}
}

func (sink) Open(host *btl.Host) error {
	fatal = host.Fatal
	for _, entry := range os.Environ() {
		if strings.HasPrefix(entry, "PMI_") {
			return fmt.Errorf("it was given %s", entry)
		}
	}
	return nil
}

func (sink) DelProcs([]int)       {}
func (sink) Close() error         { return nil }
func (s sink) Limits() btl.Limits { return btl.Limits{Eager: s.frame, Frame: s.frame} }

func (s sink) AddProcs(peers []int) []btl.Route {
	routes := make([]btl.Route, len(peers))
	for i := range routes {
		routes[i].Endpoint = s
	}
	return routes
}

func (s sink) Send(h *btl.Header, _ datatype.Data) bool {
	if h.Tag == 13 {
		misbehave(s.fault)
	}
	return true
}
