package mpi

import "github.com/ompi-go/ompi-go/mpierr"

// Error is the type of every error that this package returns. Its field Call names
// the call, and its field Class is one of the Err constants, which [errors.Is]
// matches. It unwraps to its cause.
type Error = mpierr.Error

// The classes of a caller's mistakes.
const (
	ErrArg       = mpierr.Arg    // an argument that no other class covers
	ErrBuffer    = mpierr.Buffer // a buffer that cannot serve, or no room for a Bsend
	ErrCount     = mpierr.Count  // a count that is negative, too large or not the expected one
	ErrType      = mpierr.Type   // a type that cannot serve, or that is not the sender's
	ErrTag       = mpierr.Tag
	ErrRank      = mpierr.Rank
	ErrRoot      = mpierr.Root
	ErrOp        = mpierr.Op // an operator that is nil, or not defined on the type
	ErrComm      = mpierr.Comm
	ErrGroup     = mpierr.Group
	ErrRequest   = mpierr.Request
	ErrSession   = mpierr.Session // also any call after Finalize
	ErrTopology  = mpierr.Topology
	ErrDims      = mpierr.Dims
	ErrKeyval    = mpierr.Keyval
	ErrInfoValue = mpierr.InfoValue
	ErrTruncate  = mpierr.Truncate // a message that is longer than its receive buffer
	ErrNotSame   = mpierr.NotSame  // ranks that disagree on a collective call
)

// The classes of what can befall a correct call.
const (
	ErrProcFailed           = mpierr.ProcFailed  // a rank that the call needs has died
	ErrProcAborted          = mpierr.ProcAborted // the job, or a call of Threads, is being given up
	ErrRevoked              = mpierr.Revoked     // some rank has called Revoke
	ErrCanceled             = mpierr.Canceled    // Cancel took effect, or a probe's context ended
	ErrPending              = mpierr.Pending     // WaitContext's context ended, and the operation goes on
	ErrNoMem                = mpierr.NoMem
	ErrUnsupportedOperation = mpierr.UnsupportedOperation // no component serves the call
	ErrOther                = mpierr.Other                // such as a collective that failed on another rank
)

// The classes of one-sided communication.
const (
	ErrWin       = mpierr.Win
	ErrSize      = mpierr.Size
	ErrDisp      = mpierr.Disp
	ErrLockType  = mpierr.LockType
	ErrAssert    = mpierr.Assert
	ErrRMASync   = mpierr.RMASync  // no epoch covers the access, or epochs do not pair up
	ErrRMARange  = mpierr.RMARange // the access reaches outside the target's part
	ErrRMAAttach = mpierr.RMAAttach
	ErrRMAShared = mpierr.RMAShared // the ranks cannot share memory
	ErrRMAFlavor = mpierr.RMAFlavor // the call is for another kind of window
)

// The classes of files. Such an error also wraps the system's, so [errors.Is] finds fs.ErrNotExist and its kin.
const (
	ErrFile               = mpierr.File // a file that is nil or closed
	ErrIO                 = mpierr.IO
	ErrAccess             = mpierr.Access // by the system, or reading a file that is open only for writing
	ErrAmode              = mpierr.Amode
	ErrBadFile            = mpierr.BadFile
	ErrNoSuchFile         = mpierr.NoSuchFile
	ErrFileExists         = mpierr.FileExists
	ErrFileInUse          = mpierr.FileInUse
	ErrNoSpace            = mpierr.NoSpace
	ErrQuota              = mpierr.Quota
	ErrReadOnly           = mpierr.ReadOnly
	ErrConversion         = mpierr.Conversion
	ErrDupDatarep         = mpierr.DupDatarep
	ErrUnsupportedDatarep = mpierr.UnsupportedDatarep
)

// The classes of spawning and connecting.
const (
	ErrSpawn   = mpierr.Spawn   // the processes could not be started, or have ended before they joined
	ErrPort    = mpierr.Port    // a port that is closed or out of reach, or a name that is none
	ErrService = mpierr.Service // a name that is published already, or was not by this process
	ErrName    = mpierr.Name    // a name that nobody has published
)

// The standard's other classes, which the C library and components may use.
const (
	ErrUnknown       = mpierr.Unknown
	ErrIntern        = mpierr.Intern
	ErrInStatus      = mpierr.InStatus
	ErrBase          = mpierr.Base
	ErrInfo          = mpierr.Info
	ErrInfoKey       = mpierr.InfoKey
	ErrInfoNoKey     = mpierr.InfoNoKey
	ErrRMAConflict   = mpierr.RMAConflict
	ErrValueTooLarge = mpierr.ValueTooLarge
)
