// Package control is the channel that mpirun-go keeps to each rank beside PMI, which cannot push.
// A job works without it, as it must under other launchers.
//
// A frame is a 32-bit big-endian length and that many bytes: a kind's name, a space, and JSON.
// A rank's host keeps a Hello, and relays other frames without looking inside.
//
// To add a kind of message, declare its struct, give it a kind method and add it to Decode.
package control

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/ompi-go/ompi-go/internal/diagnose"
)

// MaxMessage bounds an encoded message.
const MaxMessage = 4 << 20

// A Message is one of this package's message structs, by value.
type Message interface{ kind() string }

// Hello tells a rank's host which process has joined. It goes no further, and Decode does not know it.
type Hello struct{ PID int }

func (Hello) kind() string { return "hello" }

// AsHello returns the Hello in a frame, if it has one.
func AsHello(frame []byte) (m Hello, ok bool) {
	body, ok := bytes.CutPrefix(frame[min(headerSize, len(frame)):], []byte(m.kind()+" "))
	ok = ok && json.Unmarshal(body, &m) == nil
	return m, ok
}

// RankDied tells a rank that another has failed.
type RankDied struct {
	Rank   int
	Reason string // continues "rank R ...", as in "was killed by SIGKILL"
}

// Aborting tells the launcher that a rank ends the job. The launcher prints the reason.
type Aborting struct {
	Code   int
	Reason string
	// PeerFailed marks an abort that only follows from another rank's failure. The launcher then
	// reports that failure and exits with its code, even if it hears of the abort first.
	PeerFailed bool
}

// Cause tells the launcher why a collective has failed on a rank.
type Cause struct {
	Site string // the same for all ranks that made the call in one place
	Text string
}

// CauseWanted tells the launcher that a rank has got an error that only points to another rank's.
type CauseWanted struct{}

func (Cause) kind() string       { return "cause" }
func (CauseWanted) kind() string { return "cause-wanted" }

// Scrape asks a rank for its Metrics.
type Scrape struct {
	Serial uint64
}

// Metrics gives the launcher a rank's metrics.
type Metrics struct {
	Serial  uint64 // of the Scrape that it answers, or 0
	Last    bool   // the rank is leaving the job
	Samples json.RawMessage
}

func (Scrape) kind() string  { return "scrape" }
func (Metrics) kind() string { return "metrics" }

// Inspect asks a rank what it is doing.
type Inspect struct {
	Round   int
	Outside bool // if it does not wait, it is to say where it is
	Stacks  bool // it is also to print the stacks of its goroutines
}

// Inspected answers the Inspect of the same Round.
type Inspected struct {
	Round int
	State diagnose.State
}

// Stalled tells the launcher that a rank has waited For so long with nothing moving.
type Stalled struct{ For time.Duration }

func (Inspect) kind() string   { return "inspect" }
func (Inspected) kind() string { return "inspected" }
func (Stalled) kind() string   { return "stalled" }
func (RankDied) kind() string  { return "died" }
func (Aborting) kind() string  { return "aborting" }

var (
	// ErrUnknownKind marks a message from a newer version, which a receiver passes over.
	ErrUnknownKind = errors.New("unknown kind of control message")
	// ErrTooLong marks a message that is over MaxMessage.
	ErrTooLong = fmt.Errorf("a control message is longer than %d bytes", MaxMessage)
)

const headerSize = 4

// Encode returns m as a frame.
func Encode(m Message) ([]byte, error) {
	body, err := json.Marshal(m)
	if err != nil {
		return nil, fmt.Errorf("encoding control message %q: %w", m.kind(), err)
	}
	length := len(m.kind()) + 1 + len(body)
	if length > MaxMessage {
		return nil, ErrTooLong
	}
	return fmt.Appendf(binary.BigEndian.AppendUint32(nil, uint32(length)), "%s %s", m.kind(), body), nil
}

// Decode returns the message in a frame.
func Decode(frame []byte) (Message, error) {
	kind, body, _ := bytes.Cut(frame[min(headerSize, len(frame)):], []byte(" "))
	switch string(kind) {
	case RankDied{}.kind():
		return decode[RankDied](body)
	case Scrape{}.kind():
		return decode[Scrape](body)
	case Metrics{}.kind():
		return decode[Metrics](body)
	case Aborting{}.kind():
		return decode[Aborting](body)
	case Inspect{}.kind():
		return decode[Inspect](body)
	case Inspected{}.kind():
		return decode[Inspected](body)
	case Cause{}.kind():
		return decode[Cause](body)
	case CauseWanted{}.kind():
		return decode[CauseWanted](body)
	case Spawn{}.kind():
		return decode[Spawn](body)
	case SpawnFailed{}.kind():
		return decode[SpawnFailed](body)
	case Unspawn{}.kind():
		return decode[Unspawn](body)
	case Stalled{}.kind():
		return decode[Stalled](body)
	}
	return nil, fmt.Errorf("%w %.30q", ErrUnknownKind, kind)
}

func decode[M Message](body []byte) (Message, error) {
	var m M
	if err := json.Unmarshal(body, &m); err != nil {
		return nil, fmt.Errorf("bad control message %q: %w", m.kind(), err)
	}
	return m, nil
}

// ReadFrame reads one frame, header included.
func ReadFrame(r io.Reader) ([]byte, error) {
	var header [headerSize]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return nil, err
	}
	length := binary.BigEndian.Uint32(header[:])
	if length > MaxMessage {
		return nil, ErrTooLong
	}
	frame := make([]byte, headerSize+length)
	copy(frame, header[:])
	if _, err := io.ReadFull(r, frame[headerSize:]); err != nil {
		return nil, err
	}
	return frame, nil
}
