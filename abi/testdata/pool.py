"""Has mpi4py.futures spawn a pool of workers, twice."""
import os

from mpi4py import MPI
from mpi4py.futures import MPIPoolExecutor


def work(n):
    return n * n, os.getpid(), MPI.Get_library_version().startswith("ompi-go")


if __name__ == "__main__":
    for _ in range(2):
        with MPIPoolExecutor(max_workers=2) as pool:
            squares, workers, ours = zip(*pool.map(work, range(20)))
            assert pool.num_workers == 2 and isinstance(pool.submit(divmod, 1, 0).exception(), ZeroDivisionError)
        assert squares == tuple(n * n for n in range(20)) and os.getpid() not in workers and all(ours)
    print("ok")
