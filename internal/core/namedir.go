package core

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/ompi-go/ompi-go/mpierr"
)

// nameDir is mpi_name_dir, where each published name is a file that only its user can read. A job
// that is killed leaves its files, and nobody can tell those from others, so the later publisher wins.
type nameDir string

func (d nameDir) path(service string) string {
	return filepath.Join(string(d), fmt.Sprintf("%x.port", sha256.Sum256([]byte(service))))
}

func (d nameDir) publish(service, port string) error {
	if d == "" {
		return nil
	}
	err := os.MkdirAll(string(d), 0o700)
	var f *os.File
	if err == nil {
		f, err = os.CreateTemp(string(d), "new")
	}
	if err == nil {
		defer os.Remove(f.Name()) //nolint:errcheck // unless it has failed, it has another name by now
		_, err = f.WriteString(port)
		if err = errors.Join(err, f.Close()); err == nil {
			err = os.Rename(f.Name(), d.path(service))
		}
	}
	if err != nil {
		return mpierr.New(mpierr.Service, "mpi_name_dir must name a folder that can be written: %w", err)
	}
	return nil
}

func (d nameDir) lookup(service string) (port string, found bool, _ error) {
	if d == "" {
		return "", false, nil
	}
	f, err := os.Open(d.path(service))
	if errors.Is(err, fs.ErrNotExist) {
		return "", false, nil
	} else if err != nil {
		return "", false, err
	}
	defer f.Close()
	text, err := io.ReadAll(io.LimitReader(f, maxPort))
	return string(text), err == nil, err
}

func (d nameDir) unpublish(service, port string) error {
	if there, _, err := d.lookup(service); there != port {
		return err
	}
	return os.Remove(d.path(service))
}
