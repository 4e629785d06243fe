//go:build !linux

package crowd

// kernel moves nothing: only Linux says where a thread runs.
type kernel struct{}

func (kernel) currentCPU() (int, bool) { return 0, false }
func (kernel) moveTo(int) bool         { return false }
