package btltest

import (
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ompi-go/ompi-go/framework/btl"
)

const (
	// asleep is long enough for an idle engine to arm its sources and sleep, and
	// for a BTL's own goroutines to get as far as they can.
	asleep = 10 * time.Millisecond

	// mostBuffered is how much a BTL is given to make it refuse. One that takes it all is not at fault.
	mostBuffered = 32 << 20

	moderateSize = 64 << 10
)

// check is a part of the contract. Its job ends by accounting for all frames, and closing.
type check struct {
	name     string
	body     func(*job)
	onlyOpen bool
	needsTwo bool // processes
}

func checks() []check {
	return []check{
		{name: "closing before AddProcs", onlyOpen: true},
		{name: "closing with no traffic"},
		{name: "waking a sleeping rank", body: checkWaking},
		{name: "sizes", body: checkSizes},
		{name: "strided payloads", body: checkStrides},
		{name: "Place", body: checkPlace},
		{name: "adding peers later", body: checkLaterPeers},
		{name: "all directions at once", body: checkAllDirections},
		{name: "back-pressure", body: checkBackPressure},
		{name: "sending from inside Deliver", body: checkEcho},
		{name: "closing with frames under way", body: checkClose, needsTwo: true},
		{name: "closing after the first frames", body: closeUnderWay, needsTwo: true},
		{name: "both ends closing at once", body: checkMutualClose, needsTwo: true},
		{name: "dropping a peer that was never added", body: checkDropStranger, needsTwo: true},
		{name: "dropping a peer that holds loans", body: checkDropReceiver, needsTwo: true},
		{name: "dropping a peer in mid-frame", body: checkDropSender, needsTwo: true},
		{name: "a peer that vanishes", body: checkVanishing, needsTwo: true},
	}
}

// greet has a frame go each way on a route, so that it is connected.
func (j *job) greet(r route) {
	j.send(r, shape{size: 1})
	j.settle()
	if slices.Contains(j.routes, r.back()) {
		j.send(r.back(), shape{size: 1})
		j.settle()
	}
}

// mixture returns n shapes, most of them small and a few of them lent.
func (j *job) mixture(n int) []shape {
	random := rand.New(rand.NewPCG(uint64(n), 0))
	shapes := make([]shape, n)
	for i := range shapes {
		switch frame := min(j.limits.Frame, moderateSize); {
		case i%32 == 1 && j.limits.Frame <= 4*moderateSize:
			shapes[i].size = min(j.limits.Frame+1+random.IntN(moderateSize), j.largest())
		case i%4 == 0:
			shapes[i].size = random.IntN(frame + 1)
		default:
			shapes[i].size = random.IntN(btl.MinFrame)
		}
	}
	return shapes
}

// edges returns all the small sizes, and those around each power of two and each limit, up to most.
func (j *job) edges(most int) []int {
	var sizes []int
	for size := range 2 * btl.MinFrame {
		sizes = append(sizes, size)
	}
	for size := 2 * btl.MinFrame; size < most; size *= 2 {
		if sizes = append(sizes, size+1); size <= 4*moderateSize {
			sizes = append(sizes, size-btl.HeaderSize, size-1, size)
		}
	}
	for _, limit := range []int{j.limits.Eager, j.limits.Frame, j.limits.Loan} {
		sizes = append(sizes, limit-1, limit, limit+1)
	}
	sizes = slices.DeleteFunc(sizes, func(size int) bool { return size < 0 || size > most })
	slices.Sort(sizes)
	return slices.Compact(sizes)
}

func checkWaking(j *job) {
	for _, size := range []int{1, 1, min(j.limits.Frame+1, j.largest())} {
		time.Sleep(asleep)
		j.send(j.route, shape{size: size})
		j.settle()
	}
}

func (j *job) sendSizes(sizes []int, strided bool) {
	for _, size := range sizes {
		if j.send(j.route, shape{size, strided}); size > moderateSize {
			j.settle()
		}
	}
}

func checkSizes(j *job) { j.sendSizes(j.edges(j.largest()), false) }

func checkStrides(j *job) { j.sendSizes(j.edges(min(j.limits.Frame, 4*moderateSize)), true) }

func checkPlace(j *job) {
	receiver := j.ranks[j.to]
	receiver.locked(func() { receiver.placing = true })
	j.send(j.route, slices.Concat(j.mixture(70), []shape{{size: j.largest()}}, j.mixture(8))...)
}

// checkLaterPeers takes each route for the first time after others have carried frames.
func checkLaterPeers(j *job) {
	for _, r := range j.routes {
		j.send(r, j.mixture(3)...)
		j.settle()
	}
}

// checkAllDirections has all ranks start at the same moment, and poll as a waiting application does.
func checkAllDirections(j *job) {
	var done atomic.Bool
	var applications sync.WaitGroup
	defer applications.Wait()
	defer done.Store(true)
	var posted sync.WaitGroup
	for _, r := range j.ranks {
		posted.Add(1)
		applications.Go(func() {
			r.engine.Lock()
			defer r.engine.Unlock()
			r.placing = r.rank%2 == 0
			for _, s := range j.mixture(200) {
				for _, way := range j.routes {
					if way.from == r.rank {
						r.post(way.to, s)
					}
				}
				r.engine.Poll()
			}
			posted.Done()
			for !done.Load() {
				r.engine.Poll()
				r.engine.Rest()
			}
		})
	}
	posted.Wait()
	j.settle()
}

// saturate posts frames of a size until one is refused. It needs the sender's lock.
func (j *job) saturate(r route, size int) {
	const overhead = 256 // so that tiny frames do not take for ever
	refused := false
	for sent := 0; sent < mostBuffered && !refused; sent += size + overhead {
		j.ranks[r.from].post(r.to, shape{size: size})
		j.update(func() { refused = j.stream(r).refused || j.stream(r).lost })
	}
}

func checkBackPressure(j *job) {
	j.greet(j.route)
	for _, size := range []int{min(j.limits.Frame, moderateSize), btl.MinFrame} {
		j.whileBusy(j.route, func() {
			j.ranks[j.from].locked(func() { j.saturate(j.route, size) })
			j.send(j.route, slices.Repeat([]shape{{size: size}}, 100)...)
			j.send(j.route, j.mixture(40)...)
			time.Sleep(asleep)
		})
		j.settle()
	}
}

// checkEcho answers each frame with another, so the first answer adds its peer from inside Deliver.
func checkEcho(j *job) {
	if !slices.Contains(j.routes, j.back()) {
		return
	}
	for _, r := range j.ranks {
		answers := j.mixture(100)
		r.locked(func() {
			r.onDelivery = func(peer int) {
				if len(answers) > 0 {
					next := answers[0]
					answers = answers[1:]
					r.post(peer, next)
				}
			}
		})
	}
	j.send(j.route, j.mixture(8)...)
}
