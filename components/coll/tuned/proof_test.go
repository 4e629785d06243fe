package tuned

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/components/coll/internal/prooftest"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/framework/coll/colltest"
)

func TestMain(m *testing.M) { prooftest.Main(m) }

// proveForced proves one algorithm, and that it was used wherever it can serve.
func proveForced(t *testing.T, op coll.Op, e entry, opts colltest.Options, knobs map[string]int) {
	t.Helper()
	param := fmt.Sprintf("coll_tuned_%v_algorithm", op)
	opts.Ops, opts.Params = []coll.Op{op}, map[string]string{param: e.name}
	for suffix, value := range knobs {
		opts.Params[param+suffix] = fmt.Sprint(value)
	}
	opts.Proved = func(call *coll.Call, algorithm string) {
		if fits := e.needs == nil || e.needs(call); fits != (algorithm == e.name) {
			t.Errorf("%d ranks, commutative %v: took %s", call.Size, call.Commutative, algorithm)
		}
	}
	if err := colltest.Check(Factory(), opts); err != nil {
		t.Error(err)
	}
}

func eachAlgorithm(t *testing.T, ops func(coll.Op) bool, test func(*testing.T, coll.Op, entry)) {
	t.Helper()
	for op := range coll.NumOps {
		for _, e := range catalog[op] {
			if e.algorithm != nil && ops(op) {
				t.Run(op.String()+"/"+e.name, func(t *testing.T) { test(t, op, e) })
			}
		}
	}
}

func TestEveryAlgorithmIsProved(t *testing.T) {
	eachAlgorithm(t, func(coll.Op) bool { return true }, func(t *testing.T, op coll.Op, e entry) {
		// No bytes, fewer grains than most sizes have ranks, and several default segments.
		// The larger communicators take only the last of these.
		small, bytes := prooftest.Small(), []int{0, 24, 300_008}
		proveForced(t, op, e, colltest.Options{Comms: small[:len(small)/2], Bytes: bytes}, nil)
		proveForced(t, op, e, colltest.Options{Comms: small[len(small)/2:], Bytes: bytes[2:]}, nil)
		proveForced(t, op, e, colltest.Options{Comms: []colltest.Comm{colltest.Layout("ABBACBDB")}, Bytes: []int{40}}, nil)
		if e.name != "two_proc" {
			quadratic := strings.HasSuffix(e.name, "ring") && op != coll.Barrier || e.name == "direct-messaging" ||
				op == coll.Alltoall || op == coll.Alltoallv
			proveForced(t, op, e, prooftest.Large(quadratic), nil)
		}
	})
}

func TestKnobsAreProved(t *testing.T) {
	comms := []colltest.Comm{{Size: 1}, {Size: 2}, {Size: 3}, {Size: 7}, {Size: 11}}
	if prooftest.Sample() {
		comms = comms[2:3]
	}
	// With segments of 20 bytes, or 16 in a reduction, the last is short, full, or alone.
	opts := colltest.Options{Comms: comms, Roots: []int{0, 5}, Bytes: []int{0, 8, 16, 20, 32, 40, 56, 60, 400}}
	has := func(ops ...coll.Op) func(coll.Op) bool {
		return func(op coll.Op) bool { return slices.Contains(ops, op) }
	}
	eachAlgorithm(t, has(coll.Bcast, coll.Reduce), func(t *testing.T, op coll.Op, e entry) {
		for _, fanout := range []int{1, 2, 3, maxFanout} {
			proveForced(t, op, e, opts, map[string]int{"_segmentsize": 20, "_tree_fanout": fanout, "_chain_fanout": fanout})
		}
	})
	eachAlgorithm(t, has(coll.Allreduce), func(t *testing.T, op coll.Op, e entry) {
		for _, segment := range []int{1, 20, math.MaxInt} {
			proveForced(t, op, e, opts, map[string]int{"_segmentsize": segment})
		}
	})
	eachAlgorithm(t, has(coll.Alltoall, coll.Scatter), func(t *testing.T, op coll.Op, e entry) {
		for _, requests := range []int{1, 3, math.MaxInt} {
			proveForced(t, op, e, opts, map[string]int{"_max_requests": requests})
		}
	})
}

func TestBuiltinChoiceIsProved(t *testing.T) {
	opts := colltest.Options{
		Comms: []colltest.Comm{{Size: 1}, {Size: 2}, {Size: 3}, {Size: 4}, {Size: 6}, {Size: 16}, {Size: 65}},
		Roots: []int{1}, Bytes: []int{0, 8, 1 << 10, 32 << 10, 1 << 20, 5 << 20},
	}
	if prooftest.Sample() {
		opts.Comms = opts.Comms[:5]
	}
	if err := colltest.Check(Factory(), opts); err != nil {
		t.Error(err)
	}
}

func TestSegmentsCostNoSteps(t *testing.T) {
	for _, op := range []coll.Op{coll.Bcast, coll.Reduce} {
		steps := func(bytes int) int {
			call := &coll.Call{Op: op, Rank: 1, Size: 4, Bytes: bytes, Grain: 8}
			e := catalog[op][catalog[op].number("pipeline")-1]
			return len(e.algorithm.Plan(e.name, call, e.Tuning).Schedule.Steps)
		}
		if few, many := steps(1<<20), steps(1<<40); few != many {
			t.Errorf("%v takes %d steps for 1 MiB, but %d for 1 TiB", op, few, many)
		}
	}
}
