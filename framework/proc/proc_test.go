package proc

import (
	"math"
	"testing"
)

func TestTheTableGrowsAndIndicesKeepTheirMeaning(t *testing.T) {
	table, add := NewTable(7, 2)
	want := []Name{{7, 0}, {7, 1}}
	for _, job := range []struct {
		id   Job
		size int
	}{{9, 1}, {3, 3}} {
		if first, err := add(job.id, job.size); err != nil || first != len(want) {
			t.Fatalf("job %d begins at %d, %v", job.id, first, err)
		}
		for rank := range job.size {
			want = append(want, Name{job.id, rank})
		}
		for i, name := range want {
			if peer, known := table.Peer(name); table.Name(i) != name || peer != i || !known {
				t.Errorf("peer %d is %v, and %v is peer %d, %t", i, table.Name(i), name, peer, known)
			}
		}
	}
	for _, stranger := range []Name{{7, 2}, {9, -1}, {8, 0}} {
		if _, known := table.Peer(stranger); known {
			t.Errorf("it knows %v", stranger)
		}
	}
	for job, size := range map[Job]int{9: 1, 10: 0, 11: math.MaxInt32} {
		if _, err := add(job, size); err == nil || table.Len() != len(want) {
			t.Errorf("job %d of %d ranks: %v, and %d processes", job, size, err, table.Len())
		}
	}
}
