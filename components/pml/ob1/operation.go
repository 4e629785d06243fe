package ob1

import (
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/pml"
)

type stage uint8

const (
	idle        stage = iota
	posted            // a receive or probe in the posted queue
	fetching          // a receive whose message is being fetched
	receiving         // a receive that waits for the rest of its data
	getting           // a receive whose data moves by remote memory
	sending           // a send that is done once its transfer is
	sendingRTS        // a rendezvous whose RTS waits for room
	awaitingCTS       // a rendezvous that waits to be matched
)

// operation is ob1's side of a request, kept in the request's State.
type operation struct {
	request *pml.Request
	peer    *peer // nil for a receive from any peer, until it is matched
	stage   stage
	id      uint32 // in the table of sends or of receives
	done    int    // bytes sent with the RTS, or received so far
	size    int    // of the message being received, before truncation
	entry   entry[*operation]

	module      *module
	transfer    btl.Transfer
	cancelCause error
	remote      *remote // nil until it is needed
}

func (m *module) operation(r *pml.Request) *operation {
	if o, ok := r.State.(*operation); ok && o.request == r {
		return o
	}
	return m.newOperation(r)
}

func (m *module) newOperation(r *pml.Request) *operation {
	o := &operation{request: r, module: m}
	o.entry.value, o.transfer.Owner = o, o
	r.State = o
	return o
}

// complete hands the request back. Its owner may start it again at once.
func (o *operation) complete(err error) {
	o.stage = idle
	o.request.Err = err
	o.request.Owner.Complete(o.request)
}

// table numbers operations, so that frames can name them.
type table struct {
	slots []*operation
	free  []uint32
}

func (t *table) add(o *operation) {
	if last := len(t.free) - 1; last >= 0 {
		o.id, t.free = t.free[last], t.free[:last]
		t.slots[o.id] = o
		return
	}
	o.id = uint32(len(t.slots))
	t.slots = append(t.slots, o)
}

// find returns the operation that a frame from p names, if it is at that stage.
func (t *table) find(id uint32, p *peer, at stage) *operation {
	if int(id) < len(t.slots) {
		if o := t.slots[id]; o != nil && o.peer == p && o.stage == at {
			return o
		}
	}
	return nil
}

func (t *table) remove(id uint32) {
	t.slots[id] = nil
	t.free = append(t.free, id)
}

func (t *table) len() int { return len(t.slots) - len(t.free) }

func (t *table) values(yield func(*operation) bool) {
	for _, o := range t.slots {
		if o != nil && !yield(o) {
			return
		}
	}
}
