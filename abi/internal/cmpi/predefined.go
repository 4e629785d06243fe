package cmpi

import (
	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpierr"
)

// What the constants of C stand for in Go.

var predefinedTypes = []struct {
	handle handle
	name   string
	t      *datatype.Type
}{
	{MPI_CHAR, "MPI_CHAR", datatype.Int8},
	{MPI_SIGNED_CHAR, "MPI_SIGNED_CHAR", datatype.Int8},
	{MPI_UNSIGNED_CHAR, "MPI_UNSIGNED_CHAR", datatype.Uint8},
	{MPI_BYTE, "MPI_BYTE", datatype.Byte},
	{MPI_PACKED, "MPI_PACKED", datatype.Byte},
	{MPI_WCHAR, "MPI_WCHAR", datatype.Int32},
	{MPI_SHORT, "MPI_SHORT", datatype.Int16},
	{MPI_UNSIGNED_SHORT, "MPI_UNSIGNED_SHORT", datatype.Uint16},
	{MPI_INT, "MPI_INT", datatype.Int32},
	{MPI_UNSIGNED, "MPI_UNSIGNED", datatype.Uint32},
	{MPI_LONG, "MPI_LONG", datatype.Int64},
	{MPI_UNSIGNED_LONG, "MPI_UNSIGNED_LONG", datatype.Uint64},
	{MPI_LONG_LONG_INT, "MPI_LONG_LONG_INT", datatype.Int64},
	{MPI_UNSIGNED_LONG_LONG, "MPI_UNSIGNED_LONG_LONG", datatype.Uint64},
	{MPI_FLOAT, "MPI_FLOAT", datatype.Float32},
	{MPI_DOUBLE, "MPI_DOUBLE", datatype.Float64},
	{MPI_LONG_DOUBLE, "MPI_LONG_DOUBLE", datatype.LongDouble},
	{MPI_INT8_T, "MPI_INT8_T", datatype.Int8},
	{MPI_INT16_T, "MPI_INT16_T", datatype.Int16},
	{MPI_INT32_T, "MPI_INT32_T", datatype.Int32},
	{MPI_INT64_T, "MPI_INT64_T", datatype.Int64},
	{MPI_UINT8_T, "MPI_UINT8_T", datatype.Uint8},
	{MPI_UINT16_T, "MPI_UINT16_T", datatype.Uint16},
	{MPI_UINT32_T, "MPI_UINT32_T", datatype.Uint32},
	{MPI_UINT64_T, "MPI_UINT64_T", datatype.Uint64},
	{MPI_C_BOOL, "MPI_C_BOOL", datatype.Bool},
	{MPI_C_FLOAT_COMPLEX, "MPI_C_COMPLEX", datatype.Complex64},
	{MPI_C_DOUBLE_COMPLEX, "MPI_C_DOUBLE_COMPLEX", datatype.Complex128},
	{MPI_C_LONG_DOUBLE_COMPLEX, "MPI_C_LONG_DOUBLE_COMPLEX", datatype.LongDoubleComplex},
	{MPI_AINT, "MPI_AINT", datatype.Int64},
	{MPI_OFFSET, "MPI_OFFSET", datatype.Int64},
	{MPI_COUNT, "MPI_COUNT", datatype.Int64},
	{MPI_LB, "MPI_LB", datatype.LB},
	{MPI_UB, "MPI_UB", datatype.UB},
	{MPI_FLOAT_INT, "MPI_FLOAT_INT", datatype.FloatInt},
	{MPI_DOUBLE_INT, "MPI_DOUBLE_INT", datatype.DoubleInt},
	{MPI_LONG_INT, "MPI_LONG_INT", datatype.LongInt},
	{MPI_SHORT_INT, "MPI_SHORT_INT", datatype.ShortInt},
	{MPI_2INT, "MPI_2INT", datatype.TwoInt},
	{MPI_LONG_DOUBLE_INT, "MPI_LONG_DOUBLE_INT", datatype.LongDoubleInt},
	{MPI_CXX_BOOL, "MPI_CXX_BOOL", datatype.Bool},
	{MPI_CXX_FLOAT_COMPLEX, "MPI_CXX_FLOAT_COMPLEX", datatype.Complex64},
	{MPI_CXX_DOUBLE_COMPLEX, "MPI_CXX_DOUBLE_COMPLEX", datatype.Complex128},
	{MPI_CXX_LONG_DOUBLE_COMPLEX, "MPI_CXX_LONG_DOUBLE_COMPLEX", datatype.LongDoubleComplex},
	{MPI_CHARACTER, "MPI_CHARACTER", datatype.Int8},
	{MPI_LOGICAL, "MPI_LOGICAL", datatype.Int32},
	{MPI_INTEGER, "MPI_INTEGER", datatype.Int32},
	{MPI_REAL, "MPI_REAL", datatype.Float32},
	{MPI_DOUBLE_PRECISION, "MPI_DOUBLE_PRECISION", datatype.Float64},
	{MPI_COMPLEX, "MPI_COMPLEX", datatype.Complex64},
	{MPI_DOUBLE_COMPLEX, "MPI_DOUBLE_COMPLEX", datatype.Complex128},
	{MPI_2INTEGER, "MPI_2INTEGER", datatype.TwoInt},
	{MPI_INTEGER1, "MPI_INTEGER1", datatype.Int8},
	{MPI_INTEGER2, "MPI_INTEGER2", datatype.Int16},
	{MPI_INTEGER4, "MPI_INTEGER4", datatype.Int32},
	{MPI_INTEGER8, "MPI_INTEGER8", datatype.Int64},
	{MPI_REAL4, "MPI_REAL4", datatype.Float32},
	{MPI_REAL8, "MPI_REAL8", datatype.Float64},
	{MPI_COMPLEX8, "MPI_COMPLEX8", datatype.Complex64},
	{MPI_COMPLEX16, "MPI_COMPLEX16", datatype.Complex128},
	{MPI_INTEGER16, "MPI_INTEGER16", datatype.Int128},
	{MPI_REAL2, "MPI_REAL2", datatype.Float16},
	{MPI_REAL16, "MPI_REAL16", datatype.Float128},
	{MPI_COMPLEX4, "MPI_COMPLEX4", datatype.Complex32},
	{MPI_COMPLEX32, "MPI_COMPLEX32", datatype.Complex256},
	{MPI_LOGICAL1, "MPI_LOGICAL1", datatype.Int8},
	{MPI_LOGICAL2, "MPI_LOGICAL2", datatype.Int16},
	{MPI_LOGICAL4, "MPI_LOGICAL4", datatype.Int32},
	{MPI_LOGICAL8, "MPI_LOGICAL8", datatype.Int64},
	{MPI_LOGICAL16, "MPI_LOGICAL16", datatype.Int128},
	{MPIX_C_FLOAT16, "MPIX_C_FLOAT16", datatype.Float16},
	{MPIX_BFLOAT16, "MPIX_BFLOAT16", datatype.BFloat16},
	{MPI_2REAL, "MPI_2REAL", datatype.TwoFloat32},
	{MPI_2DOUBLE_PRECISION, "MPI_2DOUBLE_PRECISION", datatype.TwoFloat64},
}

