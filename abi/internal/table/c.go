package table

import (
	"cmp"
	"embed"
	"fmt"
	"slices"
	"strings"

	"github.com/ompi-go/ompi-go/internal/cabi"
)

//go:embed front/*.c interfaces
var sources embed.FS

// frontFiles are in the order in which each needs only those before it.
var frontFiles = []string{
	"thread.c", "signals.c", "memcheck.c", "mpich.c", "facts.c", "callers.c", "position.c", "load.c", "enter.c",
	"local.c", "requests.c", "queue.c", "windows.c", "record.c", "entries.c", "profilers.c",
}

// C returns the source of an interface's library. It is the files of front, and for each function own_NAME, which
// passes its arguments on as an array of words. Those are the entry points of MPICH's interface, which is the core's.
// The entry points of another translate to them, for which they need the core's [Constants].
func C(functions []Function, abi cabi.Interface, core map[string]string) (string, error) {
	var s cSource
	for _, name := range frontFiles {
		s.include("front/" + name)
	}
	native := abi.Name == cabi.MPICH.Name
	s.each(functions, func(f Function, name string) (string, error) {
		// Every library exports the two functions that the files of front call.
		return f.entry(name, number(functions, name), native || name == "MPII_Catch_up" || name == "MPII_Exit"), nil
	})
	if !native {
		d, err := describe(abi.Name, core)
		if err != nil {
			return "", err
		}
		tables, err := d.tables()
		s.err = cmp.Or(s.err, err)
		s.include("interfaces/constants.c")
		fmt.Fprintf(&s, "#line 1 \"generated tables\"\n%s", tables)
		s.include("interfaces/translate.c")
		s.include("interfaces/adapters.c")
		s.each(slices.DeleteFunc(slices.Clone(functions), func(f Function) bool { return !d.has(f) }), Function.translated)
		s.WriteString(d.aliases())
	}
	s.include("interfaces/" + abi.Name + ".c")
	return s.String(), s.err
}

// A cSource keeps its first error.
type cSource struct {
	strings.Builder
	err error
}

func (s *cSource) include(path string) {
	text, err := sources.ReadFile(path)
	s.err = cmp.Or(s.err, err)
	fmt.Fprintf(s, "#line 1 %q\n%s", path, text)
}

// each adds a text for each form of the functions that are not written in C.
func (s *cSource) each(functions []Function, text func(f Function, name string) (string, error)) {
	s.WriteString("#line 1 \"generated functions\"\n")
	for _, f := range functions {
		if f.Support == InC {
			continue
		}
		for _, name := range f.Names() {
			code, err := text(f, name)
			s.err = cmp.Or(s.err, err)
			s.WriteString(code)
		}
	}
}

func (f Function) entry(name string, number int, exported bool) string {
	var formals, actuals, words []string
	for i, t := range f.cTypes(name) {
		a := fmt.Sprint("a", i)
		formals, actuals, words = append(formals, t+" "+a), append(actuals, a), append(words, "(word)"+a)
	}
	body := fmt.Sprintf("enter(%q, %d, (word[]){%s})", name, number, cmp.Or(strings.Join(words, ", "), "0"))
	if f.early {
		body = fmt.Sprintf("early_%s(%s) ? 0 : %s", strings.TrimPrefix(f.Name, "MPI_"), strings.Join(f.earlyArguments(), ", "), body)
	}
	if f.recorded() {
		body = fmt.Sprintf("RECORDED(%d, %s, (%s))", number, f.firstBuffer(), body)
	}
	own := fmt.Sprintf("int own_%s(%s) { return %s; }\n", name, cmp.Or(strings.Join(formals, ", "), "void"), body)
	if !exported {
		return "static ALWAYS_INLINE " + own
	}
	return fmt.Sprintf("__attribute__((noinline)) static %[1]sROUTED_ENTRY(%[2]s, own_%[2]s, (%[3]s), (%[4]s))\n",
		own, name, cmp.Or(strings.Join(formals, ", "), "void"), strings.Join(actuals, ", "))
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
