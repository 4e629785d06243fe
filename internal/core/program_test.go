package core

import "testing"

func TestTheHintSoftGivesTheMostRanksThatItAllows(t *testing.T) {
	for soft, want := range map[string]int{
		"3": 3, "1:100": 8, "2:10:2,7": 8, "1:10:3": 7, "10:1:-3": 7, "9:2:-4": 5, " 2 , 4 ": 4, "-5:3": 3,
		"9": 0, "0": 0, "5:1": 0, "1:5:-1": 0, "1:5:0": 0, "1:2:3:4": 0, "many": 0, "1,": 0,
	} {
		if got, err := mostRanks(soft, 8); got != want || (err == nil) != (want > 0) {
			t.Errorf("%q allows %d of 8 ranks, %v; want %d", soft, got, err, want)
		}
	}
}
