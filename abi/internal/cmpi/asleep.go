package cmpi

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/ompi-go/ompi-go/internal/core"
)

// asleepOption lets the search for deadlocks ask about the program's threads.
func (l *Library) asleepOption(o *core.Options) { o.Asleep = l.asleep }

// asleep reports whether no thread could make a call while those that are in one wait.
// That is so if the program has promised it, or if each of its threads sleeps until
// another wakes it, as those that wait in MPI do, and the idle workers of OpenMP.
func (l *Library) asleep() bool {
	if l.facts.initialized.Load() != 0 && l.facts.threadLevel < MPI_THREAD_MULTIPLE && !l.life.lingers.Load() {
		return true
	}
	threads, _ := filepath.Glob("/proc/self/task/*")
	for _, thread := range threads {
		if name, _ := os.ReadFile(thread + "/comm"); strings.TrimSpace(string(name)) != "ompi-go" && !awaitsSibling(thread) {
			return false
		}
	}
	return len(threads) > 0
}
