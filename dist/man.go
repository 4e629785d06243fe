package main

import (
	"fmt"
	"strings"
)

// roff returns text that troff prints as it is.
func roff(text string) string {
	return `\&` + strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, `"`, `\(dq`).Replace(text)
}

func manPage(c command, u usage, version string) string {
	var b strings.Builder
	fmt.Fprintf(&b, ".TH %s 1 \"\" \"ompi-go %s\" \"ompi-go\"\n.nh\n.ad l\n", strings.ToUpper(c.name), version)
	fmt.Fprintf(&b, ".SH NAME\n%s \\- %s\n.SH SYNOPSIS\n", strings.Join(c.names(), ", "), c.summary)
	for line := range strings.Lines(u.synopsis) {
		fmt.Fprintf(&b, "%s\n.br\n", roff(strings.TrimSpace(line)))
	}
	if u.parts[0].kind != heading {
		b.WriteString(".SH DESCRIPTION\n")
	}
	last := heading
	for i, p := range u.parts {
		switch p.kind {
		case blank:
			continue
		case heading:
			fmt.Fprintf(&b, ".SH %s\n", roff(strings.ToUpper(p.text)))
		case option:
			fmt.Fprintf(&b, ".TP\n\\fB%s\\fR \\fI%s\\fR\n%s\n", roff(strings.Join(p.names, ", ")), roff(strings.Join(p.values, " ")), roff(p.text))
		case literal:
			fmt.Fprintf(&b, ".EX\n%s\n.EE\n", roff(p.text))
		case prose:
			if last != heading && u.parts[i-1].kind != prose {
				b.WriteString(".PP\n")
			}
			fmt.Fprintln(&b, roff(p.text))
		}
		last = p.kind
	}
	var others []string
	for _, other := range commands {
		if other.name != c.name {
			others = append(others, `\fB`+other.name+`\fR(1)`)
		}
	}
	fmt.Fprintf(&b, ".SH SEE ALSO\n%s\n.PP\nThe manual is in %s of the installed tree.\n", strings.Join(others, ", "), docDir)
	return b.String()
}
