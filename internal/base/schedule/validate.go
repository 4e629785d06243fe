// Package schedule checks what a coll component has planned, before it is run or proved.
package schedule

import (
	"errors"
	"fmt"

	"github.com/ompi-go/ompi-go/framework/coll"
)

// maxTurns keeps a loop's message count, and so all sums over it, far from overflow.
const maxTurns = 1 << 40

// Validate checks that running s for call stays within its spaces and its
// subgroup, in time that does not grow with the turns of its loops. It does not
// check that the result is right: package colltest does.
func Validate(s *coll.Schedule, call *coll.Call) error {
	v := validator{call: call, sizes: [...]int{call.Send().Len, call.Recv().Len, s.Temp}}
	// No algorithm needs more than a few copies of everybody's data.
	plenty := 1<<30 + 4*float64(call.Size+call.RemoteSize)*float64(max(v.sizes[coll.SendSpace], v.sizes[coll.RecvSpace]))
	if s.Temp < 0 || float64(s.Temp) > plenty {
		return fmt.Errorf("a Temp space of %d bytes is out of all proportion to the call", s.Temp)
	}
	loopEnd := 0
	for i := range s.Steps {
		step := &s.Steps[i]
		inLoop := i < loopEnd
		if !inLoop {
			v.turns = 1
		}
		var err error
		switch {
		case inLoop && (step.Kind == coll.StepLoop || step.Kind == coll.StepSub):
			err = errors.New("it cannot be inside a loop")
		case step.Kind != coll.StepLoop:
			err = v.step(step)
		case step.Turns < 1 || step.Turns > maxTurns:
			err = errors.New("that is no possible number of turns")
		case step.Body < 1 || step.Body >= len(s.Steps)-i:
			err = errors.New("its body is empty or runs past the last step")
		default:
			v.turns, loopEnd = step.Turns, i+1+step.Body
		}
		if err != nil {
			return fmt.Errorf("step %d (%v): %w", i, step, err)
		}
	}
	return nil
}

type validator struct {
	call  *coll.Call
	sizes [coll.TempSpace + 1]int
	turns int // of the loop around the step, or 1
}

func (v *validator) step(s *coll.Step) error {
	switch s.Kind {
	case coll.StepSend:
		return errors.Join(v.peer(s.Peer), v.readable(s.Src))
	case coll.StepRecv:
		return errors.Join(v.peer(s.Peer), v.writable(s.Dst))
	case coll.StepWait:
		return nil
	case coll.StepCopy:
		return v.operand(s.Dst, s.Src, false)
	case coll.StepReduce:
		return errors.Join(v.operand(s.Dst, s.Src, true), v.operand(s.Dst, s.Right, true), v.grains(s.Dst, s.Src, s.Right))
	case coll.StepSub:
		return v.sub(s.Sub)
	default:
		return errors.New("there is no such kind")
	}
}

func (v *validator) peer(peer int) error {
	if peer < 0 || peer >= v.call.Peers() {
		return fmt.Errorf("the peer is not among the %d ranks", v.call.Peers())
	}
	return nil
}

func (v *validator) readable(r coll.Range) error {
	if r.Space > coll.TempSpace {
		return fmt.Errorf("there is no %v", r.Space)
	}
	size := v.sizes[r.Space]
	inside := r.Len >= 0 && r.Offset >= 0 && r.Len <= size && r.Offset <= size-r.Len
	if moves := v.turns - 1; inside && moves > 0 {
		// Dividing the room, where multiplying the stride could overflow.
		inside = r.Stride <= (size-r.End())/moves && r.Stride >= -(r.Offset/moves)
	}
	if !inside {
		return fmt.Errorf("%v leaves the %d bytes of its space", r, size)
	}
	return nil
}

func (v *validator) writable(r coll.Range) error {
	if r.Space == coll.SendSpace && r.Len != 0 {
		return errors.New("it writes to the Send space")
	}
	return v.readable(r)
}

func (v *validator) operand(dst, src coll.Range, mayBeSame bool) error {
	if err := errors.Join(v.writable(dst), v.readable(src)); err != nil {
		return err
	}
	if dst.Len != src.Len {
		return fmt.Errorf("%v and %v differ in length", dst, src)
	}
	last := v.turns - 1
	if dst.Space != src.Space || dst.Len == 0 || mayBeSame && dst.Offset == src.Offset && dst.At(last) == src.At(last) {
		return nil
	}
	// Both move steadily, so they stay apart if they start and end apart in the same order.
	below := func(a, b coll.Range) bool { return a.End() <= b.Offset && a.At(last).End() <= b.At(last).Offset }
	if !below(dst, src) && !below(src, dst) {
		return fmt.Errorf("%v and %v overlap", dst, src)
	}
	return nil
}

func (v *validator) grains(ranges ...coll.Range) error {
	if !v.call.Op.Reduces() {
		return fmt.Errorf("%v has no operator", v.call.Op)
	}
	grain := max(v.call.Grain, 1)
	for _, r := range ranges {
		if r.Len%grain != 0 || r.Space != coll.TempSpace && (r.Offset%grain != 0 || r.Stride%grain != 0) {
			return fmt.Errorf("%v is not cut at multiples of the grain, %d", r, grain)
		}
	}
	return nil
}

func (v *validator) sub(sub *coll.SubCall) error {
	switch {
	case sub == nil:
		return errors.New("it has no sub-call")
	case v.call.Inter():
		return errors.New("an intercommunicator has no subgroups")
	case sub.Op >= coll.NumOps || sub.Op.Neighborhood():
		return errors.New("that operation cannot be a sub-call")
	case sub.Group <= v.call.Attr.Group() || sub.Group >= coll.MaxGroups:
		return fmt.Errorf("its subgroup must have an index above %d and below %d", v.call.Attr.Group(), coll.MaxGroups)
	}
	if err := errors.Join(v.readable(sub.Send), v.writable(sub.Recv)); err != nil {
		return err
	}
	if a, b := sub.Send, sub.Recv; a.Space == b.Space && max(a.Offset, b.Offset) < min(a.End(), b.End()) {
		return errors.New("its Send and Recv overlap")
	}
	if sub.Op.Reduces() {
		return v.grains(sub.Send, sub.Recv)
	}
	return nil
}
