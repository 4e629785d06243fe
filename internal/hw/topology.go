package hw

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Topology is the CPUs that a process may use, and the parts that hold them. CPUs and parts are in
// hwloc's logical order, in which all that lies in one part is numbered in a row.
type Topology struct {
	CPUs  []int           // the system's numbers
	Parts map[Level][]int // for each of CPUs, the number of its part
}

// Topology describes b's CPUs.
func (b Binding) Topology() Topology {
	lowest := map[Level]map[int]int{} // of the part around each CPU
	for _, level := range Levels() {
		lowest[level] = map[int]int{}
		for _, part := range b.Split(level) {
			for _, cpu := range part.CPUs {
				lowest[level][cpu] = part.CPUs[0]
			}
		}
	}
	t := Topology{CPUs: slices.Clone(b.CPUs), Parts: map[Level][]int{}}
	slices.SortFunc(t.CPUs, func(x, y int) (order int) {
		for _, level := range Levels() {
			order = cmp.Or(order, cmp.Compare(lowest[level][x], lowest[level][y]))
		}
		return order
	})
	for _, level := range Levels() {
		numbers := map[int]int{}
		for _, cpu := range t.CPUs {
			if _, seen := numbers[lowest[level][cpu]]; !seen {
				numbers[lowest[level][cpu]] = len(numbers)
			}
			t.Parts[level] = append(t.Parts[level], numbers[lowest[level][cpu]])
		}
	}
	return t
}

// Count returns how many parts there are at a level.
func (t Topology) Count(level Level) int {
	if len(t.CPUs) == 0 {
		return 0
	}
	return slices.Max(t.Parts[level]) + 1
}

// Describe says where some of t's CPUs lie, as Open MPI 5 does: package[0][core:L0-3].
// It counts hardware threads, as hwt:L0, where they make no whole cores.
func (t Topology) Describe(cpus []int) string {
	inside := func(i int) bool { return slices.Contains(cpus, t.CPUs[i]) }
	unit, name := Core, "core"
	for i := 1; i < len(t.CPUs); i++ {
		if t.Parts[Core][i] == t.Parts[Core][i-1] && inside(i) != inside(i-1) {
			unit, name = HWThread, "hwt"
		}
	}
	units := make([][]int, t.Count(Package))
	for i, p := range t.Parts[Package] {
		if inside(i) {
			units[p] = append(units[p], t.Parts[unit][i])
		}
	}
	var words []string
	for p, numbers := range units {
		if numbers != nil {
			words = append(words, fmt.Sprintf("package[%d][%s:L%s]", p, name, FormatList(numbers)))
		}
	}
	return strings.Join(words, " ")
}

// MaxCPUs bounds the numbers in a list of CPUs, and the size of a synthetic host.
const MaxCPUs = 1 << 14

// ParseList reads numbers such as "4,0-2", and keeps their order.
func ParseList(text string) ([]int, error) {
	var numbers []int
	ranges := parseList(strings.TrimSuffix(text, ","))
	for _, r := range ranges {
		if r.first > r.last || r.last >= MaxCPUs || len(numbers) > MaxCPUs {
			ranges = nil
			break
		}
		for n := r.first; n <= r.last; n++ {
			numbers = append(numbers, n)
		}
	}
	if ranges == nil {
		return nil, fmt.Errorf("%.40q is not a list such as 0-3,8, of numbers below %d", text, MaxCPUs)
	}
	return numbers, nil
}

// FormatList writes a set of numbers as "0-2,4".
func FormatList(numbers []int) string {
	var items []string
	for rest := slices.Compact(slices.Sorted(slices.Values(numbers))); len(rest) > 0; {
		run := 1
		for run < len(rest) && rest[run] == rest[0]+run {
			run++
		}
		item := strconv.Itoa(rest[0])
		if run > 1 {
			item += "-" + strconv.Itoa(rest[run-1])
		}
		items, rest = append(items, item), rest[run:]
	}
	return strings.Join(items, ",")
}

// Synthetic makes the topology of a host that is described as for hwloc: "package:2 numa:2 core:4 pu:2".
// A level that is left out has a part for each core if it lies below L3, and otherwise one for each package.
func Synthetic(description string) (Topology, error) {
	counts, size := map[Level]int{}, 1 // of the whole host
	for word := range strings.FieldsSeq(description) {
		name, count, _ := strings.Cut(word, ":")
		level, known := ParseLevel(name)
		n, err := strconv.Atoi(count)
		if !known || err != nil || n < 1 || counts[level] != 0 {
			return Topology{}, fmt.Errorf("%.40q is not a new part and its number, as in package:2 numa:2 l3:1 core:4 pu:2", word)
		}
		if n > MaxCPUs/size {
			return Topology{}, fmt.Errorf("a host has at most %d CPUs", MaxCPUs)
		}
		size *= n
		counts[level] = size
	}
	if counts[HWThread] != size && (counts[HWThread] != 0 || counts[Core] != size) {
		return Topology{}, errors.New("the last part must be core or pu, as in package:2 core:4 pu:2")
	}
	counts[HWThread] = size
	t := Topology{Parts: map[Level][]int{}}
	for _, level := range Levels() {
		count := cmp.Or(counts[level], counts[Package], 1)
		if level == L2 || level == L1 || level == Core {
			count = cmp.Or(counts[level], counts[Core], size)
		}
		for cpu := range size {
			t.Parts[level] = append(t.Parts[level], cpu/(size/count))
		}
	}
	t.CPUs = t.Parts[HWThread]
	return t, nil
}
