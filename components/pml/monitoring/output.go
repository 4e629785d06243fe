package monitoring

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
)

func (m *monitor) write(all matrix) error {
	switch m.output {
	case toStdout:
		return writeTo(os.Stdout, all.csv)
	case toStderr:
		return writeTo(os.Stderr, all.csv)
	}
	m.host.Log.Info("writing the matrix", "csv", m.name+".csv", "svg", m.name+".svg")
	return errors.Join(writeFile(m.name+".csv", all.csv), writeFile(m.name+".svg", all.svg))
}

func writeFile(path string, content func(*bufio.Writer)) error {
	file, err := os.Create(path)
	if err == nil {
		err = errors.Join(writeTo(file, content), file.Close())
	}
	if err != nil {
		return fmt.Errorf("writing to pml_monitoring_filename: %w", err)
	}
	return nil
}

// writeTo lets content ignore errors, since the buffer keeps the first.
func writeTo(w io.Writer, content func(*bufio.Writer)) error {
	buffered := bufio.NewWriter(w)
	content(buffered)
	return buffered.Flush()
}

// csv writes the bytes, with a row for each sender and a column for each receiver.
func (m matrix) csv(w *bufio.Writer) {
	line := []byte("from/to")
	for rank := range m {
		line = strconv.AppendInt(append(line, ','), int64(rank), 10)
	}
	_, _ = w.Write(append(line, '\n'))
	for rank, r := range m {
		line = strconv.AppendInt(line[:0], int64(rank), 10)
		for _, c := range r.cells {
			line = strconv.AppendUint(append(line, ','), c.bytes, 10)
		}
		for i := 0; r == nil && i < len(m); i++ {
			line = append(line, ',')
		}
		_, _ = w.Write(append(line, '\n'))
	}
}
