package launch

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// An outputFile takes ranks' output. It is open only from the first write until their world ends,
// since most ranks print nothing. Its sink's lock guards it.
type outputFile struct {
	path string
	file *os.File
	err  error
}

// file returns the sink for a path, which it creates or empties the first time.
func (p *printer) file(path string) *sink {
	path = filepath.Clean(path)
	if p.files[path] == nil {
		f := &outputFile{path: path, err: os.MkdirAll(filepath.Dir(path), 0o777)} //nolint:gosec // The umask decides, as for the shell's files.
		f.open(os.O_TRUNC)
		f.close()
		p.files[path] = &sink{w: f}
	}
	return p.files[path]
}

func (f *outputFile) open(flag int) {
	if f.err == nil && f.file == nil {
		f.file, f.err = os.OpenFile(f.path, os.O_WRONLY|os.O_CREATE|flag, 0o666) //nolint:gosec // Likewise.
	}
}

func (f *outputFile) Write(text []byte) (int, error) {
	if f.open(os.O_APPEND); f.err != nil {
		return 0, f.err
	}
	return f.file.Write(text)
}

func (f *outputFile) close() {
	if f.file != nil {
		f.file, f.err = nil, f.file.Close()
	}
}

// createFiles makes the first world's files before it starts, given the host of each rank.
func (p *printer) createFiles(hosts []string) error {
	for kind, pattern := range p.options.Files {
		if pattern == "" || kind > 0 && p.options.Merge {
			continue
		}
		for rank, host := range hosts {
			if f, _ := p.file(pattern.Expand(1, rank, len(hosts), host)).w.(*outputFile); f.err != nil {
				return fmt.Errorf("cannot create a file for the ranks' output: %w", f.err)
			}
		}
	}
	return nil
}

// closeFiles closes the files of some ranks. A network's file system may only now say that it is full.
func (p *printer) closeFiles(first, ranks int) (err error) {
	for _, s := range (*p.streams.Load())[2*first:][:2*ranks] {
		for ; s != nil; s = s.also {
			if f, ok := s.to.w.(*outputFile); ok {
				s.to.mu.Lock()
				if f.file != nil {
					f.close()
					err = errors.Join(err, f.err)
				}
				s.to.mu.Unlock()
			}
		}
	}
	return err
}
