package portals4

import (
	"errors"
	"fmt"
	"time"

	"github.com/ompi-go/ompi-go/components/btl/portals4/internal/ptl"
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/btl"
)

// A peer's window bounds what it may have to keep while it waits for an earlier frame.
const (
	windowFrames = 128
	windowSize   = 512 << 10 // bytes of puts
	windowLoans  = 4
)

var errUnfetched = errors.New("it closed without fetching a message")

// frame is a frame on its way out. It ends when its put has been acknowledged
// and its payload, if that is lent, has been fetched.
type frame struct {
	to     *peer
	token  uint64 // names it in events, and is the match bits of its offer
	number uint64
	size   int // of the put

	source  buffer // until the put has ended
	refused bool   // the put must be issued again
	putAt   time.Time

	loan  btl.Loan // until it is returned
	entry ptl.ME   // while the payload is on offer
	lent  int
	long  bool
}

func (f *frame) ended() bool { return f.source.memory == nil && f.entry == 0 }

func (p *peer) Limits() btl.Limits { return p.limits }

func (p *peer) Send(h *btl.Header, payload datatype.Data) bool {
	f := p.newFrame(h, payload.Len())
	if f == nil {
		return false
	}
	payload.Pack(f.source.memory[btl.HeaderSize:])
	p.launch(f)
	return true
}

func (p *peer) Lend(h *btl.Header, payload []byte, loan btl.Loan) bool {
	if p.lent >= windowLoans || p.offers >= p.offerLimit {
		p.block()
		return false
	}
	f := p.newFrame(h, offerSize)
	if f == nil {
		return false
	}
	entry, err := p.ni.MEAppend(getPortal, ptl.Entry{
		Memory: payload, Options: ptl.AllowGet | ptl.UseOnce | ptl.SilentUnlink,
		Source: p.name, MatchBits: f.token, Token: f.token,
	})
	if err != nil {
		p.buffers.put(f.source)
		p.callFailed(fmt.Errorf("PtlMEAppend: %w", err))
		p.block()
		return false
	}
	f.long, f.entry, f.loan, f.lent = true, entry, loan, len(payload)
	p.lent++
	p.offers++
	offer{f.token, uint64(len(payload))}.encode(f.source.memory[btl.HeaderSize:])
	p.launch(f)
	return true
}

func (p *peer) hasRoom() bool {
	return p.err == nil && p.resumeAt.IsZero() &&
		len(p.window) < windowFrames && p.windowBytes < windowSize && len(p.frames) < p.maxPending
}

// block notes that the host waits for Ready.
func (p *peer) block() {
	if !p.isBlocked && p.err == nil {
		p.isBlocked = true
		p.blocked = append(p.blocked, p)
	}
}

// newFrame returns a frame with space for n bytes after its header, or nil if there is no room.
func (p *peer) newFrame(h *btl.Header, n int) *frame {
	if p.hasRoom() {
		source, err := p.buffers.get(btl.HeaderSize + n)
		if err == nil {
			h.Encode(source.memory)
			p.tokens++
			return &frame{to: p, token: p.tokens, source: source, size: len(source.memory)}
		}
		p.callFailed(err)
	}
	p.block()
	return nil
}

func (p *peer) launch(f *frame) {
	f.number = p.next
	p.next++
	p.frames[f.token], p.window = f, append(p.window, f)
	p.windowBytes += f.size
	p.put(f)
}

func (p *peer) put(f *frame) {
	op := ptl.Operation{
		MD: f.source.md, Offset: f.source.offset, Length: f.size, Target: p.name, PT: putPortal,
		MatchBits: uint64(p.host.Rank), HeaderData: f.number, Token: f.token,
	}
	if f.long {
		op.MatchBits |= longBit
	}
	f.putAt = time.Now()
	err := p.ni.Put(op)
	if f.refused = err != nil; f.refused {
		p.callFailed(fmt.Errorf("PtlPut: %w", err))
	}
}

// acknowledged handles an Ack, or a Send that has failed.
func (p *peer) acknowledged(f *frame, e *ptl.Event) {
	switch {
	case f.source.memory == nil: // both events have reported one failure
		return
	case e.Status == ptl.PTDisabled && p.err == nil:
		f.refused = true
		p.backOff()
		return
	case e.Status != ptl.OK:
		p.fail(fmt.Errorf("a put failed with %w", e.Err()))
	case e.Moved != f.size:
		p.fail(fmt.Errorf("it took only %d bytes of a put of %d", e.Moved, f.size))
	}
	p.pause = 0
	p.putEnded(f)
}

func (p *peer) putEnded(f *frame) {
	p.buffers.put(f.source)
	f.source, f.refused = buffer{}, false
	p.retire(f)
}

// fetched handles the Get event of a long frame.
func (p *peer) fetched(f *frame, e *ptl.Event) {
	err := e.Err()
	if err == nil && e.Moved != f.lent {
		err = errUnfetched
	}
	err = errors.Join(err, p.ni.MEForget(f.entry))
	if p.offerEnded(f); err == nil {
		p.giveBack(f, nil)
		return
	}
	p.fail(err)
	p.unfetched = append(p.unfetched, f)
}

func (p *peer) offerEnded(f *frame) {
	f.entry = 0
	p.lent--
	p.offers--
	p.retire(f)
}

// withdrawOffers reports whether none is left. One that is being fetched stays until its event.
func (p *peer) withdrawOffers() bool {
	for _, f := range p.window {
		if f.entry != 0 && p.ni.MEUnlink(f.entry) == nil {
			p.offerEnded(f)
		}
	}
	return p.lent == 0
}

func (p *peer) giveBack(f *frame, err error) {
	if loan := f.loan; loan != nil && !p.closing {
		f.loan = nil
		loan.Return(err)
	}
}

// retire forgets f if it has ended, and moves the window on.
func (p *peer) retire(f *frame) {
	p.freed = true
	if f.ended() {
		delete(p.frames, f.token)
	}
	for len(p.window) > 0 && p.window[0].ended() && !p.dropped {
		p.windowBytes -= p.window[0].size
		p.window[0], p.window = nil, p.window[1:]
	}
}
