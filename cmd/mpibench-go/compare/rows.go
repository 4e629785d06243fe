package main

const wideProgram = "wide"

// setting is how a job is run.
type setting struct {
	program string // "mpibench", "heat" or wideProgram
	ranks   int
	threads int    // of each rank, if several
	tcp     bool   // between all ranks; MPICH has no such row
	ofi     bool   // through libfabric's tcp provider, in the release that the peers bring
	options string // for the program
	flags   string // for mpirun-go
	launch  bool   // time the whole job, which does nothing
}

// row is one line of the table.
type row struct {
	name      string
	setting   setting
	spec      string  // the program's argument
	must, aim float64 // of our time over the faster peer's; an aim of 0 is none
}

var (
	shm            = setting{program: "mpibench", ranks: 2}
	tcp            = setting{program: "mpibench", ranks: 2, tcp: true}
	ofi            = setting{program: "mpibench", ranks: 2, ofi: true}
	oversubscribed = setting{program: "mpibench", ranks: 8}
	touching       = setting{program: "mpibench", ranks: 2, options: "--touch"}
)

var rows = []row{
	{"shm ping-pong, 8 B", shm, "pingpong:8", 0.9, 0.7},
	{"shm ping-pong, 1 KiB", shm, "pingpong:1024", 0.9, 0.7},
	{"shm ping-pong, 64 KiB", shm, "pingpong:65536", 0.7, 0.5},
	{"shm ping-pong, 4 MiB", shm, "pingpong:4194304", 0.7, 0.45},
	{"shm stream, 8 B", shm, "stream:8", 1.0, 0.6},
	{"shm stream, 1 MiB", shm, "stream:1048576", 0.9, 0.5},
	{"shm strided, 64 KiB", shm, "strided:65536", 1.0, 0.7},
	{"barrier", shm, "barrier", 0.7, 0.4},
	{"allreduce, 8 B", shm, "allreduce:8", 0.7, 0.5},
	{"allreduce, 1 MiB", shm, "allreduce:1048576", 0.8, 0.5},
	{"bcast, 1 MiB", shm, "bcast:1048576", 0.8, 0.5},
	{"alltoall, 64 KiB a pair", shm, "alltoall:65536", 0.9, 0.6},
	{"exchange, 512 B", shm, "exchange:512", 1, 0},
	{"put and flush, 8 B", shm, "put:8", 1, 0},
	{"get and flush, 8 B", shm, "get:8", 1, 0},
	{"fetch-and-op and flush", shm, "fetchop", 1, 0},
	{"TCP ping-pong, 8 B", tcp, "pingpong:8", 0.9, 0.65},
	{"TCP stream, 8 B", tcp, "stream:8", 0.8, 0.1},
	{"TCP stream, 1 MiB", tcp, "stream:1048576", 1.0, 0.8},
	{"libfabric ping-pong, 8 B", ofi, "pingpong:8", 1, 0},
	{"libfabric ping-pong, 1 MiB", ofi, "pingpong:1048576", 1, 0},
	{"8 ranks: barrier", oversubscribed, "barrier", 0.8, 0.5},
	{"8 ranks: allreduce, 8 B", oversubscribed, "allreduce:8", 0.8, 0.5},
	{"8 ranks: allreduce, 1 MiB", oversubscribed, "allreduce:1048576", 0.8, 0.5},
	{"launch to exit, 2 ranks", setting{program: "mpibench", ranks: 2, launch: true}, "", 0.2, 0.05},
	{"launch to exit, 16 ranks", setting{program: "mpibench", ranks: 16, launch: true}, "", 0.3, 0.1},

	{"touched ping-pong, 8 B", touching, "pingpong:8", 1, 0},
	{"touched ping-pong, 1 KiB", touching, "pingpong:1024", 1, 0},
	{"touched ping-pong, 64 KiB", touching, "pingpong:65536", 1, 0},
	{"touched ping-pong, 4 MiB", touching, "pingpong:4194304", 1, 0},
	{"touched stream, 8 B", touching, "stream:8", 1, 0},
	{"touched stream, 1 MiB", touching, "stream:1048576", 1, 0},
	{"touched strided, 64 KiB", touching, "strided:65536", 1, 0},
	{"touched allreduce, 8 B", touching, "allreduce:8", 1, 0},
	{"touched allreduce, 1 MiB", touching, "allreduce:1048576", 1, 0},
	{"touched bcast, 1 MiB", touching, "bcast:1048576", 1, 0},
	{"touched alltoall, 64 KiB a pair", touching, "alltoall:65536", 1, 0},

	{"heat, 64×64, 2 ranks, 50,000 steps", setting{program: "heat", ranks: 2}, "-check=false -png= -size 64 -steps 50000", 1, 0.8},
	{"heat, 64×64, 8 ranks, 2,000 steps", setting{program: "heat", ranks: 8}, "-check=false -png= -size 64 -steps 2000", 1, 0.8},
}

