package cmpi

import (
	"fmt"
	"os"
	"syscall"
)

// awaitsSibling reports whether a thread waits with no timeout, for a futex that no other process has.
func awaitsSibling(thread string) bool {
	const wait, waitBitset, private, realtime = 0, 9, 128, 256
	text, _ := os.ReadFile(thread + "/syscall")
	var call, address, op, value, timeout uint64
	_, err := fmt.Sscan(string(text), &call, &address, &op, &value, &timeout)
	op = uint64(uint32(op)) &^ realtime
	return err == nil && call == syscall.SYS_FUTEX && (op == wait|private || op == waitBitset|private) && timeout == 0
}
