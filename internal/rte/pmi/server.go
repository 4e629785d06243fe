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
	Size     int
	Mapping  string // of ranks to nodes, by FormatMapping
	Universe int    // how many slots the hosts have
	Parent   string // the port of those who have spawned it, if any

	OursOnly bool // a rank that is not ompi-go's is an ErrOtherMPI
}

// ErrOtherMPI reports a rank that runs on MPICH or one of its offspring. They all ask for their
// program's number before the first barrier, which a [Client] in Init never does.
var ErrOtherMPI = errors.New("it runs on another MPI library")

// A Server answers the PMI-1 requests of one host's ranks, and asks the [Coordinator] only for what
// the host cannot know. It does no I/O and is not safe for concurrent use.
type Server struct {
	job     Job
	write   func(rank int, line string)
	report  func(Report)
	ranks   map[int]*rankState
	changes map[int]Status // not yet reported
	store   cache
	waiting int // ranks in the barrier
}

type rankState struct {
	Status
	program  int
	asking   bool    // its reply has to come from the Coordinator
	fenced   bool    // it has entered a barrier since it joined
	spawning message // the fields of a multi-line spawn request being read
}

// An AbortError is a rank's request to end the job.
type AbortError struct{ Code int }

func (e *AbortError) Error() string { return fmt.Sprintf("aborted the job with code %d", e.Code) }

// NewServer serves the ranks that are the keys of programs, which says what part of "A : B" each
// runs. Each reply, newline included, goes to write. Neither write nor report may block.
func NewServer(job Job, programs map[int]int, write func(rank int, line string), report func(Report)) *Server {
	s := &Server{job: job, write: write, report: report, ranks: map[int]*rankState{}, changes: map[int]Status{}, store: newCache()}
	for rank, program := range programs {
		s.ranks[rank] = &rankState{program: program}
	}
	if job.Parent != "" {
		s.store.own[parentKey] = job.Parent
	}
	if len(job.Mapping) < serverValueMax {
		s.store.own[mappingKey] = job.Mapping
	} else {
		s.store.own[longMappingKey] = job.Mapping
	}
	return s
}

// Unfinished reports whether rank has joined the job and not finalized.
func (s *Server) Unfinished(rank int) bool { return s.ranks[rank].Unfinished() }

// Left records that rank has ended.
func (s *Server) Left(rank int) {
	s.ranks[rank].Left = true
	s.changed(rank)
}

func (s *Server) changed(rank int) { s.changes[rank] = s.ranks[rank].Status }

// Flush reports the changes of status that would otherwise wait for the next report.
func (s *Server) Flush() {
	if len(s.changes) > 0 {
		s.send(Report{})
	}
}

func (s *Server) send(r Report) {
	r.Changes, s.changes = s.changes, map[int]Status{}
	s.report(r)
}

// Take acts on the Coordinator's answer.
func (s *Server) Take(a Answer) {
	switch {
	case a.Fenced:
		s.waiting = 0
		for rank, state := range s.ranks {
			state.Waiting = false
			s.reply(rank, "barrier_out rc=0")
		}
	case a.Fetched:
		s.store.fill(a.Blocks, s.reply)
		s.fetch()
	case a.Name != nil:
		s.reply(a.Name.Rank, a.Name.Line)
	}
}

func (s *Server) reply(rank int, answer string) {
	s.ranks[rank].asking = false
	s.write(rank, "cmd="+answer+"\n")
}

// Handle serves one line from rank. An error means that the job cannot go on: it is an
// *AbortError or ErrOtherMPI, or says how the rank broke the protocol.
func (s *Server) Handle(rank int, line string) error {
	state := s.ranks[rank]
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
	switch cmd := m["cmd"]; {
	case state.Waiting:
		return fmt.Errorf("PMI request %.30q came during a barrier", cmd)
	case state.asking:
		return fmt.Errorf("PMI request %.30q came before the last one was answered", cmd)
	case cmd == "init" && state.Unfinished():
		return fmt.Errorf("a second process joined as rank %d before the first had finalized", rank)
	case cmd == "get_appnum" && s.job.OursOnly && !state.fenced:
		return ErrOtherMPI
	case cmd == "barrier_in":
		s.enterBarrier(rank)
	case cmd == "get":
		s.get(rank, m["key"])
	case cmd == "publish_name", cmd == "unpublish_name", cmd == "lookup_name":
		state.asking = true
		s.send(Report{Name: &RankLine{rank, line}})
	default:
		answer, err := s.answer(rank, m)
		if err != nil {
			return err
		}
		s.reply(rank, answer)
	}
	return nil
}

// answer serves the requests that never leave the host.
func (s *Server) answer(rank int, m message) (string, error) {
	switch m["cmd"] {
	case "init":
		if m["pmi_version"] != "1" {
			return "", fmt.Errorf("it asked for PMI version %.10q, and mpirun-go serves version 1", m["pmi_version"])
		}
		s.ranks[rank].Status, s.ranks[rank].fenced = Status{Joined: true}, false
		s.changed(rank)
		return "response_to_init rc=0 pmi_version=1 pmi_subversion=1", nil
	case "get_maxes":
		return fmt.Sprintf("maxes rc=0 kvsname_max=256 keylen_max=%d vallen_max=%d", serverKeyMax, serverValueMax), nil
	case "get_my_kvsname":
		return "my_kvsname rc=0 kvsname=" + s.job.Name, nil
	case "get_appnum":
		return fmt.Sprintf("appnum rc=0 appnum=%d", s.ranks[rank].program), nil
	case "get_universe_size":
		return fmt.Sprintf("universe_size rc=0 size=%d", s.job.Universe), nil
	case "put":
		if m["key"] == "" || len(m["key"]) > serverKeyMax || len(m["value"]) > serverValueMax {
			return "put_result rc=1 msg=key_or_value_has_a_bad_length", nil
		}
		s.store.put(m["key"], m["value"])
		return "put_result rc=0", nil
	case "finalize":
		s.ranks[rank].Finalized = true
		s.changed(rank)
		return "finalize_ack rc=0", nil
	}
	return "", fmt.Errorf("%.30q is not a PMI-1 request", m["cmd"])
}

func (s *Server) get(rank int, key string) {
	if answer, known := s.store.get(key); known || len(s.ranks) == s.job.Size {
		s.reply(rank, answer)
		return
	}
	s.ranks[rank].asking, s.store.waiting[key] = true, append(s.store.waiting[key], rank)
	s.fetch()
}

func (s *Server) fetch() {
	if keys := s.store.nextFetch(); keys != nil {
		s.send(Report{Wanted: keys})
	}
}

func (s *Server) enterBarrier(rank int) {
	s.ranks[rank].Waiting, s.ranks[rank].fenced = true, true
	s.changed(rank)
	if s.waiting++; s.waiting == len(s.ranks) {
		s.send(Report{Fence: true, Puts: s.store.fence()})
	}
}

// refuseSpawn reads a spawn request, one field a line and one block a program, and answers the last block.
func (s *Server) refuseSpawn(rank int, line string) {
	state := s.ranks[rank]
	switch key, value, _ := strings.Cut(line, "="); key {
	case "mcmd":
		state.spawning = message{}
	case "totspawns", "spawnssofar":
		state.spawning[key] = value
	case "endcmd":
		if state.spawning["spawnssofar"] == state.spawning["totspawns"] {
			s.reply(rank, "spawn_result rc=1 msg=mpirun-go_spawns_only_for_programs_on_ompi-go")
		}
		state.spawning = nil
	}
}
