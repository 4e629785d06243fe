package table

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A description has the values of a binary interface. Its file has sections, each a line "## NAME" and
// then words NAME=VALUE. As in calls.txt, names lack their MPI_. The sections are:
//
//   - one for each type of handle;
//   - one for each family of constants, which are translated to the core's of the same names;
//   - int, for other numbers, and cast, for NAME:TYPE=VALUE;
//   - without, for the names of the functions that the interface does not have, and alias, for NAME=FUNCTION.
type description struct {
	sections []section
	core     map[string]string // the core's constants
}

type section struct {
	name      string
	size      string // of the variables whose addresses the values are; empty if they are numbers
	constants []constant
}

type constant struct{ name, cType, value string }

// handleTypes are the C types of the handles, by their sections.
var handleTypes = map[string]string{
	"comm": "MPI_Comm", "group": "MPI_Group", "dtype": "MPI_Datatype", "op": "MPI_Op", "request": "MPI_Request",
	"message": "MPI_Message", "win": "MPI_Win", "info": "MPI_Info", "handler": "MPI_Errhandler", "file": "MPI_File",
	"session": "MPI_Session",
}

// A family is the constants that one argument can be.
type family int

const (
	choices    family = iota + 1 // it must be one of them
	exceptions                   // it may also be a plain number
	flags                        // it is a sum of some
)

var families = map[string]family{
	"rank": exceptions, "tag": exceptions, "key": exceptions, "darg": exceptions, "amode": flags, "assert": flags,
	"thread": choices, "order": choices, "distribution": choices, "combiner": choices, "typeclass": choices,
	"comparison": choices, "topology": choices, "splitKind": choices, "lockKind": choices, "flavor": choices,
	"model": choices, "whence": choices, "class": choices,
	"verbosity": choices, "bind": choices, "scope": choices, "pvarClass": choices, "safety": choices, "ordering": choices,
}

// Constants returns the constants in Go source that have names of MPI's.
func Constants(goSource string) map[string]string {
	all := map[string]string{}
	for _, m := range regexp.MustCompile(`(?m)^\s*(?:const )?(MPIX?_\w+) += (\S+)`).FindAllStringSubmatch(goSource, -1) {
		all[m[1]] = m[2]
	}
	return all
}

func describe(name string, core map[string]string) (description, error) {
	d := description{core: core}
	text, err := sources.ReadFile("interfaces/" + name + ".txt")
	if err != nil {
		return d, err
	}
	for line := range strings.Lines(string(text)) {
		switch words := strings.Fields(line); {
		case len(words) == 0 || words[0] == "#":
		case words[0] == "##":
			if handleTypes[words[1]] == "" && families[words[1]] == 0 && !slices.Contains([]string{"int", "cast", "without", "alias"}, words[1]) {
				return d, fmt.Errorf("%s.txt: %q is no section of a known kind", name, words[1])
			}
			d.sections = append(d.sections, section{name: words[1], size: strings.Join(words[2:], "")})
		default:
			s := &d.sections[len(d.sections)-1]
			for _, word := range words {
				typed, value, _ := strings.Cut(word, "=")
				bare, cType, _ := strings.Cut(typed, ":")
				s.constants = append(s.constants, constant{prefixed(bare), cType, value})
			}
		}
	}
	return d, nil
}

// has reports whether the interface has a function. Only MPICH's has MPICH's extensions.
func (d description) has(f Function) bool {
	for _, s := range d.sections {
		if s.name == "without" && slices.Contains(s.constants, constant{name: f.Name}) {
			return false
		}
	}
	return strings.HasPrefix(f.Name, "MPI_") || f.section == "Failures"
}

// values returns the sections that are not about functions.
func (d description) values() []section {
	return slices.DeleteFunc(slices.Clone(d.sections), func(s section) bool { return s.name == "without" || s.name == "alias" })
}

