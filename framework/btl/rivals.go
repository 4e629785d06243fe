package btl

// Rivals returns the names of the other BTLs that the btl list allows, whether or
// not they can run here. It leaves out those that no list excludes.
func (h *Host) Rivals() (names []string) {
	for _, e := range h.router.stack.Entries() {
		if e.Name != h.name && !e.Excluded && !e.Always {
			names = append(names, e.Name)
		}
	}
	return names
}
