package mca

import (
	"strings"

	"github.com/ompi-go/ompi-go/params/openmpi"
)

// judgeOpenMPIs judges a setting of a parameter that only Open MPI has, and reports whether it is one.
// It is suspect if it would change placement, output or safety, or if it is an option that asks for something.
func (x *index) judgeOpenMPIs(a Assignment) (Unused, bool) {
	name, value, boolean := key(a.Name), strings.ToLower(a.Value), ""
	if on, err := parseBool(value); err == nil {
		boolean = map[bool]string{true: "on", false: "off"}[on]
	}
	u := Unused{Assignment: a, Reason: "a parameter of Open MPI that ompi-go does not have"}
	if effect, listed, asked := openmpi.EffectOf(name, value, boolean); listed {
		if u.Suspect = asked && (x.set.Launches() || !effect.Launcher); u.Suspect {
			u.Reason = "this has no effect in ompi-go: " + effect.Advice
		}
		return u, true
	}
	if !openmpi.HasParameter(name, x.hasPrefix) {
		return u, false
	}
	option := a.Origin.Layer == CommandLine || a.Origin.Layer == Program
	u.Suspect = option && value != "" && value[0] != '^' && boolean != "off" && !openmpi.IsMoot(name) &&
		!strings.Contains(name, "warn_") && !x.leftToRanks(name)
	return u, true
}
