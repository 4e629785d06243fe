package plugin

import (
	"fmt"
	"testing"

	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/internal/base/schedule"
	"github.com/ompi-go/ompi-go/internal/plugin/protocol"
)

// FuzzSchedule takes the steps of whatever answer is accepted, as a rank would.
func FuzzSchedule(f *testing.F) {
	call := coll.Call{Op: coll.Allreduce, Rank: 1, Size: 4, Bytes: 64, Grain: 8}
	var b coll.Builder
	temp := b.Temp(16)
	b.Copy(call.Recv(), call.Send())
	b.Loop(4, func() {
		part := call.Recv().Slice(0, 16).Advancing(16)
		b.Exchange(2, part, 0, temp)
		b.Reduce(part, temp, part)
	})
	b.Sub(coll.SubCall{Op: coll.Bcast, Group: coll.Node, Bytes: 64, Recv: call.Recv()})
	seed, err := protocol.Codec{}.Marshal(protocol.Answer{Schedule: b.Plan("").Schedule})
	if err != nil {
		f.Fatal(err)
	}
	f.Add(seed, uint8(call.Op))
	for _, steps := range []string{
		`{"Kind":6}`,
		`{"Peer":4}`,
		`{"Kind":1,"Dst":{"Len":8}}`,
		`{"Src":{"Offset":9223372036854775807,"Len":1}}`,
		`{"Kind":5,"Turns":3,"Body":1},{"Src":{"Len":8,"Stride":-9223372036854775808}}`,
		`{"Kind":5,"Turns":9,"Body":1},{"Src":{"Len":8,"Stride":8}}`,
		`{"Kind":5,"Turns":2,"Body":2},{"Kind":2}`,
		`{"Kind":6,"Sub":{"Op":1,"Group":2,"InPlace":true,"RecvCounts":[1]}}`,
	} {
		f.Add(fmt.Appendf(nil, `{"Schedule":{"Steps":[%s]}}`, steps), uint8(call.Op))
	}
	f.Fuzz(func(t *testing.T, message []byte, op uint8) {
		call := call
		call.Op, call.SendCounts, call.RecvCounts = coll.Op(op)%coll.NumOps, []int{8, 0, 16, 8}, []int{16, 8, 8, 0}
		var answer protocol.Answer
		if (protocol.Codec{}).Unmarshal(message, &answer) != nil {
			return
		}
		plan, err := new(plugin).accept(answer, &call)
		if err != nil {
			return
		}
		w := walker{t, &call, [...]int{call.Send().Len, call.Recv().Len, plan.Schedule.Temp}}
		for i, step := range plan.Schedule.Steps {
			if step.Kind != coll.StepLoop {
				w.take(step, 0)
				continue
			}
			for _, inner := range plan.Schedule.Steps[i+1 : i+1+step.Body : len(plan.Schedule.Steps)] {
				for _, turn := range []int{0, min(1, step.Turns-1), step.Turns / 2, step.Turns - 1} {
					w.take(inner, turn)
				}
			}
		}
	})
}

type walker struct {
	*testing.T
	call  *coll.Call
	sizes [3]int
}

func (w walker) take(s coll.Step, turn int) {
	var written coll.Range
	var read []coll.Range
	switch s.Kind {
	case coll.StepSend:
		read = []coll.Range{s.Src}
	case coll.StepRecv:
		written = s.Dst
	case coll.StepCopy:
		written, read = s.Dst, []coll.Range{s.Src}
	case coll.StepReduce:
		written, read = s.Dst, []coll.Range{s.Src, s.Right}
	case coll.StepSub:
		written, read = s.Sub.Recv, []coll.Range{s.Sub.Send}
		if sub, err := schedule.Sub(w.call, s.Sub, coll.Subgroup{Rank: 1, Size: 2}); err == nil && sub.Output().Len > written.Len {
			w.Fatalf("%v has more output than room", &s)
		}
	case coll.StepWait:
	default:
		w.Fatalf("%v is accepted", &s)
	}
	if s.Kind <= coll.StepRecv && (s.Peer < 0 || s.Peer >= w.call.Size) || written.Space == coll.SendSpace && written.Len != 0 {
		w.Fatalf("%v is accepted", &s)
	}
	for _, r := range append(read, written) {
		if r = r.At(turn); r.Offset < 0 || r.End() < r.Offset || r.End() > w.sizes[r.Space] {
			w.Fatalf("%v reaches %v in turn %d", &s, r, turn)
		}
	}
}
