package btltest

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"runtime"
	"slices"

	"github.com/ompi-go/ompi-go/framework/btl"
)

// margin is how much memory on each side of a region is watched.
const margin = 64

func remoteChecks() []check {
	return []check{
		{name: "Put, Flush and Get", body: checkPutAndGet},
		{name: "many accesses at once", body: checkManyAccesses},
		{name: "accesses outside a region", body: checkStrayAccesses},
		{name: "an offer", body: checkOffer},
		{name: "deregistering with accesses under way", body: checkLateAccesses, needsTwo: true},
		{name: "atomics", body: checkAtomics},
		{name: "atomics from all sides", body: checkContendedAtomics},
		{name: "dropping a peer with accesses under way", body: checkDropTarget, needsTwo: true},
	}
}

// exposed is a region of the receiver on the job's route, and its surroundings.
type exposed struct {
	job    *job
	memory []byte // with the margins
	region btl.Region
	key    []byte
	limits btl.RemoteLimits
}

// expose registers size zeroed bytes.
func (j *job) expose(size func(btl.RemoteLimits) int) *exposed {
	return j.exposeWith(size, func(r *rank, name string, memory []byte) (btl.Region, error) { return r.router.Register(name, memory) })
}

func (j *job) exposeWith(size func(btl.RemoteLimits) int, register func(r *rank, name string, memory []byte) (btl.Region, error)) *exposed {
	j.greet(j.route)
	e, link := &exposed{job: j}, j.remoteLink(j.route)
	if link == nil {
		j.report("the remote memory that an earlier job had is gone")
		runtime.Goexit()
	}
	e.limits = link.Limits()
	e.memory = make([]byte, size(e.limits)+2*margin)
	target := j.ranks[j.to]
	target.locked(func() {
		var err error
		if e.region, err = register(target, link.BTL(), e.inside()); err != nil {
			j.report("rank %d could not register %d bytes: %w", j.to, len(e.inside()), err)
		} else {
			e.key = bytes.Clone(e.region.Key())
		}
	})
	j.await(func() string { return "" })
	return e
}

func (j *job) remoteLink(r route) (link *btl.RemoteLink) {
	origin := j.ranks[r.from]
	origin.locked(func() { link, _ = origin.router.Link(r.to).Remote() })
	return link
}

func (e *exposed) inside() []byte { return e.memory[margin : len(e.memory)-margin] }

func (e *exposed) at(offset int) btl.Address { return btl.Address{Key: e.key, Offset: offset} }

// want reports a finding unless the region holds the given bytes, and its margins are untouched.
func (e *exposed) want(content []byte, after string) {
	j, zeros := e.job, make([]byte, margin)
	j.ranks[j.to].locked(func() {
		if !bytes.Equal(e.memory[:margin], zeros) || !bytes.Equal(e.memory[len(e.memory)-margin:], zeros) {
			j.report("memory outside the region was written by %s", after)
		} else if !bytes.Equal(e.inside(), content) {
			j.report("the region is wrong after %s", after)
		}
	})
}

func (e *exposed) deregister() {
	if region := e.region; region != nil {
		e.region = nil
		e.job.ranks[e.job.to].locked(region.Deregister)
	}
}

// batch is accesses that are waited for together. The job's lock guards it.
type batch struct {
	job     *job
	pending int
	err     error
}

func (b *batch) Accessed(_ *btl.Access, err error) {
	b.job.update(func() {
		if b.pending--; b.err == nil {
			b.err = err
		}
	})
}

// start starts accesses on a route, all under one hold of the lock.
func (b *batch) start(r route, accesses ...btl.Access) {
	link := b.job.remoteLink(r)
	b.job.update(func() { b.pending += len(accesses) })
	b.job.ranks[r.from].locked(func() {
		for i := range accesses {
			accesses[i].Owner = b
			link.Start(&accesses[i])
		}
	})
}

// wait returns the first error of the accesses.
func (b *batch) wait() (err error) {
	b.job.await(func() string {
		if err = b.err; b.pending > 0 {
			return fmt.Sprintf("the loans of %d accesses have not been returned, or one was refused and Ready has not been called", b.pending)
		}
		return ""
	})
	return err
}

