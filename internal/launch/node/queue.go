package node

import "sync"

// A Queue passes items in order to a function that may block, without ever blocking the sender.
// It keeps a stopped rank or a slow link from stalling the launcher.
type Queue[T any] struct {
	deliver func(T)

	mu      sync.Mutex
	items   []T
	running bool // a goroutine is delivering
}

// NewQueue returns a queue that feeds deliver.
func NewQueue[T any](deliver func(T)) *Queue[T] { return &Queue[T]{deliver: deliver} }

// Push adds an item.
func (q *Queue[T]) Push(item T) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.items = append(q.items, item)
	if !q.running {
		q.running = true
		go q.run()
	}
}

func (q *Queue[T]) run() {
	for batch := q.take(); batch != nil; batch = q.take() {
		for _, item := range batch {
			q.deliver(item)
		}
	}
}

func (q *Queue[T]) take() []T {
	q.mu.Lock()
	defer q.mu.Unlock()
	batch := q.items
	q.items, q.running = nil, batch != nil
	return batch
}
