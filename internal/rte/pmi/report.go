package pmi

// A Report goes from a host's [Server] to the job's [Coordinator]. It speaks for all the host's ranks.
type Report struct {
	Changes map[int]Status // by rank, since the last Report

	Fence bool  // all the host's ranks are in the barrier
	Puts  Block // with Fence: what they have put since the last one

	Wanted []string // keys that the host lacks

	Name *RankLine // a request to the name service
}

// An Answer goes back to a Server. It has the field that the Report asked for.
type Answer struct {
	Fenced bool // all hosts are in the barrier

	Fetched bool
	Blocks  []Block // with Fetched: those that hold a wanted key

	Name *RankLine
}

// A Block is keys and values that one host's ranks have put. It never changes once it is sent.
type Block map[string]string

// A RankLine is a rank's request, or the reply to it.
type RankLine struct {
	Rank int
	Line string
}

// Status is how far a rank has come.
type Status struct {
	Joined, Finalized bool
	Waiting           bool // in the barrier
	Left              bool // its process has ended
}

// Unfinished reports whether the rank has joined the job and not finalized.
func (s Status) Unfinished() bool { return s.Joined && !s.Finalized }
