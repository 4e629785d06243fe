package profile

import (
	"slices"
	"strings"
	"time"

	"github.com/ompi-go/ompi-go/internal/callsite"
)

// Bounds on what a program can make a rank remember.
const (
	mostSites   = 4096 // of calls, and as many of regions
	mostOrigins = 1 << 16
	longestName = 200
)

// label is what the sites of different ranks have in common.
type label struct {
	Name   string // of the call or the region
	Frame  callsite.Frame
	Region bool
}

// tally is what one rank's calls from one site have come to.
type tally struct {
	Calls, Bytes  int
	Time          time.Duration
	Late          map[int]time.Duration // the waiting in that time, by the rank that it was for, or nobody
	InCollectives time.Duration         // and that in collectives, whose late ranks only rank 0 can tell
}

// nobody stands for a peer that is not known.
const nobody = -1

// siteKey has a caller in place of a Frame in a foreign program, since naming it can wait.
type siteKey struct {
	label
	caller uintptr
}

type site struct {
	siteKey
	tally
	number  int
	polls   bool // it tests or probes, so its calls may come in runs
	sampler sampler
}

type sites struct {
	all      []*site
	told     int // how many of them rank 0 knows
	calls    int // how many are not regions
	byKey    map[siteKey]*site
	byOrigin map[callsite.Origin]*site // nil for a call that the library has made
	entries  map[string]bool           // the functions that call Enter
	recent   [61]*site                 // foreign ones, by caller; hashing a key takes longer than a short call
}

func newSites() sites {
	return sites{byKey: map[siteKey]*site{}, byOrigin: map[callsite.Origin]*site{}, entries: map[string]bool{}}
}

func (s *sites) find(key siteKey) *site {
	if len(key.Name) > longestName {
		key.Name = strings.ToValidUTF8(key.Name[:longestName], "") + "..."
	}
	if found := s.byKey[key]; found != nil {
		return found
	}
	switch {
	case key.Region && len(s.all)-s.calls >= mostSites:
		key.Name = "(other regions)"
	case !key.Region && s.calls >= mostSites:
		key.Frame, key.caller = callsite.Frame{File: "(other places)"}, 0
	}
	if s.byKey[key] == nil {
		name := strings.ToLower(key.Name)
		polls := !key.Region && (strings.Contains(name, "test") || strings.Contains(name, "iprobe") || strings.Contains(name, "improbe"))
		s.byKey[key] = &site{siteKey: key, number: len(s.all), polls: polls}
		if s.all = append(s.all, s.byKey[key]); !key.Region {
			s.calls++
		}
	}
	return s.byKey[key]
}

// of returns the site of a Go program's call, or nil if that is a part of another.
func (s *sites) of(origin *callsite.Origin, finder callsite.Finder) *site {
	found, known := s.byOrigin[*origin]
	if known {
		return found
	}
	if len(s.byOrigin) == mostOrigins {
		clear(s.byOrigin)
	}
	// An outer call enters before its parts do, so its function is known by now.
	named, functions := finder.Site(origin), origin.Functions()
	if len(functions) > 0 {
		s.entries[functions[0]] = true
		if named.Frame != (callsite.Frame{}) && !slices.ContainsFunc(functions[1:], func(f string) bool { return s.entries[f] }) {
			found = s.find(siteKey{label: label{Name: named.Call, Frame: named.Frame}})
		}
	}
	s.byOrigin[*origin] = found
	return found
}
