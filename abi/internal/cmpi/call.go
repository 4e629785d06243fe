package cmpi

// call is one call from C. The methods that read its arguments note the first fault
// in err, and then return something that must not be used.
type call struct {
	*Library
	function int
	large    bool // counts have 64 bits
	err      error

	raised *Raised
	on     *object     // whose handler gets the error
	within *commObject // the first communicator among the arguments

	neighborly            bool // a collective's peers are the following neighbours
	sources, destinations int
	notRoot               bool // so the arguments that only a root gives may be anything

	operands operatorUse // held until the call returns, unless a request takes them over
	scratch  *scratch    // likewise

	made *contents // the arguments of a datatype constructor, as given
}

// leave gives up what a call holds, and returns its error code.
func (c *call) leave(err error) int {
	if c.scratch != nil {
		c.scratches.Put(c.scratch)
	}
	if c.operands.op != nil {
		c.endUse(c.operands)
	}
	if err != nil {
		return c.raise(err)
	}
	return MPI_SUCCESS
}

func (c *call) fail(err error) {
	if c.err == nil {
		c.err = err
	}
}

// errorOf drops the result that C does not get.
func errorOf[T any](_ T, err error) error { return err }