var onFiles = setting{program: wideProgram, ranks: 2}

// fileRows have a third peer: Open MPI with ROMIO in place of its own component.
var fileRows = []row{
	{"file: write a subarray, rows of 1 KiB", onFiles, "writesubarray:1024", 0.7, 0.45},
	{"file: read a subarray", onFiles, "readsubarray:1024", 0.7, 0.45},
	{"file: write records of 1 KiB", onFiles, "writerecords:1024", 0.7, 0.45},
	{"file: read records of 1 KiB", onFiles, "readrecords:1024", 0.7, 0.45},
	{"file: write records of 8 B", onFiles, "writerecords:8", 0.3, 0.1},
	{"file: read records of 8 B", onFiles, "readrecords:8", 0.7, 0.3},
	{"file: write blocks", onFiles, "writeblocks:1024", 1.1, 0},
	{"file: read blocks", onFiles, "readblocks:1024", 1.1, 0},
	{"file: write a subarray alone", onFiles, "solowrite:1024", 1.1, 0},
	{"file: read a subarray alone", onFiles, "soloread:1024", 1.1, 0},
	{"file: open and close", onFiles, "open:8", 1.1, 0},
	{"file: write 1 KiB a rank", onFiles, "writesmall:1024", 1.1, 0},
	{"file: append 64 B", onFiles, "append:64", 1.1, 0},
}

// cCalls says how many calls a rank makes in one operation of the rows that are mostly calls.
var cCalls = map[string]int{
	"shm ping-pong, 8 B": 1, "shm ping-pong, 1 KiB": 1, "shm stream, 8 B": 1, "barrier": 1, "allreduce, 8 B": 1,
	"exchange, 512 B": 3, "put and flush, 8 B": 2, "get and flush, 8 B": 2, "fetch-and-op and flush": 2,
}

// cAllowance is how many microseconds more a call may take from C than from Go.
const cAllowance = 0.2

// ownRows compare ompi-go with itself: in the setting of each row, over that of the baseline.
var ownRows = []struct {
	baseline setting
	rows     []row
}{
	{shm, []row{{"ping-pong, 8 B, with 62 ranks asleep", setting{program: "mpibench", ranks: 64}, "pingpong:8", 1.25, 0}}},
	{shm, []row{{"ping-pong, 8 B, with TCP peers", setting{program: "mpibench", ranks: 4, flags: twoNodes}, "pingpong:8", 1.25, 0}}},
	{shm, []row{{"ping-pong, 8 B, with libfabric peers", setting{program: "mpibench", ranks: 4, ofi: true, flags: twoNodes}, "pingpong:8", 1.25, 0}}},
	{setting{program: "mpibench", ranks: 8, flags: twoNodes + " --mca coll ^han"}, []row{
		{"two nodes, with han: barrier", withHan, "barrier", 1, 0},
		{"two nodes, with han: allreduce, 8 B", withHan, "allreduce:8", 1, 0},
		{"two nodes, with han: allreduce, 1 MiB", withHan, "allreduce:1048576", 1, 0},
		{"two nodes, with han: bcast, 1 MiB", withHan, "bcast:1048576", 1, 0},
	}},
}

const twoNodes = "--mca topo_virtual_nodes 2"

var withHan = setting{program: "mpibench", ranks: 8, flags: twoNodes}
