package table

import (
	"cmp"
	"embed"
	"fmt"
	"strings"
)

//go:embed front/*.c
var front embed.FS

// frontFiles are in the order in which each needs only those before it.
var frontFiles = []string{
	"thread.c", "signals.c", "memcheck.c", "mpich.c", "facts.c", "load.c", "enter.c",
	"local.c", "requests.c", "queue.c", "windows.c", "entries.c", "profilers.c",
}

// C returns the source of libmpi.so: the files of front, and an entry point for each
// function that passes its arguments on as an array of words.
func C(functions []Function) (string, error) {
	var b strings.Builder
	for _, name := range frontFiles {
		source, err := front.ReadFile("front/" + name)
		if err != nil {
			return "", err
		}
		fmt.Fprintf(&b, "#line 1 %q\n%s", name, source)
	}
	for _, f := range functions {
		if f.Support != InC {
			for _, name := range f.Names() {
				b.WriteString(f.entry(name, number(functions, name)))
			}
		}
	}
	return b.String(), nil
}

func (f Function) entry(name string, number int) string {
	var formals, actuals, words []string
	for i, t := range f.cTypes(name) {
		a := fmt.Sprint("a", i)
		formals, actuals, words = append(formals, t+" "+a), append(actuals, a), append(words, "(word)"+a)
	}
	body := fmt.Sprintf("enter(%q, %d, (word[]){%s})", name, number, cmp.Or(strings.Join(words, ", "), "0"))
	if f.early {
		body = fmt.Sprintf("early_%s(%s) ? 0 : %s", strings.TrimPrefix(f.Name, "MPI_"), strings.Join(f.earlyArguments(), ", "), body)
	}
	return fmt.Sprintf("__attribute__((noinline)) static int own_%[1]s(%[2]s) { return %[3]s; }\nROUTED_ENTRY(%[1]s, (%[2]s), (%[4]s))\n",
		name, cmp.Or(strings.Join(formals, ", "), "void"), body, strings.Join(actuals, ", "))
}

// earlyArguments are the same for both forms of f.
func (f Function) earlyArguments() (arguments []string) {
	for _, p := range f.parameters {
		for range p.cTypes(false) {
			a := fmt.Sprint("a", len(arguments))
			if p.mode == ">" && p.kind == "count" {
				a = fmt.Sprintf("(count_result){%s, sizeof *%[1]s}", a)
			}
			arguments = append(arguments, a)
		}
	}
	return arguments
}

// number returns twice the function's place in the table, and one more for a large-count form.
func number(functions []Function, name string) int {
	for i, f := range functions {
		if f.Name == name || f.HasLarge && f.Name+"_c" == name {
			if isLarge(name) {
				return 2*i + 1
			}
			return 2 * i
		}
	}
	return -1
}

// Probe returns a C statement that calls the named form of f with arguments of the
// types that we take. With the right warnings on, it compiles only against a header that agrees.
func (f Function) Probe(name string) string {
	var arguments []string
	for _, t := range f.cTypes(name) {
		arguments = append(arguments, "*("+t+"*)any")
	}
	return name + "(" + strings.Join(arguments, ", ") + ");"
}
