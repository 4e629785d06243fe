// Package node starts and tends the ranks of one host, and serves their PMI. It takes commands and
// gives events, and decides nothing about the job: the launcher drives a [Node] directly for its
// own host, and through [ServeAgent] for each of the others.
package node

import (
	"bufio"
	"encoding/gob"
	"time"

	"github.com/ompi-go/ompi-go/internal/hw"
	"github.com/ompi-go/ompi-go/internal/rte/pmi"
)

// Greeting is the line with which an agent starts; what a login shell printed before it is
// skipped. Gob streams of Command and Event follow. The number changes with their meaning.
const (
	GreetingPrefix = "ompi-go agent "
	Greeting       = GreetingPrefix + "6\n"
)

// A Spec is a host's part of a job.
type Spec struct {
	Job      pmi.Job
	Programs []Program
	Ranks    []Rank
	Env      []string // from the launcher's environment; a program's own entries beat them
	Prefix   string   // a folder whose bin and lib come first in the ranks' paths
	OneHost  bool     // the launcher has been given no other
	Scratch  string   // a folder to remove if the launcher is killed

	Library       *Library      // what the ranks preload, or nil
	OutputTimeout time.Duration // how long the ranks' children may hold output after the last rank
	ReportDelay   time.Duration // how long news that asks for nothing may wait for more
}

// A Program is what some ranks run.
type Program struct {
	Path    string   // a name to look up, or a path
	Image   []byte   // when set, the executable itself, and Path only names it
	Args    []string // with the program's name first
	Env     []string // added to the host's environment
	AppNum  int
	Dir     string
	DirHint bool // when the host lacks Dir, stay in the login folder
}

// A Rank is one process to start.
type Rank struct {
	Rank    int
	Program int   // an index of Spec.Programs
	CPUs    []int // that it is bound to; nil leaves it free
	Stdin   bool  // it reads the launcher's standard input
}

// A Command goes from the launcher to a host.
type Command struct {
	Kind   CommandKind
	Rank   int
	Data   []byte
	Spec   *Spec
	Answer *pmi.Answer
}

// A CommandKind says what a Command asks.
type CommandKind uint8

// The commands.
const (
	Start     CommandKind = iota + 1 // start Spec
	Answered                         // give Answer to the host's PMI server
	Broadcast                        // write Data to the control socket of each rank that is between Init and Finalize
	ToControl                        // write Data to Rank's control socket
	ToStdin                          // write Data to the standard input of each rank that has it, or close that if there is none
	Signal                           // send all ranks the signal named in Data; numbers differ between systems
	Stop                             // as Signal, and start no more ranks
	Identify                         // answer with Identified
)

// An Event goes from a host to the launcher.
type Event struct {
	Kind     EventKind
	Rank     int
	Data     []byte
	Number   int
	Report   *pmi.Report
	Topology *hw.Topology
	PIDs     map[int]int // by rank
}

// StdinClosed as the Number of a StdinTaken says that the rank reads no more.
const StdinClosed = -1

// An EventReader reads an agent's events. A newline follows each, since srun holds output back until one comes.
type EventReader struct {
	in      *bufio.Reader
	decoder *gob.Decoder
}

// NewEventReader reads from in, which stands after the greeting.
func NewEventReader(in *bufio.Reader) *EventReader { return &EventReader{in, gob.NewDecoder(in)} }

func (r *EventReader) Read() (e Event, err error) {
	if err = r.decoder.Decode(&e); err == nil {
		_, err = r.in.Discard(1)
	}
	return e, err
}

// An EventKind says what an Event tells.
type EventKind uint8

// The events. All that a rank has sent, and its last status, come before its Exited or Killed.
// One that exits with 0 and owes no Finalize has neither: a report says that it has left.
const (
	Hello       EventKind = iota + 1 // an agent's first: the host has Number CPUs, and Topology
	Stdout                           // Rank wrote Data, which is valid only during the call; no Data ends an unfinished line
	Stderr                           // likewise
	Reported                         // the host's PMI server sent Report
	Aborted                          // Rank asked through PMI to end the job with the code Number
	OtherMPI                         // Rank runs on another MPI library, which the job does not allow
	BadRequest                       // Rank broke the PMI protocol, as Data says
	FromControl                      // Rank sent the frame Data
	StdinTaken                       // Rank has taken Number more bytes of its input: 0 at its start, and StdinClosed for no more
	Exited                           // Rank exited with the code Number
	Killed                           // Rank died of signal Number, which Data names
	Failed                           // the host cannot go on, because of Data; Number is the exit code to use
	Done                             // the last: all ranks have ended and all output is delivered
	Lost                             // like Failed, when the connection to the host has broken
	Notice                           // the user should read Data, and the job goes on
	Identified                       // the ranks that still run have PIDs
)
