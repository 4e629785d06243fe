package cmpi

import "github.com/ompi-go/ompi-go/mpi"

type groupObject struct {
	handle handle
	mpi.Group
	owner *sessionObject // nil in the world model
}

// group has a call on no other object belong to the group's session.
func (c *call) group(w Word) *groupObject {
	group := lookup(c, &c.groups, w)
	if group != nil && group.owner != nil && c.on == nil && !group.owner.freed.Load() {
		c.on = &group.owner.object
	}
	return group
}

func (c *call) putGroup(w Word, made mpi.Group) {
	group := &groupObject{MPI_GROUP_EMPTY, made, c.on.ownerOf()}
	if made.Size() > 0 {
		group.handle = c.groups.add(group)
	}
	c.putHandle(w, group.handle)
}

func (l *Library) freeGroup(group *groupObject) error {
	if group.handle == MPI_GROUP_EMPTY { // which constructors return
		return nil
	}
	return l.groups.release(group.handle)
}

func (c *call) ranges(w Word, n int) [][3]int {
	flat := c.ints(w, 3*n)
	ranges := make([][3]int, len(flat)/3)
	for i := range ranges {
		ranges[i] = [3]int(flat[3*i:])
	}
	return ranges
}
