"""Uses mpi4py as its users do, on three ranks."""
import os

import numpy as np
from mpi4py import MPI

assert MPI.Get_library_version().startswith("ompi-go")
world = MPI.COMM_WORLD
rank, size = world.rank, world.size
after, before = (rank + 1) % size, (rank - 1) % size

assert world.sendrecv({"from": rank}, after, source=before) == {"from": before}
assert world.allgather(str(rank)) == ["0", "1", "2"]
assert world.allreduce([rank]) == [0, 1, 2]

got = np.empty(100_000)
MPI.Request.Waitall([world.Irecv(got, before), world.Isend(mine := np.full(got.size, float(rank)), after)])
assert (got == before).all()
world.Allreduce(MPI.IN_PLACE, mine)
assert (mine == 3).all()
blocks = np.empty(size, "i")
world.Alltoall(np.arange(size, dtype="i") + 10 * rank, blocks)
assert list(blocks) == [rank, 10 + rank, 20 + rank]

half = world.Split(rank % 2, -rank)
assert half.allgather(rank) == [[2, 0], [1]][rank % 2]
half.Free()
ring = world.Create_cart([size], periods=[True])
assert ring.neighbor_allgather(rank) == [before, after]

win = MPI.Win.Allocate(8, 8, comm=world)
win.Fence()
win.Put(np.array([rank], "l"), after)
win.Fence(MPI.MODE_NOSUCCEED)
old = np.empty(1, "l")
win.Lock(after)
win.Fetch_and_op(np.array([10], "l"), old, after)
win.Unlock(after)
world.Barrier()
assert old[0] == rank and np.frombuffer(win.tomemory(), "l")[0] == before + 10
win.Free()

try:
    world.send(None, size)
    raise SystemExit("a bad rank went unnoticed")
except MPI.Exception as e:
    assert e.Get_error_class() == MPI.ERR_RANK
assert os.system("true") == 0
os.write(1, f"rank {rank}\n".encode())
