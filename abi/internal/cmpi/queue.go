package cmpi

import (
	"sync/atomic"
	"time"

	"github.com/ompi-go/ompi-go/framework/progress"
	"github.com/ompi-go/ompi-go/mpi"
)

// callQueue holds the short receives and sends that C has checked and Go has yet to start.
// The next call that enters Go starts them first, unless it is a send and they are all receives.
// If no call comes, a queueWatch has them started, so a peer never depends on that call.
//
// A short message can arrive before its receive, but a late send delays its peer. So sends are
// queued only while the program follows them with another call at once. C times some of them, and
// after one that was late, so many go straight into Go that the delay comes to a few nanoseconds each.
//
// Ordering rule: C writes an entry and sendsEnd, stores tail and then loads asleep, and enters Go if that
// is set. The watch stores asleep and then loads tail. Go stores head once it is through with an entry.
type callQueue struct {
	head, tail, asleep atomic.Uint32
	sendsEnd           atomic.Uint32 // the tail after the latest send
	direct             atomic.Int32  // how many sends must go straight into Go
	stamp              atomic.Int64  // when a send that is being timed was queued, or 0
	entries            [queueLength]queuedCall
}

const (
	queueLength = 32
	shortBytes  = 8 << 10

	// A send is late once it has waited for longer than the ways into Go that were saved.
	waitAllowed  = 150 * time.Nanosecond
	waitPerEntry = 25 * time.Nanosecond

	lossPerSend = 8 * time.Nanosecond
	leastDirect = 1 << 10
	mostDirect  = 1 << 20
)

type queuedCall struct {
	buffer  Word
	request handle // Go has put it there for C to hand out
	restart handle // if not 0, the persistent request to start; the rest is then unused

	sending, count int32
	dtype          handle
	peer, tag      int32
	comm           handle
}

func (q *callQueue) empty() bool    { return q.head.Load() == q.tail.Load() }
func (q *callQueue) hasSends() bool { return int32(q.sendsEnd.Load()-q.head.Load()) > 0 }

// noteWait stops the queueing of sends for a while, if one that shares the queue with so many entries was late.
func (q *callQueue) noteWait(waited time.Duration, entries uint32) {
	if waited > waitAllowed+time.Duration(entries)*waitPerEntry {
		q.direct.Store(int32(min(leastDirect+waited/lossPerSend, mostDirect)))
	}
}

func (l *Library) openQueue() {
	q, engine := &l.facts.queue, l.foreign.Engine()
	for i := range q.entries {
		q.entries[i].request = l.requests.take().handle
	}
	q.direct.Store(leastDirect)
	engine.Lock()
	defer engine.Unlock()
	engine.Watch(&queueWatch{queue: q, engine: engine, post: l.catchUp})
}

// behind reports whether C has left anything for catchUp.
func (l *Library) behind() bool { return !l.facts.queue.empty() || l.facts.spent.Load() != 0 }

// catchUp takes back the requests that C has finished, and starts the calls that it has
// queued. It calls no function of the program's, so any goroutine may run it.
func (l *Library) catchUp() {
	t, q := &l.requests, &l.facts.queue
	t.spareMu.Lock()
	if l.facts.spent.Load() != 0 {
		for h := handle(l.facts.spent.Swap(0)); h != 0; {
			r := t.find(h)
			h = r.nextSpent
			l.strip(r)
			r.nextSpare, t.spare = t.spare, r
		}
	}
	if head, tail := q.head.Load(), q.tail.Load(); head != tail {
		if q.stamp.Load() != 0 {
			q.noteWait(time.Duration(time.Now().UnixNano()-q.stamp.Swap(0)), tail-head)
		}
		engine := l.foreign.Engine()
		engine.Lock()
		for ; head != tail; head++ {
			l.post(&q.entries[head%queueLength])
		}
		engine.Unlock()
		q.head.Store(head)
	}
	t.spareMu.Unlock()
}

// post needs the locks of the spare requests and of the session. It may run beside the thread that
// has the handle, so it tells C of no outcome but that of a send, whose status says nothing.
func (l *Library) post(e *queuedCall) {
	if e.restart != 0 {
		r := l.requests.find(e.restart)
		r.start(r.again)
		return
	}
	r, comm := l.requests.find(e.request), l.comms.find(e.comm)
	e.request = l.requests.takeLocked().handle
	data := uncheckedBuffer(e.buffer, int(e.count), l.types.find(e.dtype).Type)
	if !r.start(&shortCall{e.sending != 0, comm.Comm, data, rankOf(Word(e.peer)), tagOf(Word(e.tag))}) {
		r.on = &comm.object
		r.on.hold()
	}
}

// shortCall is a send or a receive whose arguments are known to be right.
type shortCall struct {
	sending   bool
	comm      *mpi.Comm
	data      mpi.Buffer
	peer, tag int
}

// start reports whether the call is done already.
func (r *requestObject) start(c *shortCall) (done bool) {
	if !c.sending {
		r.Request, r.state = raw.IrecvLocked(c.comm, c.data, c.peer, c.tag), pending
	} else if r.Request, done = raw.IsendLocked(c.comm, c.data, c.peer, c.tag); done {
		r.source, r.tag, r.bytes, r.state = MPI_ANY_SOURCE, MPI_ANY_TAG, 0, succeeded
	} else {
		r.state = pending
	}
	return done
}

// queueWatch is a progress.Source that has a queue posted if no call comes to do so.
type queueWatch struct {
	queue  *callQueue
	engine *progress.Engine
	post   func() // takes the engine's lock

	head  uint32
	polls int // that have found that entry at the head
}

// patience is how many polls an entry may sit through. Its own thread is most likely on its way.
const patience = 1024

func (w *queueWatch) Poll() bool {
	if w.queue.asleep.Load() != 0 && !w.engine.Armed() {
		w.queue.asleep.Store(0)
	}
	if !w.queue.empty() {
		w.notice(1)
	}
	return false
}

func (w *queueWatch) Arm() {
	if w.queue.asleep.Store(1); !w.queue.empty() {
		w.notice(patience)
	}
}

func (w *queueWatch) notice(polls int) {
	if head := w.queue.head.Load(); head != w.head {
		w.head, w.polls = head, 0
	}
	if w.polls < patience && w.polls+polls >= patience {
		if w.queue.hasSends() {
			w.queue.direct.Store(mostDirect)
		}
		go func() {
			for !w.queue.empty() {
				w.post()
			}
		}()
	}
	w.polls += polls
}