// aliases returns the C that exports functions under further names.
func (d description) aliases() string {
	var b strings.Builder
	for _, s := range d.sections {
		for _, c := range s.constants {
			if s.name == "alias" {
				fmt.Fprintf(&b, "__typeof__(their_%[2]s) %[1]s __attribute__((weak, alias(\"their_%[2]s\"))), P%[1]s __attribute__((alias(\"their_%[2]s\")));\n",
					c.name, prefixed(c.value))
			}
		}
	}
	return b.String()
}

// tables returns the C that translates the interface's constants, and lists its predefined handles.
func (d description) tables() (string, error) {
	var definitions, handles, functions strings.Builder
	shift, defined := 0, map[string]bool{}
	define := func(prefix, name, value string) {
		if name = prefix + strings.TrimPrefix(name, "MPI_"); !defined[name] {
			fmt.Fprintf(&definitions, "#define %s (%s)\n", name, value)
		}
		defined[name] = true
	}
	for _, s := range d.values() {
		for i, c := range s.constants {
			theirs := c.value
			if s.size != "" {
				fmt.Fprintf(&definitions, "char %s[%s] __attribute__((aligned(16)));\n", c.value, s.size)
				shift, theirs = 8, "(word)"+c.value // no variable is smaller than 256 bytes
			}
			ours, known := d.core[c.name]
			if ours = "(int)" + ours; known {
				define("CORE_", c.name, ours)
			} else if ours = "LACKING"; families[s.name] != 0 {
				return "", fmt.Errorf("the core has no value for %s; add MPICH's to cmpi/mpich_unused.go", c.name)
			}
			define("THEIR_", c.name, theirs)
			synonym := slices.ContainsFunc(s.constants[:i], func(earlier constant) bool { return earlier.value == c.value })
			if handleTypes[s.name] != "" && s.name != "request" && !synonym {
				fmt.Fprintf(&handles, "\t{%s, %s},\n", theirs, ours)
			}
		}
		if families[s.name] != 0 {
			functions.WriteString(d.translators(s))
		}
	}
	return fmt.Sprintf("enum { ADDRESS_SHIFT = %d };\n%sstatic const struct handle_pair predefined[] = {\n%s};\n%s",
		shift, &definitions, &handles, &functions), nil
}

// translators returns the C functions in_S and out_S of a family of constants.
func (d description) translators(s section) string {
	var in, out string
	switch families[s.name] {
	case flags:
		all := "0"
		for _, c := range s.constants {
			all += " | " + c.value
			in += fmt.Sprintf("(v & %s ? %s : 0) | ", c.value, d.core[c.name])
			out += fmt.Sprintf("(v & %s ? %s : 0) | ", d.core[c.name], c.value)
		}
		in = fmt.Sprintf("return !v ? 0 : %s(v & ~(%s) ? STRAY_BIT : 0);", in, all)
		out = fmt.Sprintf("return %s0;", out)
	case choices, exceptions:
		for _, c := range s.constants {
			in += fmt.Sprintf("case %s: return %s; ", c.value, d.core[c.name])
			out += fmt.Sprintf("case %s: return %s; ", d.core[c.name], c.value)
		}
		otherIn, otherOut := "stray(v)", "v"
		if s.name == "class" {
			otherOut = "THEIR_ERR_OTHER"
		}
		if families[s.name] == exceptions {
			otherIn = "v"
			for _, c := range s.constants {
				otherIn = fmt.Sprintf("v == %s ? stray(v) : %s", d.core[c.name], otherIn)
			}
		}
		in, out = fmt.Sprintf("switch (v) { %s} return %s;", in, otherIn), fmt.Sprintf("switch (v) { %s} return %s;", out, otherOut)
		if s.name == "rank" || s.name == "tag" {
			const plain = "if (__builtin_expect(v >= 0, 1)) return v; "
			in, out = plain+in, plain+out
		}
	}
	return fmt.Sprintf("static inline int in_%[1]s(int v) { %[2]s }\nstatic inline int out_%[1]s(int v) { %[3]s }\n", s.name, in, out)
}
