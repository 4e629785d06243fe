package mpi_test

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/internal/testing/typecases"
	"github.com/ompi-go/ompi-go/mpi"
)

func fenceRing(o opener) {
	w, me := openWin[int](o, 3), o.world.Rank()
	left, right := o.neighbours()
	must(o, w.Fence(mpi.ModeNoPrecede))
	for round := 1; round <= 20; round++ {
		w.mine[2] = -round * me
		must(o, w.Fence())
		var got int
		must(o, w.Put(mpi.Slice([]int{round * me}), w.at(right, 0)))
		must(o, w.Put(mpi.Slice([]int{round}), w.at(me, 1)))
		must(o, w.Get(mpi.Ptr(&got), w.at(right, 2)))
		must(o, w.Put(mpi.Ptr(&me), mpi.Target{Rank: mpi.ProcNull}))
		must(o, w.Fence(mpi.ModeNoStore|mpi.ModeNoSucceed))
		wantElements(o, "after the fence", []int{w.mine[0], w.mine[1], got}, []int{round * left, round, -round * right})
	}
	w.free(o)
}

func postAndStart(o opener) {
	w, me := openWin[int](o, 2), o.world.Rank()
	left, right := o.neighbours()
	both, err := w.Group().Incl(left, right)
	must(o, err)
	for round := 1; round <= 20; round++ {
		w.mine[0], w.mine[1] = -1, -1 // an origin that did not wait for the Post would be overwritten
		must(o, w.Post(both))
		must(o, w.Start(both))
		must(o, w.Put(mpi.Slice([]int{round * me}), w.at(right, 0)))
		must(o, w.Put(mpi.Slice([]int{round + me}), w.at(left, 1)))
		wantClass(o, w.Put(mpi.Ptr(&me), w.at(me, 0)), mpi.ErrRMASync)
		must(o, w.Complete())
		for ended := false; !ended; {
			if round%2 == 0 {
				ended, err = w.Test()
			} else {
				ended, err = true, w.Wait()
			}
			must(o, err)
		}
		wantElements(o, "after the epoch", w.mine, []int{round * left, round + right})
	}
	must(o, cmp.Or(w.Post(mpi.Group{}), w.Start(mpi.Group{}), w.Complete(), w.Wait()))
	w.free(o)
}

// exclusiveLocks counts by Get and Put, and by load and store, which only the lock makes safe.
func exclusiveLocks(o opener) {
	const rounds = 50
	w := openWin[int](o, 1)
	for range rounds {
		must(o, w.Lock(mpi.LockExclusive, 1))
		if o.world.Rank() == 1 {
			w.mine[0]++
		} else {
			var n int
			must(o, cmp.Or(w.Get(mpi.Ptr(&n), w.at(1, 0)), w.FlushLocal(1)))
			runtime.Gosched()
			must(o, w.Put(mpi.Slice([]int{n + 1}), w.at(1, 0)))
		}
		must(o, w.Unlock(1))
	}
	must(o, o.world.Barrier())
	var n int
	must(o, cmp.Or(w.Lock(mpi.LockShared, 1, mpi.ModeNoCheck), w.Get(mpi.Ptr(&n), w.at(1, 0)), w.Unlock(1)))
	wantElements(o, "the count", []int{n}, []int{rounds * o.world.Size()})
	w.free(o)
}

// sharedLocks has readers hold locks at once, and then poll in a way that would
// starve the writer if locks were not granted in order.
func sharedLocks(o opener) {
	const n, last = 40_000, 10
	w := openWin[int32](o, n)
	must(o, cmp.Or(w.Lock(mpi.LockShared, 0), w.Lock(mpi.LockShared, 3), o.world.Barrier(), w.Unlock(0), w.Unlock(3)))
	seen := make([]int32, n)
	for version := int32(1); seen[0] != last; version++ {
		switch o.world.Rank() {
		case 0:
			seen = slices.Repeat([]int32{version}, n)
			must(o, cmp.Or(w.Lock(mpi.LockExclusive, 2), w.Put(mpi.Slice(seen), w.at(2, 0)), w.Unlock(2)))
		case 1:
			must(o, cmp.Or(w.LockAll(), w.Get(mpi.Slice(seen), w.at(2, 0)), w.UnlockAll()))
		default:
			must(o, cmp.Or(w.Lock(mpi.LockShared, 2), w.Get(mpi.Slice(seen), w.at(2, 0)), w.Unlock(2)))
		}
		if seen[0] != seen[n/2] || seen[0] != seen[n-1] {
			o.Fatalf("read a mix of the versions %d, %d and %d", seen[0], seen[n/2], seen[n-1])
		}
	}
	w.free(o)
}

