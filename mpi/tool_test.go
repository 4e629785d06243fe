package mpi_test

import (
	"slices"
	"testing"
	"time"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

func controlVar(t testing.TB, all []mpi.ControlVar, name string) mpi.ControlVar {
	t.Helper()
	i := slices.IndexFunc(all, func(v mpi.ControlVar) bool { return v.Name == name })
	if i < 0 {
		t.Fatalf("there is no control variable %s", name)
	}
	return all[i]
}

func TestControlVarsAreTheSameBeforeAndAfterInit(t *testing.T) {
	t.Setenv("OMPI_MCA_mpi_bsend_limit", "3k")
	spin := mpi.WithParam("mpi_spin_time", "2ms")
	before := surely(mpi.ControlVars(spin))
	for name, want := range map[string]int{"mpi_bsend_limit": 3 << 10, "mpi_spin_time": int(2 * time.Millisecond), "mpi_rebalance": 1, "btl_tcp_tls": -1} {
		got, ok := controlVar(t, before, name).Number()
		wantEqual(t, []any{name, got, ok}, []any{name, want, true})
	}
	for _, v := range before {
		_, isNumber := v.Number()
		wantEqual(t, []any{v.Name, isNumber}, []any{v.Name, !slices.Contains([]string{"string", "list", "components"}, v.Type)})
	}

	session := surely(mpi.Init(spin))
	wantEqual(t, session.ControlVars(), before)
	must(t, session.Finalize())

	bad, err := mpi.ControlVars(mpi.WithParam("mpi_spin_time", "soon"))
	wantClass(t, err, mpi.ErrArg)
	wantWords(t, err, "mpi_spin_time", "soon")
	wantEqual(t, controlVar(t, bad, "mpi_spin_time").Value, "1ms")
}

func TestPerfVars(t *testing.T) {
	classes := map[string]mpi.PerfClass{}
	for _, v := range mpi.PerfVars() {
		classes[v.Name] = v.Class
	}
	wantEqual(t,
		[]mpi.PerfClass{classes["ompi_errors_total"], classes["ompi_io_bytes_total"], classes["ompi_wait_seconds_total"], classes["ompi_pml_pending_sends"]},
		[]mpi.PerfClass{mpi.PerfCounter, mpi.PerfAggregate, mpi.PerfTimer, mpi.PerfLevel})

	mpitest.Run(t, 1, func(t testing.TB, world *mpi.Comm) {
		s := world.Session()
		wantClass(t, world.Send(mpi.Buffer{}, 1, 0), mpi.ErrRank)
		wantClass(t, second(s.ReadPerfVar("ompi_errors", nil)), mpi.ErrArg)
		wantClass(t, second(s.ReadPerfVar("ompi_errors_total", map[string]string{"btl": "shm"})), mpi.ErrArg)
		wantEqual(t, surely(s.ReadPerfVar("ompi_errors_total", nil)), 3.0)
		wantEqual(t, surely(s.ReadPerfVar("ompi_errors_total", map[string]string{"class": "invalid_rank"})), 1.0)

		pending := world.Irecv(mpi.Buffer{}, 0, 0)
		wantEqual(t, surely(s.ReadPerfVar("ompi_pml_pending_receives", nil)), 1.0)
		must(t, pending.Cancel())
	})
}

func TestEvents(t *testing.T) {
	mortalRanks(t, 2, recovery, func(world *mpi.Comm) {
		events, small := make(chan mpi.Event, 4), make(chan mpi.Event, 1)
		defer world.Session().Notify(events)()
		stopSmall := world.Session().Notify(small)
		comms := []*mpi.Comm{surely(world.Dup()), surely(world.Dup()), surely(world.Dup())}
		must(t, world.Barrier())
		if world.Rank() == 1 {
			must(t, second(world.Recv(mpi.Buffer{}, 0, 0)))
			die(world)
			return
		}
		for _, c := range comms {
			must(t, c.Revoke())
			must(t, c.Revoke())
			e := <-events
			wantEqual(t, e.Kind, mpi.EventRevoked)
			wantWords(t, c.Barrier(), e.Err.Error())
		}
		<-small
		_ = world.Send(mpi.Buffer{}, 1, 0) // the death may overtake its acknowledgement
		e := <-events
		wantEqual(t, []any{e.Kind, e.Subject, e.Dropped}, []any{mpi.EventProcFailed, 1, 0})
		wantEqual(t, []int{(<-small).Dropped, stopSmall()}, []int{2, 0})
	})
}
