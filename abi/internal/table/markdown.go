package table

import (
	"fmt"
	"regexp"
	"strings"
)

const pageHeader = `# MPI's C names in Go

<!-- Generated from abi/internal/table/calls.txt by "go generate ./abi". -->

Each function of MPI's C interface, and what does its job in Go. A type such as ` + "`Comm`" + ` is in package ` + "`mpi`" + `, except
that ` + "`Type`" + ` is in ` + "`datatype`" + `. A dash means that Go needs no such call. The [C library](c-programs.md) has all these
functions, and † marks those with a large-count form, whose name ends in ` + "`_c`" + `. The [missing](#missing) ones come last.
`

// Markdown returns the page that leads from C names to Go names.
func Markdown(functions []Function) string {
	var offered, missing strings.Builder
	section := ""
	for _, f := range functions {
		first := f.section != section
		section = f.section
		name := "`" + f.Name + "`"
		if f.HasLarge {
			name += " †"
		}
		switch {
		case strings.HasPrefix(f.Name, "MPII_"): // no program calls these itself
		case f.Support != Missing:
			if first {
				fmt.Fprintf(&offered, "\n## %s\n\n| C | Go |\n| --- | --- |\n", section)
			}
			fmt.Fprintf(&offered, "| %s | %s |\n", name, f.inGo())
		case first:
			fmt.Fprintf(&missing, "\n\n**%s:** %s", section, name)
		default:
			fmt.Fprintf(&missing, ",\n%s", name)
		}
	}
	return pageHeader + offered.String() +
		"\n## Missing\n\nGo has none of these. In the C library they fail with `MPI_ERR_UNSUPPORTED_OPERATION`." + missing.String() + "\n"
}

var goCall = regexp.MustCompile(`\b(mpi|datatype|comm|group|win|message|dtype|file)\.([A-Z]\w*)`)

// GoName returns what does f's job in Go, such as "Comm.Send" or "mpi.WaitAll", or "".
func (f Function) GoName() string {
	m := goCall.FindStringSubmatch(f.expression)
	switch {
	case f.goName != "" || m == nil:
		return f.goName
	case m[1] == "mpi" || m[1] == "datatype":
		return m[0]
	case m[1] == "dtype":
		return "Type." + m[2]
	}
	return strings.ToUpper(m[0][:1]) + m[0][1:]
}

func (f Function) inGo() string {
	if name := f.GoName(); name != "" {
		return "`" + name + "`"
	}
	return "–"
}
