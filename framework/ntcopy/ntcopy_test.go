package ntcopy

import (
	"bytes"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/ompi-go/ompi-go/datatype"
)

func TestEveryWayPacksTheSameBytes(t *testing.T) {
	mem := make([]byte, 100_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(mem)
	threeOfFive, err := datatype.Vector(len(mem)/5, 3, 5, datatype.Byte)
	if err != nil {
		t.Fatal(err)
	}
	strided, err := datatype.Within(mem, 0, 1, threeOfFive)
	if err != nil {
		t.Fatal(err)
	}
	for _, whole := range []datatype.Data{datatype.Bytes(mem), strided} {
		for _, n := range []int{0, minStream - 1, minStream, minStream + 1001, 2 * trialSize, 2*trialSize + 1, 2*trialSize + 63, 33_333} {
			for _, w := range []Writer{{countdown: 1}, {}, {trials: 1, score: maxScore}, {score: maxScore, countdown: 1}} {
				for _, offset := range []int{0, 1, 63, 64} {
					src, writer := whole.Slice(7, 7+n), w
					got, want := make([]byte, n+200), make([]byte, n+200)
					writer.Pack(got[offset:], src)
					if src.Pack(want[offset:]); !bytes.Equal(got, want) {
						t.Fatalf("%+v packed %d bytes wrongly at offset %d", w, n, offset)
					}
				}
			}
		}
	}
}

func TestAWriterFollowsTheTrialsButNotOneOutlier(t *testing.T) {
	var w Writer
	for i, step := range []struct {
		plain   time.Duration // against 100
		trials  int
		streams bool
	}{{120, 9, false}, {900, 1, false}, {250, 9, true}, {50, 1, true}, {50, 2, false}} {
		for range step.trials {
			w.record(step.plain, 100)
		}
		if streams := w.score > maxScore/2; streams != step.streams {
			t.Errorf("after step %d, streaming is %v", i, streams)
		}
	}
}
