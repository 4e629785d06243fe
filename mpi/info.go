package mpi

import "maps"

// Info holds hints. A nil Info has none, and a key that a call does not know is
// ignored. Calls keep a copy, never the map itself.
type Info map[string]string

// Info returns a copy of c's hints.
func (c *Comm) Info() (Info, error) {
	info := Info{}
	if err := c.locally(func() { maps.Copy(info, c.info) }); err != nil {
		return nil, c.report("Info", err)
	}
	return info, nil
}

// SetInfo adds hints to c, or replaces them; others stay. Every rank must give
// the same value to a hint that chooses an algorithm, and do so before c's first
// collective.
func (c *Comm) SetInfo(info Info) error {
	return c.report("SetInfo", c.locally(func() {
		merged := Info{}
		maps.Copy(merged, c.info)
		maps.Copy(merged, info)
		c.info = merged
	}))
}