// targetAway keeps rank 0 out of the library until the others have locked and
// accessed it. It learns of that from a file, which involves no call.
func targetAway(o opener) {
	w := openWin[int](o, 1)
	var dir string
	if o.world.Rank() == 0 {
		dir = o.TempDir()
	}
	dir, err := mpi.BcastValue(o.world, dir, 0)
	must(o, err)
	if o.world.Rank() == 0 {
		for done := []os.DirEntry{}; len(done) < o.world.Size()-1; time.Sleep(time.Millisecond) {
			done, err = os.ReadDir(dir)
			must(o, err)
		}
		must(o, w.Lock(mpi.LockShared, 0))
		wantElements(o, "the sum of the ranks", w.mine, []int{6})
		must(o, w.Unlock(0))
	} else {
		time.Sleep(20 * time.Millisecond) // for the target's engine to fall asleep
		must(o, cmp.Or(w.Lock(mpi.LockExclusive, 0), w.Accumulate(mpi.Slice([]int{o.world.Rank()}), w.at(0, 0), mpi.Sum), w.Unlock(0)))
		must(o, os.Mkdir(filepath.Join(dir, strconv.Itoa(o.world.Rank())), 0o700))
	}
	w.free(o)
}

func accessRequests(o opener) {
	const n = 30_000
	w, me := openWin[int](o, n), o.world.Rank()
	_, right := o.neighbours()
	data, before, after := slices.Repeat([]int{me}, n), make([]int, n), make([]int, n)
	must(o, w.LockAll())
	must(o, mpi.WaitAll(w.Rput(mpi.Slice(data), w.at(right, 0))))
	for i := range data {
		data[i] = 10 // the request has let go of it
	}
	must(o, w.Flush(right))
	must(o, mpi.WaitAll(
		w.Raccumulate(mpi.Slice(data), w.at(right, 0), mpi.Sum),
		w.RgetAccumulate(mpi.Slice(data), mpi.Slice(before), w.at(right, 0), mpi.Prod),
		w.Rput(mpi.Buffer{}, w.at(right, 0)),
		w.Rget(mpi.Slice(after), mpi.Target{Rank: mpi.ProcNull}),
	))
	wantElements(o, "before the product", before, slices.Repeat([]int{me + 10}, n))
	<-w.Rget(mpi.Slice(after), w.at(right, 0)).Done()
	wantElements(o, "after the product", after, slices.Repeat([]int{(me + 10) * 10}, n))
	must(o, w.UnlockAll())
	w.free(o)
}

// longAndStrided uses more datatypes than a target remembers, and one with a long description.
func longAndStrided(o opener) {
	const n = 1 << 15
	w := openWin[int64](o, 2*n)
	_, right := o.neighbours()
	data, odd := make([]int64, n), make([]int, n)
	for i := range data {
		data[i], odd[i] = int64(i*o.world.Rank()+1), 2*(n-i)-1
	}
	backwards, err := datatype.IndexedBlock(1, odd, datatype.Int64)
	must(o, err)
	at := w.at(right, 0)
	at.Count, at.Type = 1, backwards
	got, want := make([]int64, 2*n), make([]int64, 2*n)
	must(o, cmp.Or(w.LockAll(), w.Put(mpi.Slice(data), at), w.FlushAll(), w.Accumulate(mpi.Slice(data), at, mpi.Sum)))
	for i, v := range data {
		want[odd[i]] = 2 * v
	}
	for stride := 1; stride <= 40; stride++ {
		at.Type, err = datatype.Vector(3, 1, 2*(stride%20+1), datatype.Int64)
		must(o, cmp.Or(err, w.Accumulate(mpi.Slice(data[:3]), at, mpi.Sum)))
		for i, v := range data[:3] {
			want[i*2*(stride%20+1)] += v
		}
	}
	must(o, cmp.Or(w.Flush(right), w.Get(mpi.Slice(got), w.at(right, 0)), w.FlushLocalAll()))
	wantElements(o, "the whole part", got, want)
	must(o, w.UnlockAll())
	w.free(o)
}

