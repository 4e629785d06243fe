package core

import "io"

// Preview returns the Config that an instance with these options would have, as Configure does.
func Preview(opts Options) (*Config, error) {
	j := &Instance{process: &Process{world: opts.World}}
	return inspect(j.sources(opts), opts.Components, io.Discard)
}
