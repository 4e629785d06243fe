package mca

import (
	"cmp"
	"errors"
	"slices"

	"github.com/knadh/koanf/providers/confmap"
	"github.com/knadh/koanf/v2"
)

// stack is every assignment of every source, merged by koanf.
//
// koanf does not record which source gave a value, and its getters turn a bad
// value into zero. So what it merges for each name is a position in all, and the
// value is parsed by the declaration. Positions grow with strength, which also
// settles synonyms: of several names for one parameter, the highest position wins.
type stack struct {
	all    []Assignment // weakest first
	merged *koanf.Koanf // key -> position of its strongest assignment; nil while all is empty
}

// merge stacks the sources. Among those of one layer, a later one is stronger,
// as is a later assignment within a source.
func merge(sources [][]Assignment) (stack, error) {
	sources = slices.DeleteFunc(slices.Clone(sources), func(s []Assignment) bool { return len(s) == 0 })
	if len(sources) == 0 {
		return stack{}, nil
	}
	slices.SortStableFunc(sources, func(a, b []Assignment) int { return cmp.Compare(a[0].Origin.Layer, b[0].Origin.Layer) })
	// No name holds the delimiter, so keys stay flat: btl is not the parent of btl_tcp_links.
	s := stack{merged: koanf.New("\x00")}
	var errs []error
	for _, source := range sources {
		positions := make(map[string]any, len(source))
		for _, a := range source {
			positions[key(a.Name)] = len(s.all)
			s.all = append(s.all, a)
		}
		errs = append(errs, s.merged.Load(confmap.Provider(positions, ""), nil))
	}
	return s, errors.Join(errs...)
}

// strongest returns the position of the winner among keys, or -1 if none is set.
func (s stack) strongest(keys ...string) int {
	winner := -1
	for _, k := range keys {
		if s.merged != nil && k != "" && s.merged.Exists(k) {
			winner = max(winner, s.merged.Int(k))
		}
	}
	return winner
}

// matching returns the assignments to any of keys, strongest first.
func (s stack) matching(keys []string) []Assignment {
	var found []Assignment
	for _, a := range slices.Backward(s.all) {
		if slices.Contains(keys, key(a.Name)) {
			found = append(found, a)
		}
	}
	return found
}
