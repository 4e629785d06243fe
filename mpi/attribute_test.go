package mpi_test

import (
	"errors"
	"testing"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

type textKey = mpi.Keyval[*mpi.Comm, string]

func wantAttribute(t testing.TB, key *textKey, c *mpi.Comm, want string) {
	t.Helper()
	if got, found, err := key.Get(c); got != want || found != (want != "") || err != nil {
		t.Fatalf("got %q, %v, %v; want %q", got, found, err, want)
	}
}

func TestAttributesAreCopiedAndDeleted(t *testing.T) {
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		var deleted []string
		record := func(c *mpi.Comm, value string) error {
			deleted = append(deleted, value)
			return c.Barrier()
		}
		copied := &textKey{OnDelete: record, OnDup: func(_ *mpi.Comm, value string) (string, bool, error) {
			return value + "'", value != "stay", nil
		}}
		plain, bare := &textKey{OnDelete: record}, &textKey{}
		c := surely(world.Dup())
		must(t, errors.Join(copied.Set(c, "old"), plain.Set(c, "plain"), copied.Set(c, "new"), bare.Set(c, "bare")))
		wantAttribute(t, copied, world, "")
		wantAttribute(t, copied, surely(c.Split(0, 0)), "")

		idup, made := c.Idup()
		must(t, copied.Set(c, "stay"))
		surely(made.Wait())
		wantAttribute(t, copied, idup, "new'")
		wantAttribute(t, plain, idup, "")
		wantAttribute(t, copied, surely(idup.Dup()), "new''")
		wantAttribute(t, copied, surely(c.Dup()), "")

		must(t, errors.Join(copied.Delete(idup), copied.Delete(idup), c.Free(), c.Free()))
		wantEqual(t, deleted, []string{"old", "new", "new'", "stay", "plain"})
		wantClass(t, (*textKey)(nil).Set(world, ""), mpi.ErrKeyval)
	})
}

func TestACallbackFailsItsCall(t *testing.T) {
	mpitest.Run(t, 1, func(t testing.TB, world *mpi.Comm) {
		refusal, live := errors.New("not now"), 1
		counted := &textKey{
			OnDup:    func(_ *mpi.Comm, value string) (string, bool, error) { live++; return value, true, nil },
			OnDelete: func(*mpi.Comm, string) error { live--; return nil },
		}
		stubborn := &textKey{
			OnDup:    func(*mpi.Comm, string) (string, bool, error) { return "", true, refusal },
			OnDelete: func(*mpi.Comm, string) error { return refusal },
		}
		c := surely(world.Dup())
		must(t, errors.Join(counted.Set(c, "a"), stubborn.Set(c, "b")))
		for _, err := range []error{second(c.Dup()), stubborn.Set(c, "c"), stubborn.Delete(c), c.Free()} {
			wantClass(t, err, refusal)
		}
		wantAttribute(t, stubborn, c, "b")
		wantEqual(t, live, 1)
		refusal = nil
		must(t, c.Free())
		wantEqual(t, live, 0)
	})
}

func TestFinalizeDeletesTheAttributesOfSelfFirst(t *testing.T) {
	eachRank(t, 2, func(_ int, inJob mpi.Option) {
		s := surely(mpi.Init(inJob))
		refusal, order := errors.New("refused"), ""
		for i, c := range []*mpi.Comm{s.Self(), s.World(), s.Self()} {
			key := &textKey{OnDelete: func(_ *mpi.Comm, value string) error {
				if s.World().Barrier() == nil {
					order += value
				}
				return refusal
			}}
			_ = key.Set(c, "abc"[i:i+1])
		}
		if first, again := s.Finalize(), s.Finalize(); !errors.Is(first, refusal) || !errors.Is(again, refusal) || order != "cab" {
			t.Errorf("got %v and %v, after deleting %q", first, again, order)
		}
	})
}
