package diagnose

// Origin is the top of the stack that has started a call, for one that may fail after it has returned.
type Origin [6]uintptr

// Site returns where the application made the call.
func (o *Origin) Site() Site {
	n := 0
	for n < len(o) && o[n] != 0 {
		n++
	}
	return SiteOf(o[:n])
}