func transferRandomTypes(o opener) {
	const size = 1 << 16
	w := openWin[byte](o, size)
	left, right := o.neighbours()
	g := typecases.NewGenerator(7)
	for round := range 25 {
		spec := g.Spec()
		far := spec.Map()
		nearSpec := g.Scattered(far)
		near := nearSpec.Map()
		length, origin := far.Buffer(2)
		if far.Overlaps(2) || length > size {
			continue
		}
		nearLength, nearOrigin := near.Buffer(2)
		buffer := func(b []byte) mpi.Buffer { return mpi.TypedAt(b, nearOrigin, 2, nearSpec.Build(o)) }
		at := w.at(right, origin)
		at.Count, at.Type = 2, spec.Build(o)

		want := noise(round, length)
		copy(w.mine, want)
		sent, back := noise(round+100*o.world.Rank(), nearLength), make([]byte, nearLength)
		must(o, cmp.Or(w.Fence(), w.Put(buffer(sent), at), w.Fence(), w.Get(buffer(back), at), w.Fence()))
		far.Unpack(want, origin, 2, near.Pack(noise(round+100*left, nearLength), nearOrigin, 2))
		wantElements(o, "put into "+spec.String(), w.mine[:length], want)
		wantElements(o, "got from "+spec.String(), near.Pack(back, nearOrigin, 2), near.Pack(sent, nearOrigin, 2))
	}
	w.free(o)
}

func accessingGoroutines(o opener) {
	const goroutines, each = 4, 50
	w := openWin[int64](o, 1)
	var sum atomic.Int64
	var all sync.WaitGroup
	must(o, w.LockAll())
	for range goroutines {
		all.Go(func() {
			for range each {
				one, ticket := int64(1), int64(0)
				if err := cmp.Or(w.FetchAndOp(mpi.Ptr(&one), mpi.Ptr(&ticket), w.at(3, 0), mpi.Sum), w.Flush(3)); err != nil {
					o.Error(err)
				}
				sum.Add(ticket)
			}
		})
	}
	all.Wait()
	must(o, w.UnlockAll())
	total, err := mpi.AllreduceOne(o.world, sum.Load(), mpi.Sum)
	must(o, err)
	n := int64(goroutines * each * o.world.Size())
	wantElements(o, "the sum of the tickets", []int64{total}, []int64{n * (n - 1) / 2})
	w.free(o)
}

// outOfRange takes the error from the call, or from the flush where only the target can know.
func outOfRange(o opener) {
	const n = 4
	w := openWin[int](o, n)
	_, right := o.neighbours()
	two, result := []int{7, 7}, make([]int, 2)
	below, err := datatype.Vector(2, 1, -1, datatype.Int)
	must(o, err)
	far, err := datatype.Resized(datatype.Int, 0, 1<<62)
	must(o, err)
	typed := func(t *datatype.Type, count int) mpi.Target {
		at := w.at(right, 0)
		at.Type, at.Count = t, count
		return at
	}
	must(o, w.LockAll())
	for _, at := range []mpi.Target{
		w.at(right, n-1), w.at(right, n), w.at(right, -1), w.at(right, 1<<58), {Rank: right, Disp: 1 << 62}, typed(below, 1), typed(far, 2),
	} {
		wantClass(o, cmp.Or(w.Put(mpi.Slice(two), at), w.Flush(right)), mpi.ErrRMARange)
		wantClass(o, cmp.Or(w.Get(mpi.Slice(result), at), w.Flush(right)), mpi.ErrRMARange)
		wantClass(o, cmp.Or(w.Accumulate(mpi.Slice(two), at, mpi.Sum), w.FlushAll()), mpi.ErrRMARange)
		wantClass(o, mpi.WaitAll(w.RgetAccumulate(mpi.Slice(two), mpi.Slice(result), at, mpi.Sum)), mpi.ErrRMARange)
	}
	must(o, cmp.Or(w.Put(mpi.Slice(two[:1]), w.at(right, n-1)), w.UnlockAll(), o.world.Barrier(), w.Sync()))
	wantElements(o, "the part", w.mine, []int{0, 0, 0, 7})
	w.free(o)
}
