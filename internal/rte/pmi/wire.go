// Package pmi speaks version 1.1 of the Process Management Interface, the line protocol by which
// ranks find each other through their launcher: mpirun-go, Slurm, Hydra or Flux.
//
// [Client] is a rank's side and [Server] is mpirun-go's.
package pmi

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// MaxLine bounds a line that either side reads, newline included.
const MaxLine = 4096

// ErrLongLine reports a line that is longer than MaxLine.
var ErrLongLine = fmt.Errorf("a PMI line is longer than %d bytes", MaxLine)

// A LineReader cuts a stream into PMI lines.
type LineReader struct{ r *bufio.Reader }

// NewLineReader reads lines from r.
func NewLineReader(r io.Reader) LineReader { return LineReader{bufio.NewReaderSize(r, MaxLine)} }

// Next returns the next line without its newline.
func (l LineReader) Next() (string, error) {
	line, err := l.r.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) {
		return "", ErrLongLine
	}
	if err != nil {
		return "", err
	}
	return string(line[:len(line)-1]), nil
}

// A message is the key=value fields of one line.
type message map[string]string

// parseMessage splits a line at spaces, and each field at its first "=". A word with no "="
// continues the field before it, as in the error texts that some servers send.
func parseMessage(line string) (message, error) {
	if !strings.HasPrefix(line, "cmd=") {
		return nil, fmt.Errorf("%.60q is not a PMI-1 message", line)
	}
	m := message{}
	last := ""
	for word := range strings.SplitSeq(line, " ") {
		key, value, ok := strings.Cut(word, "=")
		switch {
		case ok:
			m[key], last = value, key
		case word != "":
			m[last] += " " + word
		}
	}
	return m, nil
}

func (m message) failed() bool { return m["rc"] != "" && m["rc"] != "0" }

func (m message) number(field string) (int, error) {
	n, err := strconv.Atoi(m[field])
	if err != nil {
		return 0, fmt.Errorf("field %s of PMI message %.30q is %.30q, not a number", field, m["cmd"], m[field])
	}
	return n, nil
}
