package diagnose

import (
	"slices"
	"strconv"
)

// ranksPerLine is few enough that a reader can count along the ids.
const ranksPerLine = 8

// processLines lists each host's ranks and their processes, in the same order.
func processLines(states []State) (lines []string) {
	var hosts []string
	ranksOn := map[string][]State{}
	for _, s := range states {
		if s.Host == "" {
			continue
		}
		if ranksOn[s.Host] == nil {
			hosts = append(hosts, s.Host)
		}
		ranksOn[s.Host] = append(ranksOn[s.Host], s)
	}
	for _, host := range hosts {
		for some := range slices.Chunk(ranksOn[host], ranksPerLine) {
			var ranks []int
			var pids string
			for _, s := range some {
				pid := "-"
				if s.PID != 0 {
					pid = strconv.Itoa(s.PID)
				}
				ranks, pids = append(ranks, s.Rank), pids+" "+pid
			}
			lines = append(lines, "    "+rankList(ranks)+" on "+host+":"+pids)
		}
	}
	return lines
}
