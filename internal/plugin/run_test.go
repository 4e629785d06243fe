package plugin_test

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/framework/btl/btltest"
	"github.com/ompi-go/ompi-go/internal/plugin"
	"github.com/ompi-go/ompi-go/mpi"
)

func TestTheRelayKeepsTheContractOfABTL(t *testing.T) {
	check(t, btltest.Check(plugin.TransportAt(filepath.Join(unixFolder(t), "mca_btl_unix"), "unix")))
}

func broadcast(c *mpi.Comm, n int) error {
	want, got := bytes.Repeat([]byte{byte(n)}, n), make([]byte, n)
	if c.Rank() == 0 {
		copy(got, want)
	}
	if err := c.Bcast(mpi.Slice(got), 0); err != nil || bytes.Equal(got, want) {
		return err
	}
	return fmt.Errorf("got %v", got)
}

func TestAPlanIsAskedForOnce(t *testing.T) {
	s := settings(folder(t, "mca_coll_odd"), "topo_virtual_nodes", "2", "topo_virtual_mapping", "cyclic")
	errs, logs := run(func(world *mpi.Comm) error {
		shy, err := world.DupWithInfo(mpi.Info{"shy": "yes"})
		for range 20 {
			err = errors.Join(err, broadcast(world, 101), broadcast(world, 102), broadcast(shy, 103))
		}
		return errors.Join(err, shy.Free())
	}, s, s, s)
	check(t, errors.Join(errs...))
	for text, want := range map[string]int{"mca_coll_odd: rank 1 on node 1 of 2 asked for 101\n": 1, "for 102": 3, "for 103": 0} {
		if got := strings.Count(logs, text); got != want {
			t.Errorf("%d of %q, want %d, in:\n%s", got, text, want, logs)
		}
	}
}

func TestPriorityChoosesAPlugin(t *testing.T) {
	dir := folder(t, "mca_coll_odd")
	for priority, want := range map[string]int{"9": 0, "51": 2} {
		s := settings(dir, "coll_odd_priority", priority)
		errs, logs := run(func(world *mpi.Comm) error { return broadcast(world, 101) }, s, s)
		if check(t, errors.Join(errs...)); strings.Count(logs, "asked for 101") != want {
			t.Errorf("at priority %s, want %d questions in:\n%s", priority, want, logs)
		}
	}
}

// faults are what a process can do wrong, with what the error then says.
func faults() map[string]string {
	return map[string]string{
		"panic":  "ended (exit status 2) after panic: out of order",
		"fatal":  "ended (exit status 1) after fatal error: beyond repair",
		"orphan": "ended (exit status 7)",
		"hang":   "in 3s, and was killed",
		"stop":   "in 3s, and was killed",
	}
}

func TestACollPluginFailsLater(t *testing.T) {
	dir, cases := folder(t, "mca_coll_odd"), faults()
	cases["bounds"], cases["error"] = "Recv[0:14] leaves the 13 bytes of its space", "thirteen is unlucky"
	for fault, want := range cases {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			s := settings(dir, "coll_odd_fault", fault, "mca_base_component_timeout", "3s")
			errs, _ := run(func(world *mpi.Comm) error {
				other, err := world.Dup()
				err = errors.Join(err, broadcast(world, 12), world.Barrier())
				if err == nil {
					err = broadcast(world, 13)
				}
				if err == nil {
					err = world.Barrier() // it waits for rank 1, which never comes
				}
				// The rank that waited for its plugin has not failed, and other communicators go on.
				next, previous := (world.Rank()+1)%3, (world.Rank()+2)%3
				if _, err := other.Sendrecv(mpi.Buffer{}, next, 0, mpi.Buffer{}, previous, 0); err != nil {
					t.Errorf("afterwards, rank %d got %v", world.Rank(), err)
				}
				return err
			}, s, s, s)
			wantError(t, errs[1], "coll odd", want)
			if !errors.Is(errs[0], mpi.ErrRevoked) || !errors.Is(errs[2], mpi.ErrRevoked) {
				t.Errorf("the others got %v and %v", errs[0], errs[2])
			}
		})
	}
}

func TestABTLPluginFailsLater(t *testing.T) {
	dir := folder(t, "mca_btl_sink")
	t.Setenv("PMI_SECRET", "the rank's own")
	for fault, want := range faults() {
		t.Run(fault, func(t *testing.T) {
			s := settings(dir, "btl_sink_fault", fault, "btl", "sink", "mca_base_component_timeout", "3s")
			errs, _ := run(func(world *mpi.Comm) error {
				peer := 1 - world.Rank()
				if err := world.Send(mpi.Slice([]byte{1}), peer, 13); err != nil {
					return err
				}
				_, err := world.Recv(mpi.Slice([]byte{0}), peer, 13)
				return err
			}, s, s)
			for _, err := range errs {
				wantError(t, err, "cut off from the job: sink: plugin "+filepath.Join(dir, "mca_btl_sink"), want)
			}
		})
	}
}

// If it did, its crash would leave a rank waiting for its own messages.
func TestAPluginNeverServesItsOwnRank(t *testing.T) {
	s := settings(folder(t, "mca_btl_sink"), "btl_sink_priority", "70000", "btl_base_verbose", "1")
	errs, logs := run(func(world *mpi.Comm) error { return swap(world, 0, 100) }, s)
	if check(t, errs[0]); !strings.Contains(logs, "messages to itself") {
		t.Errorf("it logged:\n%s", logs)
	}
}
