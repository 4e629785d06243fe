package table

import (
	"cmp"
	_ "embed" // for front.c
	"fmt"
	"strings"
)

//go:embed front/front.c
var front string

// C returns the source of libmpi.so: front.c, and an entry point for each function
// that passes its arguments on as an array of words.
func C(functions []Function) string {
	var b strings.Builder
	b.WriteString(front)
	for _, f := range functions {
		if f.Support == InC {
			continue
		}
		for _, name := range f.Names() {
			var formals, words []string
			for i, t := range f.cTypes(name) {
				formals, words = append(formals, fmt.Sprint(t, " a", i)), append(words, fmt.Sprint("(word)a", i))
			}
			fmt.Fprintf(&b, "ENTRY(int, %s, (%s)) { return enter(%d, (word[]){%s}); }\n",
				name, cmp.Or(strings.Join(formals, ", "), "void"), number(functions, name), cmp.Or(strings.Join(words, ", "), "0"))
		}
	}
	return b.String()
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
