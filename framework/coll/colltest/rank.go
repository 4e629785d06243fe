package colltest

import (
	"errors"
	"fmt"
	"math/big"

	"github.com/ompi-go/ompi-go/framework/coll"
)

// rank is one rank on its way through a call.
type rank struct {
	sim   *simulation
	view  *view
	index int
	call  coll.Call

	inputStart int      // where its input is among all inputs, laid end to end
	recv       region   // the Recv space of the call
	readOnly   []region // the parts of that which must be left alone

	activations []activation // the call, and the sub-calls that it is in
	visited     []coll.Group
	transfers   []transfer // since the last wait
	unmatched   int
	blocked     bool

	heard  *big.Int // in a barrier, the ranks known to have entered; never changed in place
	sentTo uint64
}

// activation is the activation record of a schedule that is being followed.
type activation struct {
	call    *coll.Call
	meeting *meeting // nil for the call itself
	steps   []coll.Step
	spaces  [coll.TempSpace + 1]region

	next       int
	loop, turn int // the step that heads the current loop, or -1
}

// transfer is a send or a receive in flight.
type transfer struct {
	region
	step          *coll.Step
	peer          *rank
	send, matched bool
	heard         *big.Int
}

func (r *rank) String() string {
	if len(r.activations) > 1 {
		m := r.top().meeting
		return fmt.Sprintf("rank %d (in %v on %v by %v)", r.index, m.call.Op, m.call.Attr.Group(), m.chosen)
	}
	return fmt.Sprint("rank ", r.index)
}

func (r *rank) top() *activation { return &r.activations[len(r.activations)-1] }

func whole(size int) region { return region{newMemory(size), 0, size} }

// begin sets up the rank's spaces, and returns the size of its input.
func (r *rank) begin(schedule coll.Schedule) int {
	r.recv = whole(r.call.Recv().Len)
	r.push(&r.call, schedule, whole(r.call.Send().Len), r.recv, nil)
	mine := value{count: 1, shift: r.inputStart}
	if r.call.Op.Reduces() {
		mine = contribution(r.index)
	}
	input := r.top().region(r.call.Input())
	input.write([]piece{{to: input.size(), value: mine}})
	for _, part := range untouched(&r.call) {
		r.readOnly = append(r.readOnly, r.top().region(part))
	}
	if r.call.Op == coll.Barrier {
		r.heard = new(big.Int).SetBit(new(big.Int), r.index, 1)
	}
	return input.size()
}

func (r *rank) push(call *coll.Call, schedule coll.Schedule, send, recv region, m *meeting) {
	r.activations = append(r.activations, activation{
		call: call, meeting: m, steps: schedule.Steps, spaces: [...]region{send, recv, whole(schedule.Temp)}, loop: -1,
	})
}

func (act *activation) region(r coll.Range) region {
	space := act.spaces[r.Space]
	from := space.from + r.Offset + act.turn*r.Stride
	return region{space.memory, from, from + r.Len}
}

// step returns the next step, or nil at the end.
func (act *activation) step() *coll.Step {
	if act.loop >= 0 && act.next > act.loop+act.steps[act.loop].Body {
		if act.turn++; act.turn < act.steps[act.loop].Turns {
			act.next = act.loop + 1
		} else {
			act.loop, act.turn = -1, 0
		}
	}
	if act.next == len(act.steps) {
		return nil
	}
	return &act.steps[act.next]
}

// advance takes steps until the rank must wait or is done.
func (r *rank) advance() error {
	for len(r.activations) > 0 {
		act := r.top()
		step := act.step()
		if (step == nil || step.Kind == coll.StepWait || step.Kind == coll.StepSub) && !r.wait() {
			return nil
		}
		if step == nil {
			r.activations = r.activations[:len(r.activations)-1]
			continue
		}
		number := act.next
		act.next++
		if err := r.take(act, step); err != nil {
			return fmt.Errorf("step %d (%v): %w", number, step, err)
		}
	}
	return nil
}

