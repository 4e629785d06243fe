package mpi_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/internal/shmem/initshm"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

// countingCarrier counts the segments of coll/shm that one rank makes and holds.
type countingCarrier struct {
	initshm.Carrier
	made, held *atomic.Int32
	bytes      *atomic.Int64 // nil, or the size of those that it has made
}

type countedSegment struct {
	node.Segment
	file *countedFile
}

type countedFile struct {
	initshm.File
	size    int
	counted bool
	held    *atomic.Int32
}

func (c countingCarrier) Create(size int) (initshm.File, error) {
	file, err := c.Carrier.Create(size)
	return &countedFile{File: file, size: size, held: c.held}, err
}

func (c countingCarrier) Send(o initshm.Offer, peers []int) {
	file := o.File.(*countedFile)
	if o.File, file.counted = file.File, strings.HasPrefix(o.Name, "coll shm"); file.counted {
		c.made.Add(1)
		c.held.Add(1)
		if c.bytes != nil {
			c.bytes.Add(int64(file.size))
		}
	}
	c.Carrier.Send(o, peers)
}

func (f *countedFile) Map(offset, size int) (node.Segment, error) {
	segment, err := f.File.Map(offset, size)
	return countedSegment{segment, f}, err
}

func (s countedSegment) Release() {
	if s.file.counted {
		s.file.held.Add(-1)
	}
}

func countingSegments(made, held *atomic.Int32) mpi.Option { return sizingSegments(made, held, nil) }

func sizingSegments(made, held *atomic.Int32, bytes *atomic.Int64) mpi.Option {
	return func(o *core.Options) {
		if o.World != nil {
			o.Carrier = countingCarrier{o.World.Carrier(o.Rank), made, held, bytes}
		}
	}
}

func TestSegmentsAreFewAndComeBack(t *testing.T) {
	var made, held atomic.Int32
	mpitest.Run(t, 3, func(t testing.TB, world *mpi.Comm) {
		expect := func(wantMade, wantHeld int32) {
			if world.Rank() == 0 && (made.Load() != wantMade || held.Load() != wantHeld) {
				t.Errorf("%d segments were made and %d are held, want %d and %d", made.Load(), held.Load(), wantMade, wantHeld)
			}
		}
		use := func(c *mpi.Comm, calls int) {
			for range calls {
				stillWorks(t, c)
			}
		}
		comms := make([]*mpi.Comm, 1000)
		for i := range comms {
			var err error
			comms[i], err = world.Dup()
			must(t, err)
			use(comms[i], 1)
		}
		expect(1, 1) // that of the world
		for _, c := range comms[:6] {
			use(c, 20)
		}
		expect(4, 4)
		must(t, errors.Join(comms[0].Free(), comms[1].Free()))
		expect(4, 2)
		use(comms[5], 20)
		expect(5, 3)
	}, countingSegments(&made, &held), mpi.WithParam("coll_shm_max_segments", "4"))
	if held.Load() != 0 {
		t.Errorf("%d segments outlived the session", held.Load())
	}
}

func TestLongReductionsSoonGetASegment(t *testing.T) {
	const ranks, long = 3, 3 * 16 << 10
	for bytes, want := range map[int]int32{long - 1: 0, long: 1} {
		var made, held atomic.Int32
		mpitest.Run(t, ranks, func(t testing.TB, world *mpi.Comm) {
			for range 3 {
				sum := make([]byte, bytes)
				must(t, world.Allreduce(mpi.Slice(slices.Repeat([]byte{1}, bytes)), mpi.Slice(sum), mpi.Sum))
				wantEqual(t, slices.Compact(sum), []byte{ranks})
			}
		}, countingSegments(&made, &held))
		if made.Load() != want {
			t.Errorf("three reductions of %d bytes have made %d segments, want %d", bytes, made.Load(), want)
		}
	}
}