var predefinedOps = map[handle]*mpi.Op{
	MPI_MAX:     mpi.Max,
	MPI_MIN:     mpi.Min,
	MPI_SUM:     mpi.Sum,
	MPI_PROD:    mpi.Prod,
	MPI_LAND:    mpi.LAnd,
	MPI_BAND:    mpi.BAnd,
	MPI_LOR:     mpi.LOr,
	MPI_BOR:     mpi.BOr,
	MPI_LXOR:    mpi.LXor,
	MPI_BXOR:    mpi.BXor,
	MPI_MINLOC:  mpi.MinLoc,
	MPI_MAXLOC:  mpi.MaxLoc,
	MPI_REPLACE: mpi.Replace,
	MPI_NO_OP:   mpi.NoOp,
}

var errorClasses = map[mpierr.Class]int{
	mpi.ErrOther:                MPI_ERR_OTHER,
	mpi.ErrFile:                 MPI_ERR_FILE,
	mpi.ErrIO:                   MPI_ERR_IO,
	mpi.ErrAccess:               MPI_ERR_ACCESS,
	mpi.ErrAmode:                MPI_ERR_AMODE,
	mpi.ErrBadFile:              MPI_ERR_BAD_FILE,
	mpi.ErrNoSuchFile:           MPI_ERR_NO_SUCH_FILE,
	mpi.ErrFileExists:           MPI_ERR_FILE_EXISTS,
	mpi.ErrFileInUse:            MPI_ERR_FILE_IN_USE,
	mpi.ErrNoSpace:              MPI_ERR_NO_SPACE,
	mpi.ErrQuota:                MPI_ERR_QUOTA,
	mpi.ErrReadOnly:             MPI_ERR_READ_ONLY,
	mpi.ErrConversion:           MPI_ERR_CONVERSION,
	mpi.ErrDupDatarep:           MPI_ERR_DUP_DATAREP,
	mpi.ErrUnsupportedDatarep:   MPI_ERR_UNSUPPORTED_DATAREP,
	mpi.ErrBuffer:               MPI_ERR_BUFFER,
	mpi.ErrCount:                MPI_ERR_COUNT,
	mpi.ErrType:                 MPI_ERR_TYPE,
	mpi.ErrTag:                  MPI_ERR_TAG,
	mpi.ErrComm:                 MPI_ERR_COMM,
	mpi.ErrRank:                 MPI_ERR_RANK,
	mpi.ErrRequest:              MPI_ERR_REQUEST,
	mpi.ErrRoot:                 MPI_ERR_ROOT,
	mpi.ErrGroup:                MPI_ERR_GROUP,
	mpi.ErrOp:                   MPI_ERR_OP,
	mpi.ErrTopology:             MPI_ERR_TOPOLOGY,
	mpi.ErrDims:                 MPI_ERR_DIMS,
	mpi.ErrArg:                  MPI_ERR_ARG,
	mpi.ErrUnknown:              MPI_ERR_UNKNOWN,
	mpi.ErrTruncate:             MPI_ERR_TRUNCATE,
	mpi.ErrIntern:               MPI_ERR_INTERN,
	mpi.ErrInStatus:             MPI_ERR_IN_STATUS,
	mpi.ErrPending:              MPI_ERR_PENDING,
	mpi.ErrKeyval:               MPI_ERR_KEYVAL,
	mpi.ErrNoMem:                MPI_ERR_NO_MEM,
	mpi.ErrBase:                 MPI_ERR_BASE,
	mpi.ErrInfo:                 MPI_ERR_INFO,
	mpi.ErrInfoKey:              MPI_ERR_INFO_KEY,
	mpi.ErrInfoValue:            MPI_ERR_INFO_VALUE,
	mpi.ErrInfoNoKey:            MPI_ERR_INFO_NOKEY,
	mpi.ErrWin:                  MPI_ERR_WIN,
	mpi.ErrSize:                 MPI_ERR_SIZE,
	mpi.ErrDisp:                 MPI_ERR_DISP,
	mpi.ErrLockType:             MPI_ERR_LOCKTYPE,
	mpi.ErrAssert:               MPI_ERR_ASSERT,
	mpi.ErrRMAConflict:          MPI_ERR_RMA_CONFLICT,
	mpi.ErrRMASync:              MPI_ERR_RMA_SYNC,
	mpi.ErrRMARange:             MPI_ERR_RMA_RANGE,
	mpi.ErrRMAAttach:            MPI_ERR_RMA_ATTACH,
	mpi.ErrRMAShared:            MPI_ERR_RMA_SHARED,
	mpi.ErrRMAFlavor:            MPI_ERR_RMA_FLAVOR,
	mpi.ErrNotSame:              MPI_ERR_NOT_SAME,
	mpi.ErrSession:              MPI_ERR_SESSION,
	mpi.ErrUnsupportedOperation: MPI_ERR_UNSUPPORTED_OPERATION,
	mpi.ErrValueTooLarge:        MPI_ERR_VALUE_TOO_LARGE,
	mpi.ErrProcAborted:          MPI_ERR_PROC_ABORTED,
	mpi.ErrSpawn:                MPI_ERR_SPAWN,
	mpi.ErrPort:                 MPI_ERR_PORT,
	mpi.ErrService:              MPI_ERR_SERVICE,
	mpi.ErrName:                 MPI_ERR_NAME,
	mpierr.ABI:                  MPI_ERR_ABI,
	mpi.ErrProcFailed:           MPIX_ERR_PROC_FAILED,
	mpi.ErrRevoked:              MPIX_ERR_REVOKED,
}

