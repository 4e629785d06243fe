package plugin

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"sync"
)

// output passes on what a plugin prints, a line at a time and under its name.
type output struct {
	name string
	logs io.Writer

	mu      sync.Mutex
	partial []byte
	crash   string // the line that began a Go program's account of its crash
}

func (o *output) Write(text []byte) (int, error) {
	const longestLine = 64 << 10
	o.mu.Lock()
	defer o.mu.Unlock()
	o.partial = append(o.partial, text...)
	for {
		line, rest, whole := bytes.Cut(o.partial, []byte("\n"))
		if !whole && len(line) < longestLine {
			return len(text), nil
		}
		o.print(string(line))
		o.partial = rest
	}
}

// flush prints a last line that has no newline.
func (o *output) flush() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.partial) > 0 {
		o.print(string(o.partial))
		o.partial = nil
	}
}

func (o *output) print(line string) {
	if o.crash == "" && (strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ")) {
		o.crash = line
	}
	_, _ = fmt.Fprintf(o.logs, "%s: %s\n", o.name, line) // a log that cannot be written must not stop the job
}

// crashNote returns what to add to the account of the plugin's end.
func (o *output) crashNote() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.crash == "" {
		return ""
	}
	return fmt.Sprintf(" after %.300s", o.crash)
}
