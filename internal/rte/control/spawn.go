package control

// OneHostVariable is 1 in a rank's environment if all the hosts that the launcher was given are its own.
const OneHostVariable = "OMPI_GO_ONE_HOST"

// Spawn asks the launcher for another job, whose ranks will connect to a port.
type Spawn struct {
	ID       int // among those of the rank
	Programs []Program
	Port     string
}

// Program is one part of a job that is spawned. Its texts are bytes, which JSON leaves as they are.
type Program struct {
	Args, Env [][]byte // Args begins with the command
	Ranks     int
	AppNum    int

	Dir     []byte
	DirHint bool // a host that lacks Dir need not refuse

	Hosts, Hostfile string // as for --host and --hostfile; with neither, the hosts of the first job
}

// SpawnFailed says that a rank of the job will never connect, if it has not yet.
type SpawnFailed struct {
	ID     int
	Reason string
}

// Unspawn asks the launcher to kill a job that nobody waits for any more.
type Unspawn struct{ ID int }

func (Spawn) kind() string       { return "spawn" }
func (SpawnFailed) kind() string { return "spawn-failed" }
func (Unspawn) kind() string     { return "unspawn" }

// Bytes is for the texts of a Program.
func Bytes(texts []string) (all [][]byte) {
	for _, text := range texts {
		all = append(all, []byte(text))
	}
	return all
}

// Strings is the reverse of Bytes.
func Strings(all [][]byte) (texts []string) {
	for _, b := range all {
		texts = append(texts, string(b))
	}
	return texts
}