func (j *job) access(accesses ...btl.Access) error {
	b := &batch{job: j}
	b.start(j.route, accesses...)
	return b.wait()
}

func (j *job) mustAccess(what string, accesses ...btl.Access) {
	if err := j.access(accesses...); err != nil {
		j.report("%s failed: %w", what, err)
		runtime.Goexit()
	}
}

func put(data []byte, at btl.Address) btl.Access {
	return btl.Access{Op: btl.AccessPut, Data: data, At: at}
}

func get(data []byte, at btl.Address) btl.Access {
	return btl.Access{Op: btl.AccessGet, Data: data, At: at}
}

func flush() btl.Access { return btl.Access{Op: btl.AccessFlush} }

func pattern(size, seed int) []byte {
	data := make([]byte, size)
	for i := range data {
		data[i] = byte((i+seed)%251 + 1)
	}
	return data
}

func checkPutAndGet(j *job) {
	e := j.expose(func(l btl.RemoteLimits) int { return min(l.Size, largestPayload) + 8 })
	defer e.deregister()
	size := len(e.inside())
	content := make([]byte, size)
	for _, n := range []int{1, 3, 8, 63, btl.MinFrame, min(size, 4097), size - 8, size} {
		offset, data, back := min(n%7, size-n), pattern(n, n), make([]byte, n)
		what := fmt.Sprintf("a Put of %d bytes at offset %d", n, offset)
		j.mustAccess(what, put(data, e.at(offset)))
		copy(content[offset:], data)
		clear(data) // the loan is back
		j.mustAccess("a Flush", flush())
		e.want(content, what+" and a Flush")
		if j.mustAccess("a Get", get(back, e.at(offset))); !bytes.Equal(back, content[offset:][:n]) {
			j.report("a Get of %d bytes at offset %d has the wrong data when its loan is returned", n, offset)
		}
	}
}

func checkManyAccesses(j *job) {
	const size = 4096
	e := j.expose(func(btl.RemoteLimits) int { return size })
	defer e.deregister()
	content := pattern(size, 0)
	var accesses []btl.Access
	for i := range size {
		accesses = append(accesses, put(content[i:i+1], e.at(i)))
	}
	j.mustAccess("one of many Puts", append(accesses, flush())...)
	e.want(content, "many Puts and a Flush")
}

func checkStrayAccesses(j *job) {
	const size = 256
	sized := func(btl.RemoteLimits) int { return size }
	refused := func(what string, at btl.Address) {
		if j.access(put(pattern(8, 0), at), flush()) == nil {
			j.report("neither a Put %s nor the Flush after it failed", what)
		}
		if j.access(get(make([]byte, 8), at)) == nil {
			j.report("a Get %s did not fail", what)
		}
	}
	old := j.expose(sized)
	defer old.deregister()
	refused("past the end of its region", old.at(size))
	refused("before the start of its region", old.at(-8))
	old.want(make([]byte, size), "a Put outside it")

	old.deregister()
	next := j.expose(sized)
	defer next.deregister()
	refused("to a region that was deregistered", old.at(0))
	old.want(make([]byte, size), "a Put that came after Deregister")
	next.want(make([]byte, size), "a Put with the key of an earlier region")
	j.mustAccess("a Put after some that failed", put(pattern(size, 0), next.at(0)), flush())
	next.want(pattern(size, 0), "a Put after some that failed")
}

func checkOffer(j *job) {
	content := pattern(moderateSize, 0)
	e := j.exposeWith(func(btl.RemoteLimits) int { return len(content) }, func(r *rank, name string, memory []byte) (btl.Region, error) {
		copy(memory, content)
		return r.router.Offer(name, memory)
	})
	defer e.deregister()
	back := make([]byte, len(content)-1)
	if j.mustAccess("a Get", get(back, e.at(1))); !bytes.Equal(back, content[1:]) {
		j.report("a Get has the wrong data when its loan is returned")
	}
}

