package mpi

import (
	"cmp"
	"fmt"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/osc"
	"github.com/ompi-go/ompi-go/internal/base/onesided"
)

// A file's shared pointer is a word of a window on its first rank, so no hidden file is needed.
// Making a window takes all ranks, and one may use the pointer alone. So the first file of a
// communicator makes a table of them, and later ones take a free word.

const (
	pointersPerTable = 512
	newTable         = -1 // in place of a word
)

// pointerTable is guarded by the instance's lock.
type pointerTable struct {
	win   *Win
	err   error // why there is no window
	free  []int // only on rank 0
	users int   // the communicator, and its open files
}

// sharedPointer is a fileio.Pointer.
type sharedPointer struct {
	table *pointerTable
	at    Target
}

// reservePointer is for rank 0, and returns a word of c's table, or newTable.
func (c *Comm) reservePointer() (word int) {
	c.session.engine.Lock()
	defer c.session.engine.Unlock()
	t := c.pointers
	if t == nil || len(t.free) == 0 {
		return newTable
	}
	word, t.free = t.free[len(t.free)-1], t.free[:len(t.free)-1]
	return word
}

// sharedPointer is collective, with the word that rank 0 has reserved.
func (c *Comm) sharedPointer(word int) *sharedPointer {
	var made *pointerTable
	if word == newTable {
		made, word = c.newPointerTable(), 0
	}
	c.session.engine.Lock()
	defer c.session.engine.Unlock()
	if made != nil {
		c.pointers.release()
		c.pointers = made
	}
	c.pointers.users++
	return &sharedPointer{c.pointers, Target{Disp: word, Count: 1, Type: datatype.Int}}
}

func (c *Comm) newPointerTable() *pointerTable {
	t, part := &pointerTable{users: 1}, osc.Part{Unit: datatype.Int.Size()}
	if c.rank == 0 {
		part.Size = pointersPerTable * part.Unit
		for word := pointersPerTable - 1; word > 0; word-- {
			t.free = append(t.free, word)
		}
	}
	// As a foreign one, its memory needs no place in the heap.
	if t.win, t.err = newWin(c, onesided.Spec{Flavor: FlavorAllocate, Part: part, Foreign: true}, nil); t.err == nil {
		t.err = cmp.Or(t.win.SetName("shared file pointers"), t.win.Lock(LockShared, 0, ModeNoCheck))
	}
	return t
}

// release takes a nil t. Each file has been closed by all ranks, so none needs the window any more.
func (t *pointerTable) release() {
	if t == nil {
		return
	}
	if t.users--; t.users == 0 && t.win != nil {
		t.win.window.Close(errFreedWin)
		t.win.comm.retire()
	}
}

// release needs the lock.
func (p *sharedPointer) release() {
	if t := p.table; t.win == nil || t.win.comm.rank == 0 {
		t.free = append(t.free, p.at.Disp)
	}
	p.table.release()
}

func (p *sharedPointer) Add(n int) (int, error) { return p.update(n, Sum) }

func (p *sharedPointer) Set(position int) error {
	_, err := p.update(position, Replace)
	return err
}

func (p *sharedPointer) update(operand int, op *Op) (before int, _ error) {
	t := p.table
	if t.err != nil {
		return 0, fmt.Errorf("the file has no shared pointer, which needs a window: %w", t.err)
	}
	err := cmp.Or(t.win.FetchAndOp(Ptr(&operand), Ptr(&before), p.at, op), t.win.Flush(0))
	return before, err
}
