// Package cluster makes hosts of Linux namespaces for tests, and runs real sshd, Slurm, Hydra and
// Open MPI's mpirun on them. It needs root, so tests that use it carry the build tag "cluster".
//
//	c := cluster.New(t, "a", "b")
//	c.StartSlurm()
//	c.Hosts[0].Command(t, "srun", "--mpi=pmi2", "-N2", program).Run().OK()
//
// Each host has its own network, name, processes and mounts, and sees the machine's files. No route
// leads out of the cluster. All of it ends with the test, even a test that is killed.
package cluster
