package mca

import "strings"

// fold removes the differences between names that nobody means.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '.' || r == ' ' {
			return '_'
		}
		return r
	}, strings.ToLower(name))
}

// nearest returns the first of the candidates closest to name, or "" if none is
// close enough for name to be a slip of the hand.
func nearest(name string, candidates []string) string {
	name = fold(name)
	best, limit := "", min(1+len(name)/8, 3)
	for _, c := range candidates {
		if len(c) > len(name)+limit || len(c) < len(name)-limit {
			continue
		}
		if d := distance(name, fold(c)); d <= limit {
			best, limit = c, d-1
		}
	}
	return best
}

// distance is the restricted Damerau-Levenshtein distance: the insertions, deletions,
// replacements and swaps of neighbours that turn a into b. Plain Levenshtein distance
// counts a swap as two, which puts "tpc" as far from "tcp" as "udp" is.
func distance(a, b string) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range len(b) {
			replace := old[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, row[j]+1, old[j+1]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
