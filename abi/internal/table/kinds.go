package table

import (
	"slices"
	"strings"
)

// kinds gives the C parameters that each kind stands for. In package cmpi, an input
// of the kind k is read by the method k of a call, and an output is written by putK.
//
// A count is an int, and 64 bits wide in a large-count form. A span always is, but
// only there is it a large count to MPI_Type_get_contents.
var kinds = map[string]string{
	"int": "int", "bool": "int", "index": "int", "aint": "long", "count": "count", "unit": "count", "span": "span",
	"rank": "int", "root": "int", "tag": "int", "color": "int",
	"order": "int", "assert": "int", "lockKind": "int", "splitKind": "int",
	"string": "char*", "key": "char*", "status": "MPI_Status*", "address": "void",

	"handle": "int", "comm": "int", "intercomm": "int", "topology": "int", "peer": "int", "duplicate": "int",
	"group": "int", "dtype": "int", "op": "int", "win": "int", "info": "int", "hints": "int",
	"request": "int", "persistent": "int", "queueable": "int", "message": "int", "keyval": "int", "handler": "int",

	"ints": "int*", "bools": "int*", "ranks": "int*", "weights": "int*", "counts": "count*", "aints": "long*",
	"spans": "span*", "dtypes": "int*", "distribs": "int*", "dargs": "int*", "ranges": "void*", "batch": "int*",
	"coords": "int*", "remain": "int*",
	"graph": "int int* int*", "edges": "int int* int* int* int*", "adjacency": "int int* int* int int* int*",

	"packing": "void* count count*", "packingFar": "void* long long*",
	"data": "void* count int", "target": "int long count int",
	"partitions": "void* int long int",
	"outgoing":   "void* count int", "outgoingv": "void* count* count* int",
	"incoming": "void* count int", "incomingv": "void* count* count* int",
	"outgoingw": "void* count* count* int*", "outgoingFar": "void* count* long* int*",
	"incomingw": "void* count* count* int*", "incomingFar": "void* count* long* int*",
	"reduction": "void* void* count int int", "scattered": "void* void* count int int",
	"scatteredv": "void* void* count* int int",

	"file": "void*", "items": "void* count int", "whence": "int",

	"owner":   "int", // a session
	"job":     "",    // the library, which must have started
	"program": "char* char** int int", "programs": "int char** char*** int* int*", "port": "char* int", "portName": "char*",

	"stream": "int", "threadcomm": "int", "requestClass": "int", "lane": "int int",

	"process": "", // the process's buffer for Bsend, which no argument names

	// The tool interface. A token is one of its handles, which are pointers. No argument names the tool.
	"tool": "", "token": "void*", "tokenp": "void*", "pvarSession": "void*", "registration": "void*", "event": "void*",
	"text": "char* int*", "safety": "unsigned",

	"ptr": "void*", "chars": "char*", "intp": "int*", "aintp": "long*", "statuses": "MPI_Status*",
}

func isKind(name string) bool {
	_, known := kinds[name]
	return known
}

// raw reports whether the expression gets p as the address that it is.
func (p parameter) raw() bool {
	return slices.Contains([]string{"ptr", "chars", "intp", "aintp", "tokenp", "statuses"}, p.kind)
}

// turn orders the reading of inputs. The communicator or window comes first, because
// it handles the errors of the rest; it and the root say how long the arrays are.
func (p parameter) turn() int {
	switch p.kind {
	case "comm", "intercomm", "topology", "win", "message", "file", "owner", "job", "tool":
		return 0
	case "root":
		return 1
	}
	return 2
}

func (p parameter) grows() bool {
	return strings.Contains(kinds[p.kind], "count") || strings.Contains(kinds[p.kind], "span")
}

func (p parameter) cTypes(large bool) []string {
	count := "int"
	if large {
		count = "long"
	}
	types := strings.NewReplacer("count", count, "span", "long").Replace(kinds[p.kind])
	if p.mode != "" && !strings.HasSuffix(types, "*") {
		types += "*"
	}
	return strings.Fields(types)
}

func (f Function) cTypes(name string) (types []string) {
	for _, p := range f.parameters {
		types = append(types, p.cTypes(isLarge(name))...)
	}
	return types
}
