package ob1

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ompi-go/ompi-go/framework/pml"
)

// The queue, whether scanned or indexed, must agree with a plain list.
func TestQueueAgreesWithAList(t *testing.T) {
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		ofReceives := seed%2 == 0
		newKey := func(receive bool) key {
			k := keyOf(random.Int32N(8), random.Int32N(60))
			if receive && random.IntN(4) == 0 {
				return k.as(pattern(random.IntN(patterns)))
			}
			return k
		}
		takes := func(r, m key) bool {
			return slices.Contains([]int32{int32(m >> 32), pml.Any}, int32(r>>32)) && slices.Contains([]int32{int32(m), pml.Any}, int32(r))
		}
		var q queue[int]
		var model []*entry[int]
		for step := range 6000 {
			if growing := step/1000%2 == 0; growing && random.IntN(3) > 0 {
				model = append(model, &entry[int]{key: newKey(ofReceives), value: step})
				q.push(model[len(model)-1])
				continue
			}
			other := newKey(!ofReceives)
			search, matches := q.firstMessage, func(e *entry[int]) bool { return takes(other, e.key) }
			if ofReceives {
				search, matches = q.firstReceive, func(e *entry[int]) bool { return takes(e.key, other) }
			}
			got, i := search(other), slices.IndexFunc(model, matches)
			if i < 0 && got != nil || i >= 0 && got != model[i] {
				t.Fatalf("seed %d, step %d: %+v found %+v, but the list has it at %d", seed, step, other, got, i)
			}
			if i < 0 && len(model) > 0 {
				i = random.IntN(len(model)) // as a cancel does
			}
			if i >= 0 {
				q.remove(model[i])
				model = slices.Delete(model, i, i+1)
			}
		}
	}
}

func TestALongSearchHappensOnce(t *testing.T) {
	var q queue[int]
	for tag := range int32(1000) {
		q.push(&entry[int]{key: keyOf(0, tag)})
	}
	if e := q.firstMessage(keyOf(0, 999)); e != q.last || q.indexed == 0 {
		t.Error("the next search would scan the queue again")
	}
}

// A context that has ended leaves nothing behind, and one that waits loses nothing to the others.
func TestMatchersKeepOnlyWhatWaits(t *testing.T) {
	var ms matchers
	waiting := make([]entry[*message], 1000)
	for context := range waiting {
		ms.at(uint64(context), 1).unexpected.push(&waiting[context])
	}
	for context := range waiting {
		if q := ms.at(uint64(context), 0); !q.empty() {
			t.Fatal("another rank of the process has the message of context", context)
		}
		q := ms.at(uint64(context), 1)
		if q.unexpected.first != &waiting[context] {
			t.Fatal("lost the message of context", context)
		}
		q.unexpected.remove(q.unexpected.first)
	}
	if len(ms.evicted) > 0 || len(ms.all()) > 0 {
		t.Error(len(ms.evicted), "matchers are left")
	}
}
