package ras

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ompi-go/ompi-go/internal/launch/place"
)

// Slurm is that system's name.
const Slurm = "slurm"

// readSlurm gives a node a slot for each of its tasks.
func readSlurm(getenv func(string) string) ([]place.Host, error) {
	job := cmp.Or(getenv("SLURM_JOB_ID"), getenv("SLURM_JOBID"))
	list := cmp.Or(getenv("SLURM_JOB_NODELIST"), getenv("SLURM_NODELIST"))
	if job == "" || list == "" { // A login that Slurm has adopted has only the job's number.
		return nil, nil
	}
	names, err := expandNodes(list)
	if err != nil {
		return nil, fmt.Errorf("SLURM_JOB_NODELIST=%.60s: %w", list, err)
	}
	// In a step, the tasks are the step's, and may be on fewer nodes than the job has.
	for _, variable := range []string{"SLURM_TASKS_PER_NODE", "SLURM_JOB_CPUS_PER_NODE"} {
		counts, err := expandCounts(getenv(variable))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", variable, err)
		}
		if len(counts) != len(names) {
			continue
		}
		hosts := make([]place.Host, len(names))
		for i, name := range names {
			if hosts[i], err = place.NewHost(name, counts[i]); err != nil {
				return nil, fmt.Errorf("SLURM_JOB_NODELIST: %w", err)
			}
		}
		return hosts, nil
	}
	return nil, fmt.Errorf("neither SLURM_TASKS_PER_NODE nor SLURM_JOB_CPUS_PER_NODE has a count for each of its %d nodes", len(names))
}

var (
	nodeItem     = regexp.MustCompile(`(?:[^,\[]|\[[^\]]*\]?)+`)
	nodeRange    = regexp.MustCompile(`^(\d{1,9})(?:-(\d{1,9}))?$`)
	repeatedItem = regexp.MustCompile(`^(\d+)(?:\(x(\d+)\))?$`)

	errTooManyNodes = fmt.Errorf("more than %d nodes", place.MaxRanks)
)

// expandNodes reads a list such as "a[01-03,7],rack[1-2]n[1-4]".
func expandNodes(list string) (names []string, err error) {
	for _, item := range nodeItem.FindAllString(list, -1) {
		stems := []string{""}
		for item != "" {
			text, rest, bracketed := strings.Cut(item, "[")
			numbers := []string{""}
			if item = ""; bracketed {
				inside, after, closed := strings.Cut(rest, "]")
				if !closed {
					return nil, errors.New("a [ is not closed")
				}
				if numbers, err = expandRanges(inside); err != nil {
					return nil, err
				}
				item = after
			}
			if len(numbers) > (place.MaxRanks-len(names))/len(stems) {
				return nil, errTooManyNodes
			}
			var longer []string
			for _, stem := range stems {
				for _, number := range numbers {
					longer = append(longer, stem+text+number)
				}
			}
			stems = longer
		}
		names = append(names, stems...)
	}
	if names == nil {
		return nil, errors.New("it names no node")
	}
	return names, nil
}

// expandRanges reads "01-03,7". Numbers are as wide as the start of their range.
func expandRanges(text string) (numbers []string, err error) {
	for item := range strings.SplitSeq(text, ",") {
		match := nodeRange.FindStringSubmatch(item)
		if match == nil {
			return nil, fmt.Errorf("%.40q is no number or range", item)
		}
		first, _ := strconv.Atoi(match[1])
		last, _ := strconv.Atoi(cmp.Or(match[2], match[1]))
		if last < first {
			return nil, fmt.Errorf("the range %s runs backwards", item)
		}
		if len(numbers)+last-first >= place.MaxRanks {
			return nil, errTooManyNodes
		}
		for n := first; n <= last; n++ {
			numbers = append(numbers, fmt.Sprintf("%0*d", len(match[1]), n))
		}
	}
	return numbers, nil
}

// expandCounts reads a list such as "2(x3),1".
func expandCounts(list string) (counts []int, err error) {
	for item := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		match := repeatedItem.FindStringSubmatch(item)
		if match == nil {
			return nil, fmt.Errorf("%.40q is neither N nor N(xM)", item)
		}
		count, countErr := place.ParseCount(match[1])
		times, timesErr := place.ParseCount(cmp.Or(match[2], "1"))
		if err := cmp.Or(countErr, timesErr); err != nil {
			return nil, err
		}
		if len(counts)+times > place.MaxRanks {
			return nil, errTooManyNodes
		}
		counts = append(counts, slices.Repeat([]int{count}, times)...)
	}
	return counts, nil
}
