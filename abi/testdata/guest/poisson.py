"""PETSc solves a Poisson problem, by iteration and by MUMPS, which is Fortran."""
import numpy as np
from mpi4py import MPI
from petsc4py import PETSc

assert MPI.Get_library_version().startswith("ompi-go")
n = 200
matrix = PETSc.Mat().createAIJ([n, n], nnz=3)
for row in range(*matrix.getOwnershipRange()):
    for column in range(max(row - 1, 0), min(row + 2, n)):
        matrix[row, column] = 2 if column == row else -1
matrix.assemble()
known, right = matrix.createVecs()
known.array[:] = np.cos(np.arange(*known.getOwnershipRange()))
matrix.mult(known, right)

for method, preconditioner, package in ("cg", "gamg", None), ("pipecg", "jacobi", None), ("preonly", "lu", "mumps"):
    solver, found = PETSc.KSP().create(), known.duplicate()
    solver.setOperators(matrix)
    solver.setType(method)
    solver.pc.setType(preconditioner)
    if package:
        solver.pc.setFactorSolverType(package)
    solver.setTolerances(rtol=1e-12)
    solver.solve(right, found)
    assert (found - known).norm() < 1e-6, method
print("ok")
