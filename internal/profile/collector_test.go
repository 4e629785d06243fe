package profile

import "testing"

func TestANoteListsFewRunsOfRanks(t *testing.T) {
	for want, ranks := range map[string][]int{
		"rank 3":                                 {3},
		"ranks 0-2,4,6,8,10,12,14,16-17":         {0, 1, 2, 4, 6, 8, 10, 12, 14, 16, 17},
		"ranks 0,2,4,6,8,10,12,14-15 and 3 more": {0, 2, 4, 6, 8, 10, 12, 14, 15, 17, 18, 20},
	} {
		if got := listOf(ranks); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
