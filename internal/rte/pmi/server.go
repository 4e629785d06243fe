package pmi

import (
	"errors"
	"fmt"
	"strings"
)

const (
	serverKeyMax   = 64
	serverValueMax = 1024
)

// A Job is what a Server tells its ranks about themselves.
type Job struct {
	Name     string
	Nodes    []int // the node of each rank
	Programs []int // which program of "A : B" each rank runs
	Universe int   // how many slots the hosts have

	OursOnly bool // a rank that is not ompi-go's is an ErrOtherMPI
}

// ErrOtherMPI reports a rank that runs on MPICH or one of its offspring. They all ask for their
// program's number before the first barrier, which a [Client] in Init never does.
var ErrOtherMPI = errors.New("it runs on another MPI library")

// A Server answers the PMI-1 requests of one job. It does no I/O and is not safe for concurrent use.
type Server struct {
	job     Job
	reply   func(rank int, line string)
	ranks   []rankState
	values  map[string]string
	names   map[string]string // the name service
	waiting int               // ranks in the barrier
	absent  int               // the first rank that can never enter a barrier again, or -1
}

type rankState struct {
	joined, finalized, waiting bool
	fenced                     bool    // it has entered a barrier since it joined
	spawning                   message // the fields of a multi-line spawn request being read
}

// An AbortError is a rank's request to end the job.
type AbortError struct{ Code int }

func (e *AbortError) Error() string { return fmt.Sprintf("aborted the job with code %d", e.Code) }

// NewServer serves job. Each answer, newline included, goes to reply, which must not block.
func NewServer(job Job, reply func(rank int, line string)) *Server {
	s := &Server{
		job: job, reply: reply, absent: -1,
		ranks:  make([]rankState, len(job.Nodes)),
		values: map[string]string{}, names: map[string]string{},
	}
	// Without the key, which an irregular layout may not fit, clients exchange host names.
	if mapping := formatMapping(job.Nodes); len(mapping) < serverValueMax {
		s.values[mappingKey] = mapping
	}
	return s
}

// Unfinished reports whether rank has joined the job and not finalized.
func (s *Server) Unfinished(rank int) bool { return s.ranks[rank].joined && !s.ranks[rank].finalized }

// Finalized reports whether rank has left the job in good order.
func (s *Server) Finalized(rank int) bool { return s.ranks[rank].finalized }

// Waiting reports whether rank is in the barrier.
func (s *Server) Waiting(rank int) bool { return s.ranks[rank].waiting }

// Left records that rank has ended.
func (s *Server) Left(rank int) {
	if s.absent < 0 {
		s.absent = rank
	}
}

// Stuck reports whether ranks wait in a barrier that cannot complete, and which ended rank it lacks.
func (s *Server) Stuck() (absent int, stuck bool) { return s.absent, s.absent >= 0 && s.waiting > 0 }

// Handle serves one line from rank. An error means that the job cannot go on: it is an
// *AbortError or ErrOtherMPI, or says how the rank broke the protocol.
func (s *Server) Handle(rank int, line string) error {
	state := &s.ranks[rank]
	if state.spawning != nil || line == "mcmd=spawn" {
		s.refuseSpawn(rank, line)
		return nil
	}
	m, err := parseMessage(line)
	if err != nil {
		return err
	}
	if m["cmd"] == "abort" {
		code, err := m.number("exitcode")
		if err != nil {
			return err
		}
		return &AbortError{code}
	}
	switch {
	case state.waiting:
		return fmt.Errorf("PMI request %.30q came during a barrier", m["cmd"])
	case m["cmd"] == "init" && s.Unfinished(rank):
		return fmt.Errorf("a second process joined as rank %d before the first had finalized", rank)
	case m["cmd"] == "get_appnum" && s.job.OursOnly && !state.fenced:
		return ErrOtherMPI
	case m["cmd"] == "barrier_in":
		s.enterBarrier(rank)
		return nil
	}
	answer, err := s.answer(rank, m)
	if err == nil {
		s.reply(rank, "cmd="+answer+"\n")
	}
	return err
}

func (s *Server) answer(rank int, m message) (string, error) {
	switch m["cmd"] {
	case "init":
		if m["pmi_version"] != "1" {
			return "", fmt.Errorf("it asked for PMI version %.10q, and mpirun-go serves version 1", m["pmi_version"])
		}
		s.ranks[rank] = rankState{joined: true}
		return "response_to_init rc=0 pmi_version=1 pmi_subversion=1", nil
	case "get_maxes":
		return fmt.Sprintf("maxes rc=0 kvsname_max=256 keylen_max=%d vallen_max=%d", serverKeyMax, serverValueMax), nil
	case "get_my_kvsname":
		return "my_kvsname rc=0 kvsname=" + s.job.Name, nil
	case "get_appnum":
		return fmt.Sprintf("appnum rc=0 appnum=%d", s.job.Programs[rank]), nil
	case "get_universe_size":
		return fmt.Sprintf("universe_size rc=0 size=%d", s.job.Universe), nil
	case "put":
		if m["key"] == "" || len(m["key"]) > serverKeyMax || len(m["value"]) > serverValueMax {
			return "put_result rc=1 msg=key_or_value_has_a_bad_length", nil
		}
		s.values[m["key"]] = m["value"]
		return "put_result rc=0", nil
	case "get":
		if value, ok := s.values[m["key"]]; ok {
			return "get_result rc=0 value=" + value, nil
		}
		return "get_result rc=1 msg=key_not_found", nil
	case "publish_name", "unpublish_name", "lookup_name":
		return s.serveName(m), nil
	case "finalize":
		s.ranks[rank].finalized = true
		return "finalize_ack rc=0", nil
	}
	return "", fmt.Errorf("%.30q is not a PMI-1 request", m["cmd"])
}

func (s *Server) serveName(m message) string {
	result := strings.TrimSuffix(m["cmd"], "name") + "result"
	port, known := s.names[m["service"]]
	switch {
	case m["cmd"] == "publish_name" && known:
		return result + " rc=1 msg=service_already_published"
	case m["cmd"] == "publish_name":
		s.names[m["service"]] = m["port"]
	case !known:
		return result + " rc=1 msg=service_not_found"
	case m["cmd"] == "unpublish_name":
		delete(s.names, m["service"])
	default:
		return result + " rc=0 port=" + port
	}
	return result + " rc=0"
}

func (s *Server) enterBarrier(rank int) {
	s.ranks[rank].waiting, s.ranks[rank].fenced = true, true
	if s.waiting++; s.waiting < len(s.ranks) {
		return
	}
	s.waiting = 0
	for r := range s.ranks {
		s.ranks[r].waiting = false
		s.reply(r, "cmd=barrier_out rc=0\n")
	}
}

// refuseSpawn reads a spawn request, one field a line and one block a program, and answers the last block.
func (s *Server) refuseSpawn(rank int, line string) {
	state := &s.ranks[rank]
	switch key, value, _ := strings.Cut(line, "="); key {
	case "mcmd":
		state.spawning = message{}
	case "totspawns", "spawnssofar":
		state.spawning[key] = value
	case "endcmd":
		if state.spawning["spawnssofar"] == state.spawning["totspawns"] {
			s.reply(rank, "cmd=spawn_result rc=1 msg=mpirun-go_does_not_spawn\n")
		}
		state.spawning = nil
	}
}
