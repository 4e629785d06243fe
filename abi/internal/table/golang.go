package table

import (
	"fmt"
	"go/format"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

const goHeader = `// Code generated from abi/internal/table/calls.txt. DO NOT EDIT.

package cmpi

import (
	"context"
	"io"
	"unsafe"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/mpi"
)
`

// Go returns the part of package cmpi that reads each function's arguments,
// evaluates its expression and writes its results.
func Go(functions []Function) ([]byte, error) {
	var names, overtaking, cases, methods strings.Builder
	for i, f := range functions {
		fmt.Fprintf(&names, "%q,\n", f.Name)
		if f.overtakes {
			fmt.Fprintf(&overtaking, "%d: true, // %s\n", i, f.Name)
		}
		if f.Support == InGo {
			fmt.Fprintf(&cases, "case %d:\nerr = c.%s(a)\n", i, f.Name)
			fmt.Fprintf(&methods, "\nfunc (c *call) %s(a *arguments) error {\n%s}\n", f.Name, f.goBody())
		}
	}
	return format.Source(fmt.Appendf(nil,
		"%s\nvar functionNames = [...]string{\n%s}\n\nvar overtakesQueue = [len(functionNames)]bool{\n%s}\n\n"+
			callFunction+"%s",
		goHeader, &names, &overtaking, &cases, &methods))
}

// callFunction holds the switch itself, since a further call costs; see front/enter.c.
const callFunction = `// Call runs a function and returns its error code. The number is twice the
// function's place in the table, and one more for a large-count form.
// If it fills in raised, the caller must call that error handler.
func (l *Library) Call(number int, words unsafe.Pointer, raised *Raised) int {
	c, a := call{Library: l, function: number >> 1, large: number&1 != 0, raised: raised}, (*arguments)(words)
	var err error
	if l.behind() && (!overtakesQueue[c.function] || l.facts.queue.hasSends()) {
		l.catchUp()
	}
	switch c.function {
%s}
	if err == nil && c.scratch == nil && c.operands.op == nil {
		return MPI_SUCCESS
	}
	return c.leave(err)
}
`

const checkFault = "if c.err != nil {\nreturn c.err\n}\n"

// placed is a parameter with the Go expression of its words.
type placed struct {
	parameter
	words string
}

func (f Function) goBody() string {
	var inputs, outputs []placed
	next := 0
	for _, p := range f.parameters {
		var words []string
		for range p.cTypes(false) {
			words, next = append(words, fmt.Sprintf("a[%d]", next)), next+1
		}
		if p.length != "" {
			words = append(words, p.length)
		}
		if p.mode != ">" {
			inputs = append(inputs, placed{p, strings.Join(words, ", ")})
		}
		if p.mode != "" {
			outputs = append(outputs, placed{p, strings.Join(words, ", ")})
		}
	}
	slices.SortStableFunc(inputs, func(p, q placed) int { return p.turn() - q.turn() })

	var b strings.Builder
	if f.combiner != "" {
		fmt.Fprintf(&b, "c.made = c.newContents(MPI_COMBINER_%s)\n", f.combiner)
	}
	for _, p := range inputs {
		f.read(&b, p)
	}
	for _, p := range outputs {
		if p.mode == ">" && p.length == "" && p.kind != "status" {
			fmt.Fprintf(&b, "c.need(%s)\n", p.words)
		}
	}
	b.WriteString(checkFault)
	f.evaluate(&b, outputs)
	return b.String()
}

// variable keeps an input such as "int" from hiding the type of that name.
func variable(name string) string {
	if types.Universe.Lookup(name) != nil {
		return name + "Arg"
	}
	return name
}

var predeclaredArgument = regexp.MustCompile(`\b(int|bool|string)(\)|,|$)`)

func (f Function) read(b *strings.Builder, p placed) {
	used := regexp.MustCompile(`\b`+p.name+`\b`).MatchString(f.expression) || p.kind == "int" &&
		slices.ContainsFunc(f.parameters, func(q parameter) bool { return q.length == p.name }) || p.name == "n"
	target := "_ = "
	if used {
		target = variable(p.name) + " := "
	}
	switch {
	case p.raw() && !used:
	case p.raw():
		fmt.Fprintf(b, "%s%s\n", target, p.words)
	case p.mode == "&":
		fmt.Fprintf(b, "%sc.%s(c.handleAt(%s))\n", target, p.kind, p.words)
	default:
		fmt.Fprintf(b, "%sc.%s(%s)\n", target, p.kind, p.words)
	}
	if p.turn() == 0 {
		b.WriteString(checkFault)
	}
	if p.kind == "tool" {
		b.WriteString("defer c.tools.mu.Unlock()\n")
	}
}

func (f Function) evaluate(b *strings.Builder, outputs []placed) {
	expression := predeclaredArgument.ReplaceAllString(f.expression, "${1}Arg$2")
	var results []string
	var always, onSuccess strings.Builder
	for _, p := range outputs {
		if p.mode == "&" {
			fmt.Fprintf(&onSuccess, "c.putHandle(%s, c.%ss.null)\n", p.words, tableOf(p.kind))
			continue
		}
		result, to := fmt.Sprint("r", len(results)), &onSuccess
		if slices.Contains([]string{"status", "index", "bool"}, p.kind) { // they tell which operation failed
			to = &always
		}
		results = append(results, result)
		fmt.Fprintf(to, "c.put%s(%s, %s)\n", strings.ToUpper(p.kind[:1])+p.kind[1:], p.words, result)
	}
	switch {
	case f.fallible && len(outputs) == 0:
		fmt.Fprintf(b, "return %s\n", expression)
		return
	case expression == "nil":
	case f.fallible:
		fmt.Fprintf(b, "%s := %s\n", strings.Join(append(results, "err"), ", "), expression)
		always.WriteString("if err != nil {\nreturn err\n}\n")
	case len(results) > 0:
		fmt.Fprintf(b, "%s := %s\n", strings.Join(results, ", "), expression)
	default:
		fmt.Fprintln(b, expression)
	}
	fmt.Fprintf(b, "%s%sreturn c.err\n", &always, &onSuccess)
}

func tableOf(kind string) string {
	switch kind {
	case "dtype":
		return "type"
	case "owner":
		return "session"
	case "hints":
		return "info"
	}
	return kind
}
