// Package pmi speaks version 1.1 of the Process Management Interface, the line protocol by which
// ranks find each other through their launcher: mpirun-go, Slurm, Hydra or Flux.
//
// [Client] is a rank's side. On mpirun-go's, each host has a [Server], and the job one [Coordinator].
package pmi

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// MaxLine bounds a request, newline included. A reply may be longer by maxMapped for each rank of
// the job, since the mapping of ranks to nodes comes in one piece, from Slurm as from mpirun-go.
const (
	MaxLine   = 4096
	maxMapped = 32
)

// ErrLongLine reports a line that is over its limit.
var ErrLongLine = errors.New("a PMI line is longer than its limit")

// A LineReader cuts a stream into PMI lines.
type LineReader struct{ r *bufio.Reader }

// NewLineReader reads lines from r.
func NewLineReader(r io.Reader) LineReader { return LineReader{bufio.NewReaderSize(r, MaxLine)} }

// Next returns the next line without its newline.
func (l LineReader) Next(limit int) (string, error) {
	var line strings.Builder
	for {
		part, err := l.r.ReadSlice('\n')
		line.Write(part)
		switch {
		case line.Len() > limit, line.Len() == limit && err != nil:
			return "", fmt.Errorf("%w of %d bytes", ErrLongLine, limit)
		case err == nil:
			return line.String()[:line.Len()-1], nil
		case !errors.Is(err, bufio.ErrBufferFull):
			return "", err
		}
	}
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

func (m message) failed() bool { return m["rc"] != "" && m["rc"] != "0" || m["info"] == "fail" }

func (m message) number(field string) (int, error) {
	n, err := strconv.Atoi(m[field])
	if err != nil {
		return 0, fmt.Errorf("field %s of PMI message %.30q is %.30q, not a number", field, m["cmd"], m[field])
	}
	return n, nil
}
