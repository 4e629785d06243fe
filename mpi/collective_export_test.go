package mpi

// SkipCollectives has c count n collective calls as made.
func SkipCollectives(c *Comm, n uint32) {
	c.session.engine.Lock()
	defer c.session.engine.Unlock()
	c.collectives().SkipCalls(n)
}