// checkLateAccesses ends a region as a window ends after a failure: with no word to the
// origin. That may cost the accesses, but neither the frames among them nor the peer.
func checkLateAccesses(j *job) {
	const size, count = 4 * moderateSize, 32
	e := j.expose(func(btl.RemoteLimits) int { return size })
	defer e.deregister()
	data, b := pattern(size, 0), &batch{job: j}
	j.mustAccess("a Put", put(data, e.at(0)), flush())
	for i := range count {
		b.start(j.route, put(data, e.at(0)))
		if j.send(j.route, shape{size: i}); i == count/2 {
			e.deregister()
			clear(e.memory)
		}
	}
	_ = b.wait() // they may end either way
	_ = j.access(flush())
	j.settle()
	e.want(make([]byte, size), "a Put that went on after Deregister")
}

func checkAtomics(j *job) {
	e := j.expose(func(btl.RemoteLimits) int { return 16 })
	defer e.deregister()
	const start, operand = 0x0123_4567_f9ab_cdef, 0x1100_00ff_0f0f_0f0f
	for width, offered := range map[int]btl.AtomicOp{4: e.limits.Atomic32, 8: e.limits.Atomic64} {
		encode := func(v uint64) []byte { return binary.LittleEndian.AppendUint64(nil, v)[:width] }
		mask := uint64(1)<<(8*width) - 1
		for _, c := range []struct {
			op             btl.AtomicOp
			compare, after uint64
		}{
			{btl.AtomicAdd, 0, start + operand}, {btl.AtomicAnd, 0, start & operand}, {btl.AtomicOr, 0, start | operand},
			{btl.AtomicXor, 0, start ^ operand}, {btl.AtomicSwap, 0, operand},
			{btl.AtomicCompareSwap, start, operand}, {btl.AtomicCompareSwap, start + 1, start},
		} {
			if offered&c.op == 0 {
				continue
			}
			what, content, before := fmt.Sprintf("the atomic %#x on %d bytes", c.op, width), make([]byte, 16), make([]byte, width)
			copy(content[width:], encode(start))
			j.mustAccess("a Put", put(content, e.at(0)), flush())
			atomic := btl.Atomic{Op: c.op, Operand: operand & mask, Compare: c.compare & mask}
			j.mustAccess(what, btl.Access{Op: btl.AccessAtomic, Atomic: atomic, Data: before, At: e.at(width)})
			if !bytes.Equal(before, encode(start)) {
				j.report("%s fetched %x, not %x", what, before, encode(start))
			}
			copy(content[width:], encode(c.after))
			e.want(content, what)
		}
	}
}

// checkContendedAtomics has all that reach one rank draw tickets there.
func checkContendedAtomics(j *job) {
	const each = 500
	e := j.expose(func(btl.RemoteLimits) int { return 8 })
	defer e.deregister()
	b := &batch{job: j}
	var tickets [][]byte
	for _, r := range j.routes {
		if link := j.remoteLink(r); r.to != j.to || link == nil || link.Limits().Atomic64&btl.AtomicAdd == 0 {
			continue
		}
		accesses := make([]btl.Access, each)
		for i := range accesses {
			tickets = append(tickets, make([]byte, 8))
			accesses[i] = btl.Access{Op: btl.AccessAtomic, Atomic: btl.Atomic{Op: btl.AtomicAdd, Operand: 1}, Data: tickets[len(tickets)-1], At: e.at(0)}
		}
		b.start(r, accesses...)
	}
	if err := b.wait(); err != nil {
		j.report("an atomic failed: %w", err)
	}
	e.want(binary.LittleEndian.AppendUint64(nil, uint64(len(tickets))), fmt.Sprint(len(tickets), " atomic additions"))
	if slices.SortFunc(tickets, bytes.Compare); len(slices.CompactFunc(slices.Clone(tickets), bytes.Equal)) != len(tickets) {
		j.report("two atomic additions fetched the same value")
	}
}

func checkDropTarget(j *job) {
	const size = 64
	e := j.expose(func(btl.RemoteLimits) int { return size })
	defer e.deregister()
	j.allowLoss(j.to)
	link, origin, b := j.remoteLink(j.route), j.ranks[j.from], &batch{job: j, pending: size}
	origin.locked(func() {
		for i := range size {
			access := get(make([]byte, 1), e.at(i))
			access.Owner = b
			link.Start(&access)
		}
		origin.router.Lose(j.to, fmt.Errorf("rank %d has had enough", j.from))
	})
	j.awaitLoss(j.route)
	_ = b.wait() // they may end either way
}
