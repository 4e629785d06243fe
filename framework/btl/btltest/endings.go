package btltest

import (
	"errors"
	"slices"
	"sync"
	"time"
)

// These checks end a rank, or have one give a peer up.

var errDropped = errors.New("the check drops it")

// sever says that nothing more need arrive on a route.
func (j *job) sever(r route) { j.update(func() { j.stream(r).cut = true }) }

// part is sever for both directions, whose ends may then lose each other.
func (j *job) part(r route) {
	j.update(func() {
		j.stream(r).cut, j.stream(r.back()).cut = true, true
		j.mayLose[r.from][r.to], j.mayLose[r.to][r.from] = true, true
	})
}

// drop has the sender on a route give the receiver up, and returns after DelProcs.
func (j *job) drop(r route) {
	sender := j.ranks[r.from]
	sender.locked(func() {
		sender.router.Lose(r.to, errDropped)
		sender.engine.Poll()
	})
}

// closeSender closes the sender on a route, with no poll between its last frames and Close.
func (j *job) closeSender(r route) {
	sender := j.ranks[r.from]
	j.allowLoss(r.from)
	sender.locked(func() {
		for _, s := range j.mixture(8) {
			sender.post(r.to, s)
		}
		j.saturate(r, min(j.limits.Frame, moderateSize))
		j.update(func() { j.stream(r).closed = true })
		sender.close()
	})
}

// closeUnderWay closes the sender while the receiver is busy for a time.
func closeUnderWay(j *job) {
	var closing sync.WaitGroup
	j.whileBusy(j.route, func() {
		closing.Go(func() { j.closeSender(j.route) })
		time.Sleep(asleep)
	})
	closing.Wait()
}

func checkClose(j *job) {
	j.greet(j.route)
	closeUnderWay(j)
}

func checkMutualClose(j *job) {
	if !slices.Contains(j.routes, j.back()) {
		return
	}
	j.greet(j.route)
	j.part(j.route)
	var closing sync.WaitGroup
	for _, r := range []route{j.route, j.back()} {
		closing.Go(func() { j.closeSender(r) })
	}
	closing.Wait()
}

// useOtherRoutes shows that the end of the check's usual route has harmed no other.
func (j *job) useOtherRoutes() {
	for _, r := range j.routes {
		if r != j.route && r != j.back() {
			j.send(r, j.mixture(3)...)
		}
	}
}

func checkDropStranger(j *job) {
	j.part(j.route)
	j.drop(j.route)
	j.useOtherRoutes()
}

func checkDropReceiver(j *job) {
	j.greet(j.route)
	j.part(j.route)
	j.whileBusy(j.route, func() {
		j.ranks[j.from].locked(func() { j.saturate(j.route, j.largest()) })
		j.drop(j.route)
	})
	j.drop(j.back())
	j.useOtherRoutes()
}

// checkDropSender has DelProcs follow Place as closely as it can.
func checkDropSender(j *job) {
	j.greet(j.route)
	j.part(j.route)
	receiver := j.ranks[j.to]
	receiver.locked(func() {
		lose := func(peer int) { receiver.router.Lose(peer, errDropped) }
		receiver.placing, receiver.onPlace, receiver.onDelivery = true, lose, lose
	})
	j.send(j.route, shape{size: j.largest()})
	j.await(func() string {
		if !j.stream(j.back()).lost {
			return "a frame of the largest size has not arrived"
		}
		return ""
	})
	time.Sleep(asleep)
	receiver.locked(func() {
		receiver.onPlace, receiver.onDelivery = nil, nil
		if slices.ContainsFunc(receiver.takenBack, func(memory []byte) bool { return !untouched(memory) }) {
			j.report("%v, memory that Place gave was written after DelProcs had returned", j.route)
		}
	})
	j.drop(j.route)
	j.useOtherRoutes()
}

// checkVanishing ends a rank as nearly like a crash as one process allows. The
// survivor sends to it, since a BTL may have no other way to notice.
func checkVanishing(j *job) {
	j.greet(j.route)
	victim := j.ranks[j.to]
	j.allowLoss(j.to)
	j.sever(j.route)
	victim.locked(func() {
		if slices.Contains(j.routes, j.back()) {
			for range 4 {
				victim.post(j.from, shape{size: 1})
			}
			j.update(func() { j.stream(j.back()).closed = true })
		}
		victim.abandoning = true
		victim.close()
	})
	j.settle()
	j.ranks[j.from].locked(func() { j.saturate(j.route, j.largest()) })
	j.awaitLoss(j.route)
}
