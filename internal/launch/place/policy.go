package place

import (
	"fmt"
	"strings"

	"github.com/ompi-go/ompi-go/internal/hw"
)

// A Policy is what --map-by and -N say. The zero Policy fills each host's slots in turn.
type Policy struct {
	ByNode  bool     // deal ranks to the hosts one at a time
	PerNode int      // when set, each host takes this many, whatever its slots
	Across  hw.Level // when set, consecutive bound ranks go to different parts of this kind
	Width   int      // the CPUs, and so the slots, that a rank takes; 0 means 1
	Strict  bool     // refuse more ranks than slots
}

// ParsePolicy reads the value of --map-by.
func ParsePolicy(text string) (p Policy, err error) {
	words := strings.Split(strings.ToLower(text), ":")
	modifiers := words[1:]
	switch level, _ := parseLevel(words[0]); {
	case words[0] == "", words[0] == "slot", level == hw.Core, level == hw.HWThread:
	case words[0] == "node":
		p.ByNode = true
	case level != "":
		p.Across = level
	case words[0] == "ppr" && len(words) >= 3 && words[2] == "node":
		if p.PerNode, err = ParseCount(words[1]); err != nil {
			return p, err
		}
		modifiers = words[3:]
	default:
		return p, fmt.Errorf("%.40q is none of slot, node, core, hwthread, numa, package and ppr:N:node", text)
	}
	for _, modifier := range strings.FieldsFunc(strings.Join(modifiers, ","), func(r rune) bool { return r == ',' }) {
		switch name, value, _ := strings.Cut(modifier, "="); {
		case modifier == "oversubscribe", modifier == "nooversubscribe":
			p.Strict = modifier == "nooversubscribe"
		case name == "pe":
			if p.Width, err = ParseCount(value); err != nil {
				return p, fmt.Errorf("PE: %w", err)
			}
		default:
			return p, fmt.Errorf("the modifier %.40q is none of PE=N, OVERSUBSCRIBE and NOOVERSUBSCRIBE", modifier)
		}
	}
	return p, nil
}

// ParseBinding reads the value of --bind-to. It returns "" for none.
func ParseBinding(text string) (hw.Level, error) {
	// More ranks than CPUs are always allowed, so Open MPI's word for that changes nothing.
	name := strings.TrimSuffix(strings.ToLower(text), ":overload-allowed")
	if level, ok := parseLevel(name); ok || name == "none" {
		return level, nil
	}
	return "", fmt.Errorf("%.40q is none of none, hwthread, core, numa and package", text)
}

// parseLevel takes Open MPI's names.
func parseLevel(name string) (hw.Level, bool) {
	switch name {
	case "hwthread", "core", "numa", "package", "socket":
		return hw.ParseLevel(name)
	}
	return "", false
}
