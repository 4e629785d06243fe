// Package native names addresses in this process's machine code, from the symbols and the
// DWARF of its files. Only the C library imports it, which keeps those readers out of Go programs.
package native

import (
	"fmt"
	"os"
	"path"
	"strings"
	"sync"

	"github.com/ompi-go/ompi-go/internal/callsite"
)

// Namer remembers what it has read. The zero Namer is ready, and any goroutine may use it.
type Namer struct {
	mu       sync.Mutex
	binaries map[string]*binary
	frames   map[uintptr]callsite.Frame
}

// Frame names the call that returns to an address, as far as its file tells.
func (n *Namer) Frame(address uintptr) callsite.Frame {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.frames == nil {
		n.binaries, n.frames = map[string]*binary{}, map[uintptr]callsite.Frame{}
	}
	frame, known := n.frames[address]
	if !known {
		frame = n.find(uint64(address) - 1) // which is within the call
		n.frames[address] = frame
	}
	return frame
}

func (n *Namer) find(address uint64) callsite.Frame {
	file, offset := mappingOf(address)
	if file == "" {
		return callsite.Frame{File: fmt.Sprintf("%#x", address)}
	}
	if n.binaries[file] == nil {
		n.binaries[file] = readBinary(file)
	}
	b := n.binaries[file]
	pc := b.addressOf(offset)
	frame := b.frameAt(pc)
	if frame.Line == 0 {
		frame.File = fmt.Sprintf("%s+%#x", path.Base(file), pc)
	}
	return frame
}

// mappingOf returns the file that is mapped at an address, or "", and the offset in it.
func mappingOf(address uint64) (file string, offset uint64) {
	maps, _ := os.ReadFile("/proc/self/maps") // without it, an address is all that can be said
	for line := range strings.Lines(string(maps)) {
		var start, end uint64
		var rights string
		if _, err := fmt.Sscanf(line, "%x-%x %s %x", &start, &end, &rights, &offset); err != nil || address < start || address >= end {
			continue
		}
		if _, name, found := strings.Cut(line, "/"); found {
			return "/" + strings.TrimSuffix(name, "\n"), offset + address - start
		}
	}
	return "", 0
}
