package mca

import (
	"fmt"
	"strings"

	"github.com/ompi-go/ompi-go/params/openmpi"
	"github.com/ompi-go/ompi-go/params/paramfile"
)

// In TOML and YAML a heading may be the start of a name, as [btl_tcp] is, or only a label, as
// [mca] is. Which one is known only when a parameter is declared, so a setting enters the stack
// under its whole name and under each short name that it has without its first headings. Within
// a file, whole names are the stronger.

// maxParts exceeds the number of words in any name. It bounds the short names of a deeply nested key.
const maxParts = 12

// shortNames returns a's short names, longest first. It also returns the key's last part if it
// withholds that: under [btl.relay], "pml" may be a parameter of that component.
func shortNames(a Assignment) (short []Assignment, withheld string) {
	if a.path == "" {
		return nil, ""
	}
	parts := strings.Split(a.path, ".")
	last, inComponent := len(parts)-1, false
	for i := max(0, last-maxParts); i <= last; i++ {
		framework, component, _ := strings.Cut(key(strings.Join(parts[i:last], "_")), "_")
		inComponent = inComponent || component != "" && openmpi.SharesFramework(framework)
		if i == last && inComponent && openmpi.SharesFramework(key(parts[last])) {
			return short, parts[last]
		}
		if name := strings.Join(parts[i:], "_"); i > 0 && paramfile.ValidName(name) {
			short = append(short, Assignment{Name: name, Value: a.Value, Origin: a.Origin, path: a.path, short: true})
		}
	}
	return short, ""
}

// meaning returns a under the name that a parameter has, and that parameter, which may be nil.
func (x *index) meaning(a Assignment) (Assignment, *declaration) {
	short, _ := shortNames(a)
	for _, reading := range append([]Assignment{a}, short...) {
		if d := x.byKey[key(reading.Name)]; d != nil {
			return reading, d
		}
	}
	return a, nil
}

// classifyAllNames is classify for an assignment that may stand under headings.
func (x *index) classifyAllNames(a Assignment) Unused {
	short, withheld := shortNames(a)
	if x.byKey[key(withheld)] != nil && !x.leftToRanks(key(a.Name)) {
		return Unused{Assignment: a, Suspect: true, Reason: fmt.Sprintf("there is no such parameter; to set %s, move it out of this component's section", withheld)}
	}
	unused := x.classify(a)
	for _, reading := range short {
		if u := x.classify(reading); u.Suspect && !unused.Suspect {
			unused = u
		}
	}
	return unused
}
