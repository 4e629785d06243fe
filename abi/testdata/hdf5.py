"""Writes or reads one array through parallel HDF5. Each rank has some columns of every row."""
import sys

import h5py
import numpy as np
from mpi4py import MPI

action, name = sys.argv[1:]
world = MPI.COMM_WORLD
whole = np.arange(300 * 1000, dtype="f8").reshape(300, 1000)
mine = np.s_[:, 1000 * world.rank // world.size : 1000 * (world.rank + 1) // world.size]

if action == "write":
    with h5py.File(name, "w", driver="mpio", comm=world) as file:
        for layout, chunks in ("plain", None), ("chunked", (64, 64)):
            array = file.create_dataset(layout, whole.shape, "f8", chunks=chunks)
            with array.collective:
                array[mine] = whole[mine]

wrong = 0
with h5py.File(name, "r", driver="mpio", comm=world) as file:
    for array in file["plain"], file["chunked"]:
        with array.collective:
            wrong += (array[mine] != whole[mine]).sum()
wrong = world.reduce(wrong)
if world.rank == 0:
    print("ompi-go:" if MPI.Get_library_version().startswith("ompi-go") else "MPICH:", wrong, "wrong")
