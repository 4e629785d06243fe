package socket

// Set tells which of many sockets are ready, for as long as they are. Its
// methods must not be called at once from several goroutines.
type Set interface {
	// Add watches s for input. Its events carry the given id.
	Add(s Socket, id int) error

	// WatchRoom says whether room to write is an event too.
	WatchRoom(s Socket, id int, on bool) error

	// Remove must come before the socket is closed.
	Remove(s Socket)

	// Ready returns events without waiting. The slice is good until the next call.
	Ready() []Event

	// Arm has the set's ring function called once, from another goroutine, as
	// soon as there is an event. It may be called needlessly.
	Arm()

	// Disarm takes Arm back, if it is not too late.
	Disarm()

	// Close ends the set's goroutine, and leaves the sockets open.
	Close()
}

// Event says that a socket is ready. An error or a hang-up counts as input.
type Event struct {
	ID          int
	Input, Room bool
}
