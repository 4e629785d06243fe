package cmpi

// callback is an operator or an error handler of the program's, and how to call it.
type callback struct {
	fn    Word
	extra Word // the state, or the proxy
	style style
}

type style int32

const (
	_          style = iota // the standard's
	withState               // from MPICH's functions whose names end in _x
	throughCXX              // a proxy in MPICH's C++ library calls it
)

func (c *callback) through(proxy Word) { c.extra, c.style = proxy, throughCXX }
