// Package sealed keeps other modules from implementing a public interface, so
// that methods can be added to it.
package sealed

// Interface is embedded in an interface that only the library implements.
type Interface interface{ sealed() }

// Mark is embedded in a type that implements such an interface.
type Mark struct{}

func (Mark) sealed() {}
