package cmpi

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/ompi-go/ompi-go/internal/core"
)

func (l *Library) tellOfThreads(o *core.Options) { o.Asleep = l.asleep }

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

// awaitsSibling reports whether a thread waits with no timeout, for a futex that no other process has.
func awaitsSibling(thread string) bool {
	const wait, waitBitset, private, realtime = 0, 9, 128, 256
	text, _ := os.ReadFile(thread + "/syscall")
	var call, address, op, value, timeout uint64
	_, err := fmt.Sscan(string(text), &call, &address, &op, &value, &timeout)
	op = uint64(uint32(op)) &^ realtime
	return err == nil && call == syscall.SYS_FUTEX && (op == wait|private || op == waitBitset|private) && timeout == 0
}
