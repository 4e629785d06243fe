// Package node starts and tends the ranks of one host. It takes commands and gives events, and
// decides nothing about the job: the launcher drives a [Node] directly for its own host, and
// through [ServeAgent] for each of the others.
package node

import "time"

// Greeting is the line with which an agent starts; what a login shell printed before it is
// skipped. Gob streams of Command and Event follow. The number changes with their meaning.
const (
	GreetingPrefix = "ompi-go agent "
	Greeting       = GreetingPrefix + "2\n"
)

// A Spec is a host's part of a job.
type Spec struct {
	Programs []Program
	Ranks    []Rank
	Binding  Binding
	Scratch  string // a folder to remove if the launcher is killed

	Library       *Library      // what the ranks preload, or nil
	OutputTimeout time.Duration // how long the ranks' children may hold output after the last rank
}

// A Program is what some ranks run.
type Program struct {
	Path    string   // a name to look up, or a path
	Image   []byte   // when set, the executable itself, and Path only names it
	Args    []string // with the program's name first
	Env     []string // added to the host's environment
	Dir     string
	DirHint bool // when the host lacks Dir, stay in the login folder
}

// A Rank is one process to start.
type Rank struct {
	Rank    int
	Program int      // an index of Spec.Programs
	Env     []string // added to the program's
	Stdin   bool     // it reads the launcher's standard input
}

// A Command goes from the launcher to a host.
type Command struct {
	Kind CommandKind
	Rank int
	Data []byte
	Spec *Spec
}

// A CommandKind says what a Command asks.
type CommandKind uint8

// The commands.
const (
	Start     CommandKind = iota + 1 // start Spec
	ToPMI                            // write Data to Rank's PMI socket
	ToControl                        // write Data to Rank's control socket
	ToStdin                          // write Data to Rank's standard input, or close it if there is none
	Signal                           // send all ranks the signal named in Data; numbers differ between systems
	Stop                             // as Signal, and start no more ranks
)

// An Event goes from a host to the launcher.
type Event struct {
	Kind   EventKind
	Rank   int
	Data   []byte
	Number int
}

// An EventKind says what an Event tells.
type EventKind uint8

// The events. A rank's FromPMI and FromControl all come before its Exited or Killed.
const (
	Hello       EventKind = iota + 1 // an agent's first: the host has Number CPUs
	Stdout                           // Rank wrote Data, which is valid only during the call; no Data is the end
	Stderr                           // likewise
	FromPMI                          // Rank sent the line Data
	FromControl                      // Rank sent the frame Data
	StdinTaken                       // the last ToStdin was written, so another may follow
	Exited                           // Rank exited with the code Number
	Killed                           // Rank died of signal Number, which Data names
	Failed                           // the host cannot go on, because of Data; Number is the exit code to use
	Done                             // the last: all ranks have ended and all output is delivered
	Lost                             // like Failed, when the connection to the host has broken
	Notice                           // the user should read Data, and the job goes on
)
