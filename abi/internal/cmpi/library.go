// Package cmpi is MPI's C interface on top of package mpi. It translates handles,
// constants, statuses, addresses and errors, and knows nothing else of MPI.
//
// The C library calls [New] once, when a program first needs Go. From then on each function
// comes through [Library.Call], which reads its arguments, does the work and stores its results.
// MPI_Init or MPI_Session_init starts one session of package mpi, and life.go tells when it ends.
// Meanwhile Go keeps [Facts] up to date, from which C answers the shortest calls by itself.
//
// Buffers stay the program's. They are used in place, for as long as the standard lets a call
// or its request use them. Strings, counts and displacements are copied.
//
// calls.txt in package table says what each function does; calls.go is made from it.
// This package needs no cgo: what only C can do, it asks of a [Host].
package cmpi

import (
	"os"
	"sync"
	"sync/atomic"

	"github.com/ompi-go/ompi-go/mpi"
)

// raw has those methods of a Foreign that need no session.
var raw mpi.Foreign

// Host does what only C can.
type Host interface {
	Thread() Word
	Environ() Word                     // C's variable of that name
	Flush()                            // C's output streams
	Allocate(size, alignment int) Word // 0 if there is no memory
	Free(memory Word)

	// Caller returns who has made the call that this thread is in, and PythonLine where any thread is; see callers.go.
	Caller() Word
	PythonLine(thread Word) Word

	// ThreadID returns the kernel's name for this thread, and Position the nativePosition of such a thread.
	ThreadID() Word
	Position(id Word) Word

	// Call calls a function of the program's that takes some of these integers and pointers.
	Call(fn Word, arguments [8]Word) int
}

// Library is the state of C's MPI in one process.
type Library struct {
	host  Host
	facts *Facts
	other *Interface // nil if the program has MPICH's

	session        atomic.Pointer[mpi.Session] // stored after all else that open sets
	foreign        mpi.Foreign
	mainThread     Word
	life           life
	world, self    *commObject
	parent         *commObject // nil unless the job was spawned
	buffer         attachedBuffer
	codes          errorCodes
	answers        answers
	keptForHandler atomic.Pointer[object] // the latest that was freed before its error handler was called
	fortran        fortranTypes
	scratches      sync.Pool
	tools          toolInterface
	callers        callers
	records        records

	comms    table[commObject]
	groups   table[groupObject]
	types    table[typeObject]
	ops      table[opObject]
	requests requestTable
	messages table[messageObject]
	wins     table[winObject]
	infos    table[infoObject]
	keyvals  table[keyvalObject]
	handlers table[handlerObject]
	files    table[fileObject]
	sessions table[sessionObject]

	// For MPICH's extensions.
	streams     table[streamObject]
	threadcomms table[threadcomm]
	classes     table[requestClass]
	pollers     pollers

	nullFile object // has the error handler that files start with
}

// New returns a library that MPI_Init has yet to start.
func New(host Host, facts *Facts) *Library {
	l := &Library{host: host, facts: facts, callers: callers{host: host}}
	l.tools.library, l.tools.events = l, newEventSource()
	l.comms.prepare(commKind, "communicator", mpi.ErrComm, MPI_COMM_NULL)
	l.groups.prepare(groupKind, "group", mpi.ErrGroup, MPI_GROUP_NULL)
	l.types.prepare(typeKind, "datatype", mpi.ErrType, MPI_DATATYPE_NULL)
	l.ops.prepare(opKind, "operator", mpi.ErrOp, MPI_OP_NULL)
	l.requests.prepare(requestKind, "request", mpi.ErrRequest, MPI_REQUEST_NULL)
	l.messages.prepare(messageKind, "message", mpi.ErrRequest, MPI_MESSAGE_NULL)
	l.wins.prepare(winKind, "window", mpi.ErrWin, MPI_WIN_NULL)
	l.infos.prepare(infoKind, "info", mpi.ErrInfo, MPI_INFO_NULL)
	l.keyvals.prepare(keyvalKind, "attribute key", mpi.ErrKeyval, MPI_KEYVAL_INVALID)
	l.handlers.prepare(handlerKind, "error handler", mpi.ErrArg, MPI_ERRHANDLER_NULL)
	l.files.prepare(fileKind, "file", mpi.ErrFile, MPI_FILE_NULL)
	l.sessions.prepare(sessionKind, "session", mpi.ErrSession, MPI_SESSION_NULL)
	l.streams.prepare(streamKind, "stream", mpi.ErrArg, 0)
	l.threadcomms.prepare(threadcommKind, "communicator of threads", mpi.ErrComm, MPI_COMM_NULL)
	l.classes.prepare(classKind, "class of requests", mpi.ErrArg, 0)
	l.streams.predefine(MPIX_STREAM_NULL, &streamObject{MPIX_STREAM_NULL})

	for _, h := range []handle{MPI_ERRORS_ARE_FATAL, MPI_ERRORS_RETURN, MPI_ERRORS_ABORT, throwingHandler} {
		l.handlers.predefine(h, &handlerObject{handle: h})
	}
	l.nullFile.kind = fileKind
	l.nullFile.handler.Store(l.handlers.find(MPI_ERRORS_RETURN))
	for _, p := range predefinedTypes {
		t := &typeObject{object: object{handle: p.handle, kind: typeKind}, Type: p.t, name: p.name}
		l.types.predefine(p.handle, t)
		facts.addType(t)
	}
	for h, op := range predefinedOps {
		l.ops.predefine(h, &opObject{handle: h, Op: op, commutative: op.Commutative()})
	}
	l.world, l.self = l.predefineComm(MPI_COMM_WORLD), l.predefineComm(MPI_COMM_SELF)
	l.groups.predefine(MPI_GROUP_EMPTY, &groupObject{handle: MPI_GROUP_EMPTY})
	l.infos.predefine(MPI_INFO_ENV, &infoObject{handle: MPI_INFO_ENV, Info: environment(os.Args)})
	l.requests.facts = facts.requests[:]
	done := &requestObject{requestFacts: entryOf(l.requests.facts, doneRequest)}
	done.handle, done.role = doneRequest, shared
	done.begin(raw.Succeeded())
	l.requests.predefine(doneRequest, done)
	l.answers.maxTag, l.answers.host, l.answers.io = mpi.MaxTag, MPI_PROC_NULL, MPI_ANY_SOURCE
	l.codes.last = MPI_ERR_LASTCODE
	return l
}

func (l *Library) predefineComm(h handle) *commObject {
	comm := &commObject{object: object{handle: h, kind: commKind}}
	comm.handler.Store(l.handlers.find(MPI_ERRORS_ARE_FATAL))
	l.comms.predefine(h, comm)
	return comm
}
