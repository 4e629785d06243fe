package mpi

import "github.com/ompi-go/ompi-go/mpierr"

// Error is the type of every error that this package returns. It unwraps to its
// cause, and errors.Is matches its class.
type Error = mpierr.Error

// The classes of error: those of the MPI standard, and ErrCanceled.
const (
	ErrOther                = mpierr.Other
	ErrBuffer               = mpierr.Buffer
	ErrCount                = mpierr.Count
	ErrType                 = mpierr.Type
	ErrTag                  = mpierr.Tag
	ErrComm                 = mpierr.Comm
	ErrRank                 = mpierr.Rank
	ErrRequest              = mpierr.Request
	ErrRoot                 = mpierr.Root
	ErrGroup                = mpierr.Group
	ErrOp                   = mpierr.Op
	ErrTopology             = mpierr.Topology
	ErrDims                 = mpierr.Dims
	ErrArg                  = mpierr.Arg
	ErrUnknown              = mpierr.Unknown
	ErrTruncate             = mpierr.Truncate
	ErrIntern               = mpierr.Intern
	ErrInStatus             = mpierr.InStatus
	ErrPending              = mpierr.Pending
	ErrKeyval               = mpierr.Keyval
	ErrNoMem                = mpierr.NoMem
	ErrBase                 = mpierr.Base
	ErrInfo                 = mpierr.Info
	ErrInfoKey              = mpierr.InfoKey
	ErrInfoValue            = mpierr.InfoValue
	ErrInfoNoKey            = mpierr.InfoNoKey
	ErrWin                  = mpierr.Win
	ErrSize                 = mpierr.Size
	ErrDisp                 = mpierr.Disp
	ErrLockType             = mpierr.LockType
	ErrAssert               = mpierr.Assert
	ErrRMAConflict          = mpierr.RMAConflict
	ErrRMASync              = mpierr.RMASync
	ErrRMARange             = mpierr.RMARange
	ErrRMAAttach            = mpierr.RMAAttach
	ErrRMAShared            = mpierr.RMAShared
	ErrRMAFlavor            = mpierr.RMAFlavor
	ErrNotSame              = mpierr.NotSame
	ErrSession              = mpierr.Session
	ErrUnsupportedOperation = mpierr.UnsupportedOperation
	ErrValueTooLarge        = mpierr.ValueTooLarge
	ErrProcAborted          = mpierr.ProcAborted
	ErrProcFailed           = mpierr.ProcFailed
	ErrRevoked              = mpierr.Revoked
	ErrCanceled             = mpierr.Canceled
)
