package table

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/ompi-go/ompi-go/internal/cabi"
)

// enumTypes are the families whose constants are of a type of their own.
var enumTypes = []string{"safety", "ordering"}

// Header returns mpi.h, for the standard's interface.
func Header(functions []Function) (string, error) {
	d, err := describe(cabi.Standard.Name, nil)
	if err != nil {
		return "", err
	}
	template, err := sources.ReadFile("interfaces/mpi.h.in")
	if err != nil {
		return "", err
	}
	prototypes, err := d.prototypes(functions)
	var handles strings.Builder
	for _, cType := range slices.Sorted(maps.Values(handleTypes)) {
		fmt.Fprintf(&handles, "typedef struct MPI_ABI_%s *%s;\n", strings.TrimPrefix(cType, "MPI_"), cType)
	}
	header := strings.NewReplacer("@HANDLES@\n", handles.String(), "@CONSTANTS@\n", d.definitions(),
		"@FUNCTIONS@\n", prototypes, "@INTEGERS@\n", asIntegers()).Replace(string(template))
	var pmpi strings.Builder
	for _, m := range prototype.FindAllStringSubmatch(header, -1) {
		fmt.Fprintf(&pmpi, "%s P%s\n", m[1], m[2])
	}
	return strings.Replace(header, "@PMPI@\n", pmpi.String(), 1), err
}

var prototype = regexp.MustCompile(`(?m)^(\w+) (MPIX?_\w+\(.*\);)$`)

// asIntegers declares the conversions of handles. Fortran's are not in the interface, but many C programs name them.
func asIntegers() string {
	var b strings.Builder
	for _, cType := range slices.Sorted(maps.Values(handleTypes)) {
		fmt.Fprintf(&b, "int %[1]s_toint(%[2]s);\n%[2]s %[1]s_fromint(int);\n#define %[1]s_c2f %[1]s_toint\n#define %[1]s_f2c %[1]s_fromint\n",
			strings.Replace(cType, "Datatype", "Type", 1), cType)
	}
	return b.String()
}

// definitions makes macros of the constants, so that a program can ask for any with #ifdef.
func (d description) definitions() string {
	var b strings.Builder
	defined := map[string]bool{}
	for _, s := range d.values() {
		b.WriteString("\n")
		if slices.Contains(enumTypes, s.name) {
			var members []string
			for _, c := range s.constants {
				members = append(members, "\t"+c.name+" = "+c.value)
			}
			fmt.Fprintf(&b, "typedef enum %[1]s {\n%[2]s\n} %[1]s;\n", atoms[s.name].cType, strings.Join(members, ",\n"))
			continue
		}
		for _, c := range s.constants {
			value := c.value
			if cType := cmp.Or(handleTypes[s.name], c.cType); cType != "" {
				value = "((" + strings.Replace(cType, "*", " *", 1) + ")" + value + ")"
			} else if strings.HasPrefix(value, "-") {
				value = "(" + value + ")"
			}
			if !defined[c.name] {
				fmt.Fprintf(&b, "#define %-34s %s\n", c.name, value)
			}
			defined[c.name] = true
		}
	}
	return b.String()
}

func (d description) prototypes(functions []Function) (string, error) {
	var b strings.Builder
	section := ""
	for _, f := range functions {
		if f.Support == InC || !d.has(f) {
			continue
		}
		if f.section != section {
			section = f.section
			fmt.Fprintf(&b, "\n/* %s */\n", section)
		}
		for _, name := range f.Names() {
			arguments, err := f.arguments(name)
			if err != nil {
				return "", err
			}
			var types []string
			for _, a := range arguments {
				types = append(types, a.cType)
			}
			fmt.Fprintf(&b, "int %s(%s);\n", name, cmp.Or(strings.Join(types, ", "), "void"))
		}
	}
	return b.String(), nil
}
