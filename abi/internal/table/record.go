package table

import (
	"fmt"
	"slices"
	"strings"
)

// recorded reports whether a profile shows f: it acts on a communicator, a window, a file or a request, and is more than a question.
func (f Function) recorded() bool {
	acts, starts := false, false
	for _, p := range f.parameters {
		isRequest := p.kind == "request" || strings.HasPrefix(p.meaning, "request")
		starts = starts || isRequest
		acts = acts || isRequest || slices.Contains([]string{"comm", "intercomm", "topology", "win", "file", "message", "batch"}, p.kind)
	}
	return acts && (f.fallible || starts)
}

// firstBuffer returns the count and the type that front/record.c takes for f's bytes.
func (f Function) firstBuffer() string {
	for _, p := range f.parameters {
		if strings.HasPrefix(p.kind, "incoming") || strings.HasPrefix(p.kind, "outgoing") || strings.HasPrefix(p.kind, "scattered") {
			return "-1, 0" // only Go knows how many blocks there are
		}
	}
	first := 0
	for _, p := range f.parameters {
		switch p.kind {
		case "data", "items":
			return fmt.Sprintf("a%d, a%d", first+1, first+2)
		case "reduction":
			return fmt.Sprintf("a%d, a%d", first+2, first+3)
		}
		first += len(p.cTypes(false))
	}
	return "0, 0"
}