func TestLongDataArrivesWhereverItLiesInABusySegment(t *testing.T) {
	const ranks = 3
	mpitest.Run(t, ranks, func(t testing.TB, world *mpi.Comm) {
		for range 5000 { // after which the data takes a new place in each call
			must(t, world.Bcast(mpi.Buffer{}, 0))
		}
		for range 600 {
			must(t, world.Barrier())
		}
		for step := range 40 {
			n, mine := 4000+step*2531, byte(step+world.Rank())
			own, all := slices.Repeat([]byte{mine}, ranks*n), make([]byte, ranks*n)
			fromEach := []byte{byte(step), byte(step + 1), byte(step + 2)}
			must(t, world.Alltoall(mpi.Slice(own), mpi.Slice(all)))
			wantEqual(t, slices.Compact(all), fromEach)
			must(t, world.Allreduce(mpi.Slice(own), mpi.Slice(all), mpi.Sum))
			wantEqual(t, slices.Compact(all), []byte{byte(ranks*step + 3)})
			must(t, world.Allgather(mpi.Slice(own[:n]), mpi.Slice(all)))
			wantEqual(t, slices.Compact(all), fromEach)
			must(t, world.Bcast(mpi.Slice(own), step%ranks))
			wantEqual(t, slices.Compact(own), fromEach[step%ranks:][:1])
		}
	}, mpi.WithParam("mpi_check", "false"))
}

func TestARootThatSleepsForRoomIsWoken(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		mpitest.Run(t, 3, func(t testing.TB, world *mpi.Comm) {
			must(t, world.Barrier())
			for root := range 2 {
				if world.Rank() == 2 {
					time.Sleep(time.Second) // which passes only once the others are asleep
				}
				for i := range 100 {
					word := []int{-1}
					if world.Rank() == root {
						word[0] = i
					}
					must(t, world.Bcast(mpi.Slice(word), root))
					wantEqual(t, word, []int{i})
				}
			}
		}, mpi.WithParam("btl", "self,shm"), mpi.WithParam("coll_shm_warmup_calls", "0"), mpi.WithParam("mpi_check", "false"))
	})
}

func TestAReduceWithUnequalCountsLeavesTheWarmUpInStep(t *testing.T) {
	mpitest.Run(t, 3, func(t testing.TB, world *mpi.Comm) {
		bytes := 3*16<<10 - world.Rank()/2
		err := world.Reduce(mpi.Slice(make([]byte, bytes)), mpi.Slice(make([]byte, bytes)), mpi.Sum, 2)
		if world.Rank() == 2 && err == nil {
			t.Error("the root has seen nothing wrong")
		}
		for range 60 {
			must(t, world.Barrier())
		}
	}, mpi.WithParam("mpi_check", "false"))
}

func TestOneRankWithoutRoomKeepsAllOnMessages(t *testing.T) {
	eachRank(t, 3, func(rank int, inJob mpi.Option) {
		s, err := mpi.Init(inJob, mpi.WithParam("coll_shm_warmup_calls", "0"), mpi.WithParam("coll_shm_max_segments", fmt.Sprint(2-rank)))
		must(t, err)
		for range 10 {
			stillWorks(t, s.World())
		}
		must(t, s.Finalize())
	})
}

func TestSharedMemoryServesNoMoreThan256Ranks(t *testing.T) {
	const limit = 256
	if testing.Short() {
		t.Skip("it takes hundreds of ranks")
	}
	var made, held atomic.Int32
	mpitest.Run(t, limit+1, func(t testing.TB, world *mpi.Comm) {
		most, err := world.Split(world.Rank()/limit, 0)
		must(t, err)
		for segments, c := range []*mpi.Comm{world, most} {
			v := c.Rank()
			if must(t, c.Bcast(mpi.Ptr(&v), c.Size()-1)); v != c.Size()-1 {
				t.Errorf("the last of %d ranks has broadcast %d", c.Size(), v)
			}
			if world.Rank() == 0 && int(made.Load()) != segments {
				t.Errorf("after a call on %d ranks, %d segments have been made, want %d", c.Size(), made.Load(), segments)
			}
		}
	}, countingSegments(&made, &held), mpi.WithParam("coll_shm_warmup_calls", "0"), mpi.WithParam("mpi_check", "false"))
}

func TestCollectivesWorkAfterCountsOnBothSidesOfALongReduction(t *testing.T) {
	const ranks, long = 3, 3 * 16 << 10
	mpitest.Run(t, ranks, func(t testing.TB, world *mpi.Comm) {
		bytes := long - world.Rank()/2
		if world.Allreduce(mpi.Slice(make([]byte, bytes)), mpi.Slice(make([]byte, bytes)), mpi.Sum) == nil {
			t.Error("counts that differ were not noticed")
		}
		for range 60 { // past the warm-up
			must(t, world.Barrier())
		}
	}, mpi.WithParam("mpi_check", "false"))
}
