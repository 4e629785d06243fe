// Package textfile reads the files that people write for ompi-go (parameter
// files, hostfiles and rules files), whichever editor or system saved them.
package textfile

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Read returns the file at path, which may be a pipe, or its first limit+1 bytes.
// So a mistaken path, such as a device's, cannot fill the memory.
func Read(path string, limit int) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, int64(limit)+1))
}

// Decode returns data as UTF-8 with "\n" for each line end. It drops byte-order
// marks, also those that joining files has left at the start of a line. Its error
// starts with path and the line.
func Decode(path string, data []byte) ([]byte, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, fmt.Errorf("%s:1: %w", path, err)
	}
	for _, end := range []string{"\r\n", "\r", "\n\uFEFF"} {
		data = bytes.ReplaceAll(data, []byte(end), []byte("\n"))
	}
	if before, _, found := bytes.Cut(data, []byte{0}); found {
		return nil, fmt.Errorf("%s:%d: a NUL byte: this is not text; save the file as UTF-8", path, 1+bytes.Count(before, []byte("\n")))
	}
	return data, nil
}
