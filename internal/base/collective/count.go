package collective

import "github.com/ompi-go/ompi-go/framework/coll"

// Method is one way to serve an operation.
type Method struct {
	Op                   coll.Op
	Component, Algorithm string
}

// counter returns the count that the plans of a method share. It outlives them.
func (rt *Runtime) counter(m Method) *uint64 {
	if rt.calls == nil {
		rt.calls = map[Method]*uint64{}
	}
	if rt.calls[m] == nil {
		rt.calls[m] = new(uint64)
	}
	return rt.calls[m]
}

// Calls yields how many calls each method has served, not counting sub-calls.
func (rt *Runtime) Calls(yield func(Method, uint64) bool) {
	for method, count := range rt.calls {
		if *count > 0 && !yield(method, *count) {
			return
		}
	}
}