var (
	comparisons = [...]int{mpi.Ident: MPI_IDENT, mpi.Congruent: MPI_CONGRUENT, mpi.Similar: MPI_SIMILAR, mpi.Unequal: MPI_UNEQUAL}
	topologies  = [...]int{mpi.NoTopology: MPI_UNDEFINED, mpi.Cartesian: MPI_CART, mpi.Graph: MPI_GRAPH, mpi.DistGraph: MPI_DIST_GRAPH}
	flavors     = map[mpi.Flavor]int32{
		mpi.FlavorCreate: MPI_WIN_FLAVOR_CREATE, mpi.FlavorAllocate: MPI_WIN_FLAVOR_ALLOCATE,
		mpi.FlavorDynamic: MPI_WIN_FLAVOR_DYNAMIC, mpi.FlavorShared: MPI_WIN_FLAVOR_SHARED,
	}
	splitKinds = map[int]mpi.SplitKind{
		MPI_UNDEFINED: mpi.Undefined, MPI_COMM_TYPE_SHARED: mpi.TypeShared,
		MPI_COMM_TYPE_HW_GUIDED: mpi.TypeHWGuided, MPI_COMM_TYPE_HW_UNGUIDED: mpi.TypeHWUnguided,
		MPI_COMM_TYPE_RESOURCE_GUIDED: mpi.TypeResourceGuided, MPIX_COMM_TYPE_NEIGHBORHOOD: mpi.TypeNeighborhood,
	}
	orders        = map[int]datatype.Order{MPI_ORDER_C: datatype.OrderC, MPI_ORDER_FORTRAN: datatype.OrderFortran}
	distributions = map[int]datatype.Distribution{
		MPI_DISTRIBUTE_NONE: datatype.DistributeNone, MPI_DISTRIBUTE_BLOCK: datatype.DistributeBlock,
		MPI_DISTRIBUTE_CYCLIC: datatype.DistributeCyclic,
	}
	assertions = [...]struct {
		bit    int
		assert mpi.Assert
	}{
		{MPI_MODE_NOCHECK, mpi.ModeNoCheck}, {MPI_MODE_NOSTORE, mpi.ModeNoStore}, {MPI_MODE_NOPUT, mpi.ModeNoPut},
		{MPI_MODE_NOPRECEDE, mpi.ModeNoPrecede}, {MPI_MODE_NOSUCCEED, mpi.ModeNoSucceed},
	}
	sizedTypes = map[[2]int]handle{
		{MPI_TYPECLASS_INTEGER, 1}: MPI_INTEGER1, {MPI_TYPECLASS_INTEGER, 2}: MPI_INTEGER2,
		{MPI_TYPECLASS_INTEGER, 4}: MPI_INTEGER4, {MPI_TYPECLASS_INTEGER, 8}: MPI_INTEGER8,
		{MPI_TYPECLASS_REAL, 4}: MPI_REAL4, {MPI_TYPECLASS_REAL, 8}: MPI_REAL8,
		{MPI_TYPECLASS_COMPLEX, 8}: MPI_COMPLEX8, {MPI_TYPECLASS_COMPLEX, 16}: MPI_COMPLEX16,
		{MPI_TYPECLASS_REAL, 16}: MPI_REAL16, {MPI_TYPECLASS_COMPLEX, 32}: MPI_COMPLEX32,
		{MPI_TYPECLASS_REAL, 2}: MPI_REAL2, {MPI_TYPECLASS_COMPLEX, 4}: MPI_COMPLEX4, {MPI_TYPECLASS_INTEGER, 16}: MPI_INTEGER16,
	}
	pairTypes = map[[2]handle]handle{
		{MPI_FLOAT, MPI_INT}: MPI_FLOAT_INT, {MPI_DOUBLE, MPI_INT}: MPI_DOUBLE_INT, {MPI_LONG_DOUBLE, MPI_INT}: MPI_LONG_DOUBLE_INT,
		{MPI_SHORT, MPI_INT}: MPI_SHORT_INT, {MPI_INT, MPI_INT}: MPI_2INT, {MPI_LONG, MPI_INT}: MPI_LONG_INT,
		{MPI_INTEGER, MPI_INTEGER}: MPI_2INTEGER, {MPI_REAL, MPI_REAL}: MPI_2REAL,
		{MPI_DOUBLE_PRECISION, MPI_DOUBLE_PRECISION}: MPI_2DOUBLE_PRECISION,
	}
)