func (r *rank) take(act *activation, step *coll.Step) error {
	switch step.Kind {
	case coll.StepSend:
		return r.post(act, transfer{region: act.region(step.Src), step: step, send: true, heard: r.heard})
	case coll.StepRecv:
		return r.post(act, transfer{region: act.region(step.Dst), step: step})
	case coll.StepCopy:
		dst, src := act.region(step.Dst), act.region(step.Src)
		r.sim.copy(dst, src)
		return errors.Join(r.touch(dst, true), r.touch(src, false))
	case coll.StepReduce:
		dst, left, right := act.region(step.Dst), act.region(step.Src), act.region(step.Right)
		for i, operand := range [...]region{dst, left, right} {
			if err := r.touch(operand, i == 0); err != nil {
				return err
			}
		}
		return r.sim.reduce(dst, left, right)
	case coll.StepLoop:
		act.loop = act.next - 1
	case coll.StepSub:
		return r.descend(step.Sub)
	case coll.StepWait:
	}
	return nil
}

// touch checks that the rank may read a region, or write it.
func (r *rank) touch(at region, write bool) error {
	if at.size() == 0 {
		return nil
	}
	for i := range r.transfers {
		if t := &r.transfers[i]; (write || !t.send) && t.overlaps(at) {
			return fmt.Errorf("it touches a range that is in flight (%v): wait first", t.step)
		}
	}
	for _, part := range r.readOnly {
		if write && part.overlaps(at) {
			return fmt.Errorf("it writes within Recv[%d:%d], which this rank must leave as it is", part.from, part.to)
		}
	}
	return nil
}

// post starts a transfer, and ends it if the peer has started its side.
func (r *rank) post(act *activation, t transfer) error {
	if err := r.touch(t.region, !t.send); err != nil {
		return err
	}
	peer := coll.Subgroup{Ranks: act.call.Ranks}.CommRank(t.step.Peer)
	if act.call.Inter() {
		_, peers := r.sim.sides(r.index)
		peer = peers.first + t.step.Peer
	}
	if t.peer = r.sim.byIndex[peer]; t.peer == nil {
		return errors.New("the peer is outside the subgroup that makes the call")
	}
	if t.send {
		r.sentTo |= 1 << (peer % 64)
	}
	r.transfers = append(r.transfers, t)
	r.unmatched++
	if t.peer.unmatched == 0 || t.peer.top().meeting != act.meeting {
		return nil
	}
	for i := range t.peer.transfers {
		if other := &t.peer.transfers[i]; !other.matched && other.peer == r && other.send != t.send {
			return r.sim.deliver(&r.transfers[len(r.transfers)-1], other)
		}
	}
	return nil
}

// wait ends the rank's transfers if all are matched, or else blocks it.
func (r *rank) wait() bool {
	if r.blocked = r.unmatched > 0; r.blocked {
		return false
	}
	for i := range r.transfers {
		if t := &r.transfers[i]; !t.send && r.heard != nil {
			r.heard = new(big.Int).Or(r.heard, t.heard)
		}
	}
	r.transfers = r.transfers[:0]
	return true
}

func (s *simulation) deliver(send, recv *transfer) error {
	if recv.send {
		send, recv = recv, send
	}
	if send.size() != recv.size() {
		return fmt.Errorf("rank %d sends %d bytes, but rank %d receives %d", recv.peer.index, send.size(), send.peer.index, recv.size())
	}
	s.copy(recv.region, send.region)
	send.matched, recv.matched, recv.heard = true, true, send.heard
	for _, r := range [...]*rank{send.peer, recv.peer} {
		if r.unmatched--; r.unmatched == 0 && r.blocked {
			s.ready = append(s.ready, r)
		}
	}
	return nil
}

func (s *simulation) copy(dst, src region) {
	s.result = src.read(s.result)
	dst.write(s.result)
}

func (s *simulation) reduce(dst, left, right region) error {
	s.left, s.right, s.result = left.read(s.left), right.read(s.right), s.result[:0]
	err := overlay(s.left, s.right, func(from, to int, a, b value) error {
		switch {
		case a.count == 0 || b.count == 0:
			return errors.New("an operand holds bytes that nothing has defined")
		case a.shift != b.shift:
			return fmt.Errorf("it reduces byte %d of some inputs with byte %d of others", from+a.shift, from+b.shift)
		case from%grain != 0 || a.shift%grain != 0:
			return errors.New("an operand is cut inside a grain")
		case int(a.count+b.count) > len(s.ranks):
			return errors.New("it reduces more contributions than there are ranks")
		}
		s.result = extend(s.result, piece{from, to, a.then(b)})
		return nil
	})
	if err == nil {
		dst.write(s.result)
	}
	return err
}
