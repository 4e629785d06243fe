package main

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// A usage is a command's help text, taken apart.
type usage struct {
	synopsis string
	parts    []part
}

// A part is a line of the text, or an option's two.
type part struct {
	kind   partKind
	text   string   // of an option, its help
	names  []string // with their dashes
	values []string
}

type partKind int

const (
	blank partKind = iota
	prose
	heading
	literal // an indented line, such as an example
	option
)

var (
	ownOption  = regexp.MustCompile(`^  (-[^\s,]+(?:, -[^\s,]+)*)((?: [^\sa-z]+)*) +(\S.*)$`)
	flagOption = regexp.MustCompile(`(?m)^  -(\S+)(?: (\S+))?(?:\n +)?\t`) // as package flag prints one
)

func parseUsage(text string) (u usage, _ error) {
	text = flagOption.ReplaceAllStringFunc(text, func(s string) string {
		m := flagOption.FindStringSubmatch(s)
		return fmt.Sprintf("  %s%s %s  ", strings.Repeat("-", min(len(m[1]), 2)), m[1], strings.ToUpper(m[2]))
	})
	first, rest, _ := strings.Cut(strings.TrimSpace(text), "\n\n")
	label, synopsis, _ := strings.Cut(first, ": ")
	if u.synopsis = synopsis; !strings.EqualFold(label, "usage") {
		return u, errors.New(`the text does not start with "Usage:"`)
	}
	for line := range strings.SplitSeq(rest, "\n") {
		p := part{kind: prose, text: strings.TrimSpace(line)}
		switch m := ownOption.FindStringSubmatch(line); {
		case m != nil:
			p = part{option, m[3], strings.Split(m[1], ", "), strings.Fields(m[2])}
		case strings.HasPrefix(line, "  -"):
			return u, fmt.Errorf("cannot read the option in %q", line)
		case line == "":
			p.kind = blank
		case line[0] == ' ' || line[0] == '\t':
			p.kind = literal
		case strings.HasSuffix(line, ":") && !strings.ContainsAny(line, ".") && len(line) < 40:
			p.kind, p.text = heading, strings.TrimSuffix(line, ":")
		}
		u.parts = append(u.parts, p)
	}
	return u, nil
}

// options yields the parts that are options.
func (u usage) options(yield func(part) bool) {
	for _, p := range u.parts {
		if p.kind == option && !yield(p) {
			return
		}
	}
}
