package schedule_test

import (
	"math"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/internal/base/schedule"
)

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if words == "" && err != nil || words != "" && (err == nil || !strings.Contains(err.Error(), words)) {
		t.Errorf("got %v, want %q", err, words)
	}
}

func TestValidate(t *testing.T) {
	call := &coll.Call{Op: coll.Allreduce, Attr: coll.Attr(0).WithGroup(coll.Node), Size: 4, Bytes: 64, Grain: 8}
	send, recv := call.Send(), call.Recv()
	head := recv.Slice(0, 8)
	sending := func(r coll.Range) coll.Step { return coll.Step{Kind: coll.StepSend, Src: r} }
	copying := func(dst, src coll.Range) coll.Step { return coll.Step{Kind: coll.StepCopy, Dst: dst, Src: src} }
	reducing := func(dst, left, right coll.Range) coll.Step {
		return coll.Step{Kind: coll.StepReduce, Dst: dst, Src: left, Right: right}
	}
	loop := func(turns, body int) coll.Step { return coll.Step{Kind: coll.StepLoop, Turns: turns, Body: body} }
	sub := func(s coll.SubCall) coll.Step { return coll.Step{Kind: coll.StepSub, Sub: &s} }
	type steps = []coll.Step
	for _, c := range []struct {
		want  string
		steps steps
	}{
		{"", steps{loop(8, 1), sending(head.Advancing(8)), sending(recv.Advancing(8))}},
		{"", steps{loop(8, 1), sending(recv.Block(7, 8).Advancing(-8))}},
		{"", steps{reducing(recv, send, recv), sub(coll.SubCall{Op: coll.Barrier, Group: coll.NUMA})}},
		{"leaves the 64 bytes", steps{loop(9, 1), sending(head.Advancing(8))}},
		{"leaves the 64 bytes", steps{loop(2, 1), sending(head.Advancing(-1))}},
		{"leaves the 64 bytes", steps{loop(5, 1), sending(head.Advancing(1 << 62))}}, // the product wraps to 0
		{"leaves the 64 bytes", steps{sending(coll.Range{Offset: math.MaxInt, Len: 2})}},
		{"leaves the 64 bytes", steps{sending(recv.Slice(8, 0))}},
		{"leaves the 0 bytes", steps{sending(coll.Range{Space: coll.TempSpace, Len: 1})}},
		{"no Space(3)", steps{sending(coll.Range{Space: 3})}},
		{"not among the 4 ranks", steps{{Kind: coll.StepRecv, Peer: 4}}},
		{"not among the 4 ranks", steps{{Kind: coll.StepSend, Peer: coll.NoRank}}},
		{"writes to the Send space", steps{copying(send, recv)}},
		{"differ in length", steps{copying(head, send)}},
		{"overlap", steps{copying(head, recv.Slice(4, 12))}},
		{"overlap", steps{loop(3, 1), reducing(head.Advancing(8), recv.Block(1, 8), send.Slice(0, 8))}},
		{"grain", steps{reducing(head, head, send.Slice(4, 12))}},
		{"no such kind", steps{{Kind: 99}}},
		{"number of turns", steps{loop(0, 1), sending(head)}},
		{"past the last step", steps{loop(2, 2), sending(head)}},
		{"inside a loop", steps{loop(2, 2), loop(2, 1), sending(head)}},
		{"inside a loop", steps{loop(2, 1), sub(coll.SubCall{Op: coll.Barrier, Group: coll.NUMA})}},
		{"no sub-call", steps{{Kind: coll.StepSub}}},
		{"index above 2", steps{sub(coll.SubCall{Op: coll.Barrier, Group: coll.Node})}},
		{"cannot be a sub-call", steps{sub(coll.SubCall{Op: coll.NeighborAlltoall, Group: coll.NUMA})}},
		{"Send and Recv overlap", steps{sub(coll.SubCall{Op: coll.Scan, Group: coll.NUMA, Send: recv, Recv: recv})}},
	} {
		t.Run(c.want, func(t *testing.T) { wantError(t, schedule.Validate(&coll.Schedule{Steps: c.steps}, call), c.want) })
	}
	wantError(t, schedule.Validate(&coll.Schedule{Temp: 1 << 40}, call), "out of all proportion")
	wantError(t, schedule.Validate(&coll.Schedule{Steps: steps{reducing(head, head, head)}}, &coll.Call{Op: coll.Bcast, Size: 1, Bytes: 8}), "no operator")
}

func TestSubIsChecked(t *testing.T) {
	call := &coll.Call{Op: coll.Allreduce, Size: 4, Bytes: 16, Grain: 8}
	for want, sub := range map[string]coll.SubCall{
		"":                         {Op: coll.Reduce, Bytes: 16, Send: call.Send()},
		"root 2 is not among":      {Op: coll.Bcast, Root: 2},
		"only the root":            {Op: coll.Reduce, InPlace: true},
		"a count for each":         {Op: coll.Allgatherv, RecvCounts: []int{0}},
		"no possible count":        {Op: coll.Allgather, Bytes: math.MaxInt},
		"no multiple of the grain": {Op: coll.Scan, Bytes: 4},
		"is given 0 and 16":        {Op: coll.Allreduce, Bytes: 16, Recv: call.Recv()},
	} {
		_, err := schedule.Sub(call, &sub, coll.Subgroup{Rank: 1, Size: 2})
		wantError(t, err, want)
	}
}
