//go:build !linux

package progress

// yieldCPU has no system call to make here: the waiter spins until it sleeps.
func yieldCPU() {}

func yieldIsTaken() bool { return false }

func migrate() {}
