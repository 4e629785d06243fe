"""What Python adds: its lock, its handlers, its environment and its forks."""
import os
import signal
import sys
import time

import mpi4py

mpi4py.rc.initialize, mpi4py.rc.finalize = False, True
import numpy as np
from mpi4py import MPI

os.environ["OMPI_MCA_topo_virtual_nodes"] = "2" if sys.argv[1] == "apart" else "1"
MPI.Init_thread()
world = MPI.COMM_WORLD
assert world.Split_type(MPI.COMM_TYPE_SHARED).size == (1 if sys.argv[1] == "apart" else 2)

half = np.full(1, 1.5, np.float16)
world.Allreduce(MPI.IN_PLACE, half)
assert half[0] == 3


def add(a, b, _):
    np.frombuffer(b, np.int64)[:] += np.frombuffer(a, np.int64)


ticks = []
signal.signal(signal.SIGALRM, lambda *_: ticks.append(1))
signal.setitimer(signal.ITIMER_REAL, 0.001, 0.001)
op = MPI.Op.Create(add, commute=True)
for _ in range(10):
    total = np.ones(1, np.int64)
    time.sleep(0.01 * world.rank)
    request = world.Iallreduce(MPI.IN_PLACE, total, op)
    end = time.time() + 0.03
    while time.time() < end:
        world.Get_name()  # which keeps the interpreter's lock
    request.Wait()
    assert total[0] == 2
signal.setitimer(signal.ITIMER_REAL, 0)
assert ticks

assert world.bcast("an object") == "an object"  # leaves attributes for mpi4py's exit hook
if (child := os.fork()) == 0:
    sys.exit(10 + world.rank)
assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 10 + world.rank
world.Barrier()
print("ok")
