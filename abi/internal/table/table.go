// Package table reads calls.txt, the list of the C library's functions, and writes
// all that follows from it: the C entry points, the Go code behind them, mpi.h, the page
// of names, and a probe of the signatures.
package table

import (
	_ "embed" // for calls.txt
	"fmt"
	"regexp"
	"slices"
	"strings"
)

//go:embed calls.txt
var source string

// Support says who answers a function.
type Support int

// The kinds of support.
const (
	InGo Support = iota
	InC
)

// Function is one function of the C library, with its large-count form if it has one.
type Function struct {
	Name     string // as in C
	Support  Support
	HasLarge bool // there is a Name_c too

	section    string
	parameters []parameter
	expression string
	fallible   bool
	early      bool   // C tries to answer it first
	overtakes  bool   // it need not wait for the receives that C has queued
	combiner   string // of a datatype constructor
	goName     string
}

type parameter struct {
	mode   string // "" for an input, "&" or ">"
	name   string
	kind   string
	length string // of an array

	meaning string // see meanings.go
}

// Functions returns the table's functions, in its order.
func Functions() (all []Function, _ error) {
	section := ""
	for line := range strings.Lines(source) {
		words := strings.Fields(line)
		switch {
		case len(words) == 0 || words[0] == "#":
		case words[0] == "##":
			section = strings.Join(words[1:], " ")
		case words[0] == "C":
			for _, name := range words[1:] {
				all = append(all, Function{Name: prefixed(name), Support: InC, section: section})
			}
		default:
			forms, err := parseRow(strings.TrimSpace(line), section)
			if err != nil {
				return nil, fmt.Errorf("calls.txt: %s: %w", words[0], err)
			}
			all = append(all, forms...)
		}
	}
	return all, nil
}

var (
	rowSyntax       = regexp.MustCompile(`^(\w+)(!\^|[*!^+]|@\w+)?(.*?) (=>?) (.*?)(?: # (.*))?$`)
	parameterSyntax = regexp.MustCompile(`^([&>]?)(?:(\w+):)?(\w+)(?:/(\w+))?(?:\[(\w+)\])?$`)
)

func parseRow(line, section string) ([]Function, error) {
	row := rowSyntax.FindStringSubmatch(line)
	if row == nil {
		return nil, fmt.Errorf("cannot read %q", line)
	}
	f := Function{Name: prefixed(row[1]), section: section, fallible: row[4] == "=", expression: row[5], goName: row[6]}
	for _, word := range strings.Fields(row[3]) {
		m := parameterSyntax.FindStringSubmatch(word)
		if m == nil || !isKind(m[3]) {
			return nil, fmt.Errorf("%q is no parameter of a known kind", word)
		}
		p := parameter{mode: m[1], name: m[2], kind: m[3], meaning: m[4], length: m[5]}
		if p.name == "" {
			p.name = p.kind
		}
		f.parameters = append(f.parameters, p)
	}
	f.HasLarge = slices.ContainsFunc(f.parameters, parameter.grows)
	switch row[2] {
	case "*":
		return []Function{f, f.nonblocking(), f.persistent()}, nil
	case "!", "^", "!^":
		f.early, f.overtakes = strings.Contains(row[2], "!"), strings.Contains(row[2], "^")
	case "+":
		f.HasLarge = true
	default:
		f.combiner = strings.TrimPrefix(row[2], "@")
	}
	return []Function{f}, nil
}

func prefixed(name string) string {
	if strings.HasPrefix(name, "MPI") {
		return name
	}
	return "MPI_" + name
}

func (f Function) nonblocking() Function {
	immediate := func(prefix, s string) string {
		s = strings.TrimPrefix(s, prefix)
		return prefix + "I" + strings.ToLower(s[:1]) + s[1:]
	}
	f.Name, f.expression, f.fallible = immediate("MPI_", f.Name), immediate("comm.", f.expression), false
	f.parameters = slices.Concat(f.parameters, []parameter{{mode: ">", kind: "request"}})
	return f
}

func (f Function) persistent() Function {
	method, arguments, _ := strings.Cut(strings.TrimSuffix(f.expression, ")"), "(")
	f.Name += "_init"
	f.expression = method + "Init(" + strings.TrimPrefix(arguments+", info)", ", ")
	f.parameters = slices.Concat(f.parameters, []parameter{{name: "info", kind: "info"}, {mode: ">", kind: "persistent"}})
	return f
}

// Names returns f's name, and that of its large-count form.
func (f Function) Names() []string {
	if f.HasLarge {
		return []string{f.Name, f.Name + "_c"}
	}
	return []string{f.Name}
}

func isLarge(name string) bool { return strings.HasSuffix(name, "_c") }

// Files returns the generated files that are kept in the repository, by their paths from the folder abi.
func Files() (map[string][]byte, error) {
	functions, err := Functions()
	if err != nil {
		return nil, err
	}
	code, err := Go(functions)
	return map[string][]byte{"internal/cmpi/calls.go": code, "../docs/c-names.md": []byte(Markdown(functions))}, err
}
