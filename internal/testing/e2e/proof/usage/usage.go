// Package usage lets the ranks of a test's job say what they hold, and the test read it.
package usage

import (
	"encoding/json"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
)

// Prefix starts the line of a Sample.
const Prefix = "usage "

// Sample is what one rank holds at some stage. Sizes are in bytes.
type Sample struct {
	Rank, Stage int

	Heap     int // live Go objects
	Shared   int // mapped from memory files, touched or not
	Resident int // all that is in memory, the program's text included

	Descriptors, Goroutines int
}

// Print measures this process, which needs Linux, and prints the Sample as one line.
func Print(rank, stage int) error {
	runtime.GC() // a sync.Pool takes two collections to empty
	debug.FreeOSMemory()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	s := Sample{Rank: rank, Stage: stage, Heap: int(stats.HeapAlloc), Goroutines: runtime.NumGoroutine()}

	descriptors, err := os.ReadDir("/proc/self/fd")
	if err != nil {
		return err
	}
	s.Descriptors = len(descriptors)
	if s.Resident, err = resident(); err != nil {
		return err
	}
	mappings, err := SharedMappings(os.Getpid())
	if err != nil {
		return err
	}
	for _, m := range mappings {
		s.Shared += m.Size
	}
	fmt.Print(Prefix)
	return json.NewEncoder(os.Stdout).Encode(s)
}

func resident() (int, error) {
	statm, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		return 0, err
	}
	var total, pages int
	_, err = fmt.Sscan(string(statm), &total, &pages)
	return pages * os.Getpagesize(), err
}

// Mapping is memory that a process shares.
type Mapping struct {
	Path string
	Size int
}

// SharedMappings returns the shared mappings of a process.
func SharedMappings(pid int) (shared []Mapping, _ error) {
	maps, err := os.ReadFile(fmt.Sprintf("/proc/%d/maps", pid))
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(string(maps)) {
		var start, end uint64
		var access string
		if _, err := fmt.Sscanf(line, "%x-%x %s", &start, &end, &access); err != nil {
			return nil, fmt.Errorf("the mapping %q: %w", line, err)
		}
		if strings.HasSuffix(access, "s") {
			shared = append(shared, Mapping{strings.Join(strings.Fields(line)[5:], " "), int(end - start)})
		}
	}
	return shared, nil
}

// Parse returns the Samples of one stage in a job's output.
func Parse(output string, stage int) (samples []Sample, _ error) {
	for line := range strings.Lines(output) {
		text, ok := strings.CutPrefix(line, Prefix)
		if !ok {
			continue
		}
		var s Sample
		if err := json.Unmarshal([]byte(text), &s); err != nil {
			return nil, err
		}
		if s.Stage == stage {
			samples = append(samples, s)
		}
	}
	return samples, nil
}
