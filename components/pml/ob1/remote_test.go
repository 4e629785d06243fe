package ob1_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

// Accesses that fail are tested with C programs that guard their pages, in package abi.

func noise(seed, n int) []byte {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{byte(seed)}).Read(data)
	return data
}

func underEachProtocol(t *testing.T, body func(testing.TB, *mpi.Comm)) {
	for _, protocol := range []string{"stream", "get", "get_and_put", "auto"} {
		t.Run(protocol, func(t *testing.T) {
			mpitest.Run(t, 2, body, mpi.WithParam("btl", "shm"), mpi.WithParam("pml_ob1_remote_protocol", protocol))
		})
	}
}

// More sends are under way than a rank can have regions, and half of them come before their receives.
func TestManyLongMessagesArriveWhole(t *testing.T) {
	const messages, size = 1100, 24<<10 + 1
	underEachProtocol(t, func(t testing.TB, world *mpi.Comm) {
		peer := 1 - world.Rank()
		out, in := noise(world.Rank(), size+messages), make([]byte, messages*size)
		var requests []mpi.Request
		receive := func(from, to int) {
			for i := from; i < to; i++ {
				requests = append(requests, world.Irecv(mpi.Slice(in[i*size:][:size]), peer, 0))
			}
		}
		for i := range messages {
			requests = append(requests, world.Isend(mpi.Slice(out[i:][:size]), peer, 0))
		}
		receive(0, messages/2)
		if err := world.Barrier(); err != nil {
			t.Fatal(err)
		}
		receive(messages/2, messages)
		for _, r := range requests {
			if _, err := r.Wait(); err != nil {
				t.Fatal(err)
			}
		}
		want := noise(peer, len(out))
		for i := range messages {
			if !bytes.Equal(in[i*size:][:size], want[i:][:size]) {
				t.Fatalf("message %d has changed", i)
			}
		}
	})
}

func TestAnOfferedMessageFitsAnyReceive(t *testing.T) {
	const size = 100_001
	underEachProtocol(t, func(t testing.TB, world *mpi.Comm) {
		out, rooms := noise(1, size), []int{0, 10, size / 2, size, size + 9}
		if world.Rank() == 0 {
			for range len(rooms) + 1 {
				if err := world.Send(mpi.Slice(out), 1, 0); err != nil {
					t.Fatal(err)
				}
			}
			return
		}
		for _, room := range rooms {
			in, n := make([]byte, 2*size), min(room, size)
			_, err := world.Recv(mpi.Slice(in[:room]), 0, 0)
			if errors.Is(err, mpi.ErrTruncate) != (room < size) || !bytes.Equal(in, append(out[:n:n], make([]byte, 2*size-n)...)) {
				t.Errorf("with room for %d bytes, the data is wrong, or the error: %v", room, err)
			}
		}
		strided, _ := datatype.Vector(size, 1, 2, datatype.Byte)
		in := make([]byte, 2*size)
		if _, err := world.Recv(mpi.Typed(in, 1, strided), 0, 0); err != nil || in[2*size-2] != out[size-1] || in[1] != 0 {
			t.Errorf("a strided receive has the wrong data, or fails: %v", err)
		}
	})
}

// A receive that is posted early takes the lead if it has room for more, and one that is posted late never sees it.
func TestAMessageWithALeadFitsAnyReceive(t *testing.T) {
	const lead, size = 32 << 10, 200_001
	body := func(t testing.TB, world *mpi.Comm) {
		for i, room := range []int{0, lead - 1, lead, lead + 1, size, size + 9} {
			for _, early := range []bool{true, false} {
				out, in, n := noise(i, size), make([]byte, 2*size), min(room, size)
				var request mpi.Request
				if world.Rank() == 1 && early {
					request = world.Irecv(mpi.Slice(in[:room]), 0, 0)
				}
				if err := world.Barrier(); err != nil {
					t.Fatal(err)
				}
				if world.Rank() == 0 {
					request = world.Isend(mpi.Slice(out), 1, 0)
				}
				if err := world.Barrier(); err != nil {
					t.Fatal(err)
				}
				if world.Rank() == 1 && !early {
					request = world.Irecv(mpi.Slice(in[:room]), 0, 0)
				}
				_, err := request.Wait()
				if world.Rank() == 0 && err != nil {
					t.Fatal(err)
				}
				if world.Rank() == 1 && (errors.Is(err, mpi.ErrTruncate) != (room < size) || !bytes.Equal(in, append(out[:n:n], make([]byte, 2*size-n)...))) {
					t.Errorf("with room for %d bytes (posted early: %t), the data is wrong, or the error: %v", room, early, err)
				}
			}
		}
	}
	mpitest.Run(t, 2, body, mpi.WithParam("btl", "portals4"))
	mpitest.Run(t, 2, body, mpi.WithParam("btl", "portals4"), mpi.WithParam("btl_portals4_max_pending_ops", "1")) // so no lead finds room
}
