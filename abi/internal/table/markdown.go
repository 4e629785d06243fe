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
functions, and † marks those with a large-count form, whose name ends in ` + "`_c`" + `.
`

// Markdown returns the page that leads from C names to Go names.
func Markdown(functions []Function) string {
	var page strings.Builder
	section := ""
	for _, f := range functions {
		if strings.HasPrefix(f.Name, "MPII_") { // no program calls these itself
			continue
		}
		if f.section != section {
			section = f.section
			fmt.Fprintf(&page, "\n## %s\n\n| C | Go |\n| --- | --- |\n", section)
		}
		name := "`" + f.Name + "`"
		if f.HasLarge {
			name += " †"
		}
		fmt.Fprintf(&page, "| %s | %s |\n", name, f.inGo())
	}
	return pageHeader + page.String()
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
