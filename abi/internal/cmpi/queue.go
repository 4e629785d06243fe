package cmpi

import (
	"sync/atomic"

	"github.com/ompi-go/ompi-go/framework/progress"
)

// receiveQueue holds the short receives that C has checked and Go has yet to post. The next
// call that enters Go posts them first, unless it only starts a send. If no call comes, a
// queueWatch has them posted, so a sender never depends on that call.
//
// Sends are not queued: nothing could tell that the program is about to compute, and
// a late send delays its peer, while a short message can arrive before its receive.
//
// Ordering rule: C writes an entry, stores tail and then loads asleep, and enters Go if that is
// set. The watch stores asleep and then loads tail. Go stores head once it is through with an entry.
type receiveQueue struct {
	head, tail, asleep atomic.Uint32
	entries            [queueLength]queuedReceive
}

const (
	queueLength = 32
	shortBytes  = 8 << 10
)

type queuedReceive struct {
	buffer  Word
	request handle // Go has put it there for C to hand out
	restart handle // if not 0, the persistent request to start; the rest is then unused

	count       int32
	dtype       handle
	source, tag int32
	comm        handle
}

func (q *receiveQueue) empty() bool { return q.head.Load() == q.tail.Load() }

func (l *Library) openQueue() {
	q, engine := &l.facts.queue, l.foreign.Engine()
	for i := range q.entries {
		q.entries[i].request = l.requests.take().handle
	}
	engine.Lock()
	defer engine.Unlock()
	engine.Watch(&queueWatch{queue: q, engine: engine, post: l.catchUp})
}

// behind reports whether C has left anything for catchUp.
func (l *Library) behind() bool { return !l.facts.queue.empty() || l.facts.spent.Load() != 0 }

// catchUp takes back the requests that C has finished, and posts the receives that it has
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
		for ; head != tail; head++ {
			l.post(&q.entries[head%queueLength])
		}
		q.head.Store(head)
	}
	t.spareMu.Unlock()
}

// post needs the lock of the spare requests.
func (l *Library) post(e *queuedReceive) {
	if e.restart != 0 {
		r := l.requests.find(e.restart)
		r.Request = r.persistent.Start()
		return
	}
	r, comm, t := l.requests.find(e.request), l.comms.find(e.comm), l.types.find(e.dtype)
	r.Request = comm.Irecv(ordinary(e.buffer, int(e.count), t.Type), rankOf(Word(e.source)), tagOf(Word(e.tag)))
	r.on, r.state = &comm.object, pending
	r.on.hold()
	e.request = l.requests.takeLocked().handle
}

// queueWatch is a progress.Source that has a queue posted if no call comes to do so.
type queueWatch struct {
	queue  *receiveQueue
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
		go func() {
			for !w.queue.empty() {
				w.post()
			}
		}()
	}
	w.polls += polls
}
