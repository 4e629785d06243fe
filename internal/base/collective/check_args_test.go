package collective

import (
	"testing"

	"github.com/ompi-go/ompi-go/framework/coll"
)

// FuzzArguments compares whatever two peers may send.
func FuzzArguments(f *testing.F) {
	for op := range coll.NumOps {
		args := checkedArgs{shape: shape{Op: op, Bytes: 8}, operator: "Sum", sendCounts: []int{1, 2}, recvCounts: []int{3, 4}}
		f.Add(args.encode(), args.encode()[:argsNumbers*8])
	}
	f.Fuzz(func(t *testing.T, a, b []byte) {
		all := []checkedArgs{decodeArgs(a), decodeArgs(b)}
		if again := decodeArgs(all[0].encode()); again.String() != all[0].String() {
			t.Errorf("%v came back as %v", &all[0], &again)
		}
		for near := 1; near <= len(all); near++ {
			if _, text := disagreement(all, near); text == "" && all[0].Op != all[1].Op {
				t.Errorf("%v agrees with %v", &all[0], &all[1])
			}
		}
	})
}
