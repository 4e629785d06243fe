package mpi

// ForeignOf returns what InitForeign would have for c's session.
func ForeignOf(c *Comm) Foreign { return Foreign{c.session} }
