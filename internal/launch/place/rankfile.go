package place

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ompi-go/ompi-go/internal/hw"
)

// A Pin is the place that a rankfile gives to one rank.
type Pin struct {
	Host  string
	Slots []SlotSet // nil leaves the binding to the policy
	Where string    // the file and the line
}

// A SlotSet is some CPUs of a host. Nil stands for all.
type SlotSet struct {
	Packages []int
	CPUs     []int // counted within each of Packages if there are any, and otherwise within the host
	Physical bool  // CPUs are the system's numbers
}

var rankLine = regexp.MustCompile(`(?i)^rank\s*(\d+)\s*=\s*(\S+)(?:\s+slots?\s*=\s*(\S.*))?$`)

// ReadRankfile reads lines of "rank 0=a slot=1:0-2", and returns the pins in the order of their ranks.
func ReadRankfile(path string, physical bool) ([]Pin, error) {
	byRank := map[int]Pin{}
	err := ReadLines("rankfile", path, func(where, line string) error {
		match := rankLine.FindStringSubmatch(line)
		if match == nil {
			return fmt.Errorf("%.60q is not of the form rank N=HOST slot=LIST", line)
		}
		rank, err := strconv.Atoi(match[1])
		if err != nil || rank >= MaxRanks {
			return errTooMany
		}
		if first, twice := byRank[rank]; twice {
			return fmt.Errorf("rank %d is placed at %s already", rank, first.Where)
		}
		pin := Pin{Host: match[2], Where: where}
		if pin.Slots, err = parseSlots(match[3], physical); err != nil {
			return err
		}
		byRank[rank] = pin
		return checkName(pin.Host)
	})
	if err != nil {
		return nil, err
	}
	pins := make([]Pin, max(1, len(byRank)))
	for rank := range pins {
		if pins[rank] = byRank[rank]; pins[rank].Host == "" {
			return nil, fmt.Errorf("%s has no line for rank %d", path, rank)
		}
	}
	return pins, nil
}

// packageStart finds where a comma leads to the next package, as in "0:0-1,1:2".
var packageStart = regexp.MustCompile(`,(\d+:)`)

// parseSlots reads "0-2,5", "1:0-2", "0:*" and "*", and several of these with semicolons between them.
func parseSlots(text string, physical bool) (sets []SlotSet, err error) {
	list := func(text string) (numbers []int) {
		if text != "*" && err == nil {
			numbers, err = hw.ParseList(text)
		}
		return numbers
	}
	text = strings.Join(strings.Fields(text), "")
	if strings.Count(text, ":") > 1 {
		text = packageStart.ReplaceAllString(text, ";$1")
	}
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ';' }) {
		if packages, cpus, ok := strings.Cut(item, ":"); ok {
			sets = append(sets, SlotSet{Packages: list(packages), CPUs: list(cpus)})
		} else {
			sets = append(sets, SlotSet{CPUs: list(item), Physical: physical})
		}
	}
	return sets, err
}

// sequence pins one rank to each mention of a host, in a file if there is one.
func sequence(path string, mentions []Host) ([]Pin, error) {
	if path != "" {
		file, err := ReadFile(path)
		if err != nil {
			return nil, err
		}
		mentions = file.Lines
	}
	if len(mentions) == 0 {
		return nil, errors.New("mapping by seq needs a hostfile or --host, with a host for each rank")
	}
	pins := make([]Pin, len(mentions))
	for i, h := range mentions {
		pins[i] = Pin{Host: h.Name}
	}
	return pins, nil
}

// pinned returns the places in the topology of the CPUs that a pin names.
func (m *machine) pinned(pin Pin, unit hw.Level) (places []int, err error) {
	t := m.topology()
	for _, set := range pin.Slots {
		groups := [][]int{m.all()}
		if set.Packages != nil {
			if groups, err = pick(m.split(m.all(), hw.Package), set.Packages, "package"); err != nil {
				return nil, fmt.Errorf("%s: %s %w", pin.Where, m.name, err)
			}
		}
		for _, group := range groups {
			units := m.split(group, unit)
			switch {
			case set.CPUs == nil:
			case set.Physical:
				units = nil
				for _, cpu := range set.CPUs {
					at := slices.Index(t.CPUs, cpu)
					if at < 0 {
						return nil, fmt.Errorf("%s: %s has no CPU %d that the job may use", pin.Where, m.name, cpu)
					}
					units = append(units, []int{at})
				}
			default:
				if units, err = pick(units, set.CPUs, partName(unit)); err != nil {
					return nil, fmt.Errorf("%s: %s %w", pin.Where, m.name, err)
				}
			}
			places = append(places, slices.Concat(units...)...)
		}
	}
	return places, nil
}
