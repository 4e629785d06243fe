package modex

import "fmt"

// MaxRanks bounds the size of a job, and so the tables that a launcher's word makes a rank allocate.
const MaxRanks = 1 << 24

// CheckRank returns an error unless a job can have that size, and a process of that rank.
func CheckRank[Int int | int64](rank, size Int) error {
	if rank < 0 || rank >= size || size > MaxRanks {
		return fmt.Errorf("the launcher calls this process rank %d of %d; a job has 1 to %d ranks, numbered from 0",
			rank, size, MaxRanks)
	}
	return nil
}

// NumberNodes turns the name of each rank's node into a number, by first appearance.
func NumberNodes[T comparable](names []T) []int {
	numbers := map[T]int{}
	nodes := make([]int, len(names))
	for rank, name := range names {
		if _, seen := numbers[name]; !seen {
			numbers[name] = len(numbers)
		}
		nodes[rank] = numbers[name]
	}
	return nodes
}
