package collective

import (
	"encoding/binary"

	"github.com/ompi-go/ompi-go/internal/hw"
)

// unbound is the domain of the processes that may run in several.
const unbound = -1

// exchangeBindings tells every process of the node which NUMA domain each is
// bound to. Where the answer cannot matter, all of them skip it alike.
func (rt *Runtime) exchangeBindings(binding hw.Binding) error {
	local := rt.topology.Local()
	if len(local) < 3 || rt.memory.Off() != nil || binding.NUMANodes() < 2 {
		return nil
	}
	group, err := rt.memory.Group("coll bindings", local)
	if err != nil {
		return err
	}
	defer group.Close()
	domain, inside := binding.Part(hw.NUMA)
	if !inside {
		domain = unbound
	}
	word := binary.LittleEndian.AppendUint32(nil, uint32(domain))
	if err := group.Put(word); err != nil {
		return err
	}
	if err := group.Barrier(); err != nil {
		return err
	}
	rt.domains = make([]int, len(local))
	for member := range local {
		if err := group.Get(member, word); err != nil {
			return err
		}
		rt.domains[member] = int(int32(binary.LittleEndian.Uint32(word)))
	}
	return nil
}
