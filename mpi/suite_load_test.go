package mpi_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/ompi-go/ompi-go/mpi"
)

// lastFirst asks for a flood of messages in the reverse of their order.
func lastFirst(t testing.TB, world *mpi.Comm) { reverseFlood(t, world, 3000, 1) }

func reverseFlood(t testing.TB, world *mpi.Comm, messages, words int) {
	values := make([]int, messages+words)
	switch world.Rank() {
	case 0:
		reqs := make([]mpi.Request, messages)
		for i := range values {
			values[i] = i
		}
		for i := range reqs {
			reqs[i] = world.Isend(mpi.Slice(values[i:][:words]), 1, i)
		}
		must(t, mpi.WaitAll(reqs...))
	case 1:
		for i := messages - 1; i >= 0; i-- {
			wantStatus(t, 0, i, 8*words)(world.Recv(mpi.Slice(values[:words]), []int{0, mpi.AnySource}[i%2], i))
			if values[0] != i {
				t.Fatalf("tag %d brought %d", i, values[0])
			}
		}
	}
}

// receiverAway needs both sides served in the background: neither calls the
// library while a long message moves.
func receiverAway(t testing.TB, world *mpi.Comm) {
	peer, sender := partner(world)
	data := make([]byte, 3<<20)
	if sender {
		<-world.Isend(mpi.Slice(noise(peer, len(data))), peer, 0).Done()
		return
	}
	<-world.Irecv(mpi.Slice(data), peer, 0).Done()
	if !bytes.Equal(data, noise(world.Rank(), len(data))) {
		t.Fatal("the data arrived changed")
	}
}

func manyGoroutines(t testing.TB, world *mpi.Comm) {
	to, from := (world.Rank()+1)%world.Size(), (world.Rank()+world.Size()-1)%world.Size()
	sizeOf := func(tag, i int) int { return (tag*31 + i*i*97) % 40_000 }
	var all sync.WaitGroup
	for tag := range 6 {
		all.Go(func() {
			for i := range 25 {
				if err := world.Send(mpi.Slice(noise(tag+i, sizeOf(tag, i))), to, tag); err != nil {
					t.Error(err)
				}
			}
		})
		all.Go(func() {
			got := make([]byte, 40_000)
			for i := range 25 {
				status, err := world.Recv(mpi.Slice(got), from, tag)
				if err != nil || !bytes.Equal(got[:status.Bytes], noise(tag+i, sizeOf(tag, i))) {
					t.Errorf("message %d with tag %d arrived changed (%v)", i, tag, err)
				}
			}
		})
	}
	all.Wait()
}

// planned is a message of a random pattern, which every rank can work out.
type planned struct{ id, source, dest, tag, size int }

func planMessages(random *rand.Rand, ranks int) []planned {
	plan := make([]planned, 400)
	for id := range plan {
		size := random.IntN([]int{9, 200, 3000, 100_000}[random.IntN(7)/2])
		plan[id] = planned{id, random.IntN(ranks), random.IntN(ranks), random.IntN(12), size}
	}
	return plan
}

// randomPatterns checks seeded random traffic against the model of matching: a
// receive takes the oldest message left from its source that fits its tag.
func randomPatterns(t testing.TB, world *mpi.Comm) {
	for seed := range uint64(4) {
		plan := planMessages(rand.New(rand.NewPCG(seed, 0)), world.Size())
		random := rand.New(rand.NewPCG(seed, uint64(1+world.Rank())))
		mine := slices.DeleteFunc(slices.Clone(plan), func(m planned) bool { return m.dest != world.Rank() })

		// Some receives are posted before any message is sent, and the others race with them.
		var checks []func()
		for range len(mine) * int(seed) / 4 {
			checks = append(checks, postModelled(t, world, random, &mine))
		}
		must(t, world.Barrier())
		var sends []mpi.Request
		for _, m := range plan {
			if m.source == world.Rank() {
				isend := []func(mpi.Buffer, int, int) mpi.Request{world.Isend, world.Isend, world.Issend, world.Ibsend}[random.IntN(4)]
				sends = append(sends, isend(mpi.Slice(noise(m.id, m.size)), m.dest, m.tag))
			}
		}
		for len(mine) > 0 {
			if random.IntN(3) > 0 {
				checks = append(checks, postModelled(t, world, random, &mine))
				continue
			}
			// Which source comes first is open, but not which of its messages.
			tag, got := mine[random.IntN(len(mine))].tag, make([]byte, 100_000)
			status, err := world.Recv(mpi.Slice(got), mpi.AnySource, tag)
			must(t, err)
			checkMessage(t, takeOldest(t, &mine, status.Source, tag), got, status)
		}
		for _, check := range checks {
			check()
		}
		must(t, mpi.WaitAll(sends...))
		must(t, world.Barrier())
	}
}

// postModelled posts a receive from a named source, and returns its check.
func postModelled(t testing.TB, world *mpi.Comm, random *rand.Rand, left *[]planned) func() {
	pick := (*left)[random.IntN(len(*left))]
	tag := []int{pick.tag, pick.tag, mpi.AnyTag}[random.IntN(3)]
	want := takeOldest(t, left, pick.source, tag)
	got := make([]byte, want.size+random.IntN(3))
	request := world.Irecv(mpi.Slice(got), pick.source, tag)
	return func() {
		status, err := request.Wait()
		must(t, err)
		checkMessage(t, want, got, status)
	}
}

func takeOldest(t testing.TB, left *[]planned, source, tag int) planned {
	i := slices.IndexFunc(*left, func(m planned) bool { return m.source == source && (tag == mpi.AnyTag || m.tag == tag) })
	if i < 0 {
		t.Fatalf("the model has no message left from rank %d with tag %d", source, tag)
	}
	m := (*left)[i]
	*left = slices.Delete(*left, i, i+1)
	return m
}

func checkMessage(t testing.TB, want planned, got []byte, status mpi.Status) {
	wantStatus(t, want.source, want.tag, want.size)(status, nil)
	if !bytes.Equal(got[:want.size], noise(want.id, want.size)) {
		t.Fatalf("%+v arrived changed, or another in its place", want)
	}
}
