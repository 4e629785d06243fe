package table

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// To the core most C parameters are ints and addresses. The header, and an interface that
// translates, must know what each one means.

// meanings gives an atom for each C parameter of a kind, or of a kind with a meaning. An atom is a key of
// atoms, of handleTypes or of families. With * the call reads and writes it through a pointer, with > it only
// writes it, and [] makes it an array.
// An array has the length that the row gives, or that in its brackets, where $0 is the kind's first C parameter.
//
// Three meanings need no entry here: const, which is said of the kind's first pointer; an atom,
// for a kind that is one number; and the name of a C type or of a string's limit, which starts with MPI_.
var meanings = map[string]string{
	"int": "int", "bool": "int", "index": "int", "color": "int", "aint": "aint", "count": "count", "unit": "unit", "span": "span",
	"rank": "rank", "root": "rank", "tag": "tag", "keyval": "key",
	"order": "order", "assert": "assert", "lockKind": "lockKind", "splitKind": "splitKind", "whence": "whence",
	"string": "string", "key": "string", "status": "status", "address": "address", "process": "",

	"comm": "comm", "intercomm": "comm", "topology": "comm", "peer": "comm", "duplicate": "comm",
	"group": "group", "dtype": "dtype", "op": "op", "win": "win", "info": "info", "hints": "info", "file": "file",
	"request": "request", "persistent": "request", "queueable": "request", "message": "message", "handler": "handler",

	"ints": "int[]", "bools": "int[]", "coords": "int[]", "remain": "int[]", "ranks": "rank[]", "weights": "weights",
	"counts": "count[]", "aints": "aint[]", "spans": "span[]", "dtypes": "dtypes",
	"distribs": "distribution[]", "dargs": "darg[]", "ranges": "ranges", "batch": "request*[]",
	"graph": "int int[] int[]", "edges": "int int[] int[] rank[total($0,$2)] weights",
	"adjacency": "int rank[$0] weights int rank[$3] weights",

	"packing": "address count count*", "packingFar": "address span span*",
	"data": "buffer count dtype", "items": "address count dtype", "target": "rank aint count dtype",
	"partitions": "address int large dtype",
	"outgoing":   "sent count dtype", "outgoingv": "sent count[] unit[] dtype",
	"incoming": "buffer count dtype", "incomingv": "buffer count[] unit[] dtype",
	"outgoingw": "sent count[] unit[] dtypes", "outgoingFar": "sent count[] aint[] dtypes",
	"incomingw": "buffer count[] unit[] dtypes", "incomingFar": "buffer count[] aint[] dtypes",
	"reduction": "sent buffer count dtype op", "scattered": "sent buffer count dtype op",
	"scatteredv": "sent buffer count[] dtype op",

	"ptr": "address", "chars": "chars", "intp": "int*", "aintp": "aint*", "statuses": "outcome",

	"ptr/argc": "int*", "ptr/argv": "argv", "ptr/argvp": "argvp", "ptr/string": "string",
	"ptr/buffer": "attached", "address/buffer": "attached", "ptr/filep": "file*",
	"intp/request": "request*", "intp/requests": "request*[$n]", "batch/const": "request[]", "statuses/n": "outcome[$n]",
	"intp/committed": "dtype*", "intp/dtypes": "dtype>[$nt]",

	"owner": "session", "job": "", "port": "string info", "portName": "chars",
	"program": "string argv int info", "programs": "int argv argvp int[] infos",

	"tool": "", "text": "chars int*", "safety": "safety",
	"pvarSession": "MPI_T_pvar_session", "registration": "MPI_T_event_registration", "event": "MPI_T_event_instance",
}

// An atom is the meaning of one C parameter.
type atom struct {
	cType, largeType string // in the header; the second if it differs in a large-count form
	as               string // the C functions in_AS and out_AS translate it; empty if it passes as it is
}

var atoms = map[string]atom{
	"int": {cType: "int"}, "aint": {cType: "MPI_Aint"}, "offset": {cType: "MPI_Offset"}, "large": {cType: "MPI_Count"},
	"count": {"int", "MPI_Count", ""}, "unit": {"int", "MPI_Aint", ""}, "span": {"MPI_Aint", "MPI_Count", ""},
	"code": {cType: "int", as: "code"}, "displacement": {cType: "MPI_Offset", as: "displacement"},
	"safety": {cType: "MPI_T_cb_safety", as: "safety"}, "ordering": {cType: "MPI_T_source_order", as: "ordering"},

	"address": {cType: "void *"}, "buffer": {cType: "void *", as: "buffer"}, "sent": {cType: "const void *", as: "buffer"},
	"attached": {cType: "void *", as: "attached"}, "weights": {cType: "const int *", as: "weights"},
	"string": {cType: "const char *"}, "chars": {cType: "char *"}, "argv": {cType: "char **"}, "argvp": {cType: "char ***"},
	"ranges": {cType: "int (*)[3]"},

	"status":  {cType: "MPI_Status *", as: "length"}, // one that the program has
	"outcome": {cType: "MPI_Status *", as: "status"}, // one that the call fills in

	"dtypes": {cType: "const MPI_Datatype *"}, // the core reads these itself, since only it knows how many count
	"infos":  {cType: "const MPI_Info *"},     // likewise

	"MPI_T_pvar_handle": {cType: "MPI_T_pvar_handle", as: "pvar"},
}

