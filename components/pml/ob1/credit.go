package ob1

import (
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/pml"
)

// Payload that is sent unasked costs the sender credit, which the receiver gives back as it
// matches the messages. So the payload that a receiver holds is bounded.
//
// Each peer of the first job starts with an equal share, and the rest of the memory is a
// reserve. A sender that lacks the credit for a short message sends an RTS that says so.
// The receiver then widens that peer's window from the reserve, and fetches the message
// into the reserve too if it has no receive yet. Only when that is used up does a short
// send wait for its receive.
const (
	// eagerOverhead is the credit that an eager message costs beyond its payload,
	// so that a flood of empty ones is bounded too.
	eagerOverhead = 192

	// busyWindow takes 64 messages of 16 KiB, while an eighth of it is yet to be given back.
	busyWindow = 1200 << 10

	// firstWindow is for a process of another job, whose window doubles from there.
	firstWindow = 16 << 10
)

// budget is how a receiver has divided pml_ob1_unexpected_memory.
type budget struct {
	share     int // each peer's first window
	reserve   int // what is left
	grantable int // of that, what may go to windows, which are not narrowed while their peers live
}

func newBudget(memory, peers int) budget {
	share := memory / peers
	if share >= 2*busyWindow {
		share -= share / 16
	} else {
		share /= 8
	}
	reserve := memory - share*peers
	return budget{share: share, reserve: reserve, grantable: reserve - reserve/8}
}

// repay gives credit back, in lumps large enough to be rare.
func (m *module) repay(p *peer, credit int) {
	if p.owed += credit; p.owed > p.window>>3 {
		m.sendCredit(p)
	}
}

func (m *module) sendCredit(p *peer) {
	owed := p.owed
	p.owed = 0
	m.notify(p, btl.Header{Op: frameCredit, Arg: uint64(owed)})
}

// widen answers a peer that has lacked credit. It leaves room to fetch the message of the given size.
func (m *module) widen(p *peer, size int) {
	b := &m.budget
	wanted := busyWindow - p.window
	if p.rank >= m.host.Size { // it starts with nothing, so its first message says little of its need
		wanted = min(wanted, max(p.window, 2*(size+eagerOverhead), firstWindow))
	}
	if more := min(wanted, b.grantable, b.reserve-size-eagerOverhead); more > 0 {
		b.reserve, b.grantable = b.reserve-more, b.grantable-more
		p.window, p.owed = p.window+more, p.owed+more
		m.sendCredit(p)
	}
}

// fetch receives a short message on behalf of the receive that has yet to come.
type fetch struct {
	pml.Request
	module  *module
	message *message
	waiting *operation // that receive, if it has come meanwhile
}

// startFetch makes an unexpected RTS into an eager message, if the reserve has room.
func (m *module) startFetch(msg *message) {
	size := int(msg.header.Arg)
	if size > m.budget.reserve-eagerOverhead {
		return
	}
	m.budget.reserve -= size + eagerOverhead
	msg.reserved = size + eagerOverhead
	f := &fetch{module: m, message: msg}
	f.Owner, f.Data = f, datatype.Bytes(make([]byte, size))
	msg.fetch = f
	m.receive(m.operation(&f.Request), msg.from, &msg.header, msg.payload)
}

// Complete implements pml.Owner. After an error the message stays an RTS, whose sender is lost.
func (f *fetch) Complete(*pml.Request) {
	m, msg := f.module, f.message
	if msg.fetch, msg.payload = nil, nil; f.Err == nil {
		msg.header.Op = frameEager
		msg.payload, _ = f.Data.Contiguous()
	}
	if f.waiting != nil {
		m.receiveHeld(f.waiting, msg)
	} else if msg.queued && m.discards(msg.header.Context) {
		m.drop(msg)
	}
}