// An argument is one C parameter of a function.
type argument struct {
	atom
	name     string // of the variable
	coreType string
	handle   bool

	pointer         bool   // to the atom, or to an array of them
	length          string // of such an array, in C
	reads, writes   bool
	limit, callback string // the constant that a string's room is; the type of a function of the program's
}

var atomSyntax = regexp.MustCompile(`^(\w+)([*>])?(\[(.*)\])?$`)

// arguments returns the C parameters of the named form of f.
func (f Function) arguments(name string) (all []argument, _ error) {
	variables := map[string]string{}
	for _, p := range f.parameters {
		words, coreTypes := strings.Fields(p.atoms()), p.cTypes(isLarge(name))
		if len(words) != len(coreTypes) {
			return nil, fmt.Errorf("%s: meanings.go has no meaning for the parameter %s, of the kind %s", name, p.name, p.spelled())
		}
		for i := range words {
			variables[fmt.Sprint("$", i)] = fmt.Sprint("a", len(all)+i)
		}
		variables["$"+p.name] = variables["$0"]
		for i, word := range words {
			a, err := p.argument(word, i == 0, isLarge(name))
			if err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
			a.name, a.coreType = fmt.Sprint("a", len(all)), coreTypes[i]
			a.length = regexp.MustCompile(`\$\w+`).ReplaceAllStringFunc(a.length, func(v string) string { return cmp.Or(variables[v], v) })
			all = append(all, a)
		}
	}
	return all, nil
}

func (p parameter) spelled() string { return strings.TrimSuffix(p.kind+"/"+p.meaning, "/") }

func (p parameter) atoms() string {
	if listed, found := meanings[p.spelled()]; found {
		return listed
	}
	switch {
	case p.meaning == "const" || strings.HasPrefix(p.meaning, "MPI_MAX_"):
		return meanings[p.kind]
	case p.meaning != "" && slices.Contains([]string{"intp", "aintp", "tokenp"}, p.kind):
		return p.meaning + ">"
	}
	return p.meaning
}

func (p parameter) argument(word string, first, large bool) (argument, error) {
	m := atomSyntax.FindStringSubmatch(word)
	a := argument{pointer: m[2] != "" || m[3] != "" || p.mode != "", length: m[4], reads: p.mode != ">" && m[2] != ">", writes: m[2] != "" || p.mode != ""}
	if a.length == "" && m[3] != "" && p.length != "" {
		a.length = "$" + p.length
	}
	known, isAtom := atoms[m[1]]
	switch name := m[1]; {
	case isAtom:
		a.atom = known
	case name == "request" || name == "comm":
		a.atom, a.handle = atom{cType: handleTypes[name], as: name}, true
	case handleTypes[name] != "":
		a.atom, a.handle = atom{cType: handleTypes[name], as: "handle"}, true
	case families[name] != 0:
		a.atom = atom{cType: "int", as: name}
	case strings.Contains(name, "_function"):
		if large && name == "MPI_Datarep_conversion_function" {
			name += "_c"
		}
		a.cType, a.callback = name+" *", name
	case strings.HasPrefix(name, "MPI_T_"):
		a.cType = name
	default:
		return a, fmt.Errorf("meanings.go does not know %q, in the parameter %s", name, p.name)
	}
	if large {
		a.cType = cmp.Or(a.largeType, a.cType)
	}
	switch {
	case p.mode == ">" && m[1] == "status":
		a.atom, a.pointer = atoms["outcome"], false
	case p.mode == ">" && m[1] == "weights":
		a.cType, a.pointer, a.length = "int *", false, ""
	case m[1] == "outcome":
		a.pointer = false
	case m[1] == "status":
		a.writes = p.meaning != "const"
	case strings.HasPrefix(p.meaning, "MPI_MAX_"):
		a.limit = strings.TrimPrefix(p.meaning, "MPI_")
	}
	if a.pointer && a.length == "" && m[3] != "" && a.as != "" {
		return a, fmt.Errorf("the array %s needs a length", p.name)
	}
	a.cType = a.declared(first && p.meaning == "const")
	return a, nil
}

// declared returns the type that the header gives the parameter.
func (a argument) declared(constant bool) string {
	cType := a.cType
	if a.pointer && cType != "void *" { // MPI returns addresses through a void *
		cType = strings.Replace(cType+" *", "* *", "**", 1)
	}
	if constant || a.pointer && !a.writes {
		cType = "const " + cType
	}
	return cType
}

// adapted reports whether adapters.c has a function that stands in for the core's.
func adapted(name string, arguments []argument) bool {
	return slices.Contains([]string{
		"MPI_Get_version", "MPI_Abi_get_version", "MPI_Error_string", "MPI_Type_get_contents", "MPI_Type_get_contents_c",
		"MPI_Comm_get_attr", "MPI_Attr_get", "MPI_Win_get_attr",
	}, name) || slices.ContainsFunc(arguments, func(a argument) bool { return a.callback != "" && !strings.HasPrefix(a.callback, "MPI_T_") })
}
