package main

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"debug/elf"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/ompi-go/ompi-go/internal/cabi"
	"github.com/ompi-go/ompi-go/internal/prefix"
)

// nfpm is run by its version, which keeps its many modules out of the programs that import ours.
const nfpm = "github.com/goreleaser/nfpm/v2/cmd/nfpm@v2.45.2"

func (t *tree) writeTarball(folder string) error {
	entries, err := t.entries()
	if err != nil {
		return err
	}
	top := "ompi-go-" + t.version
	file, err := os.Create(filepath.Join(folder, fmt.Sprintf("%s-%s-%s.tar.gz", top, runtime.GOOS, runtime.GOARCH)))
	if err != nil {
		return err
	}
	compressed := gzip.NewWriter(file)
	archive, now := tar.NewWriter(compressed), time.Now().Truncate(time.Second)
	for _, e := range entries {
		header := tar.Header{Name: top + "/" + e.name, Mode: int64(e.mode), ModTime: now, Typeflag: tar.TypeSymlink, Linkname: e.target}
		var content []byte
		if e.target == "" {
			content, err = os.ReadFile(t.path(e.name))
			header.Typeflag, header.Size = tar.TypeReg, int64(len(content))
		}
		if err = cmp.Or(err, archive.WriteHeader(&header)); err == nil {
			_, err = archive.Write(content)
		}
		if err != nil {
			break
		}
	}
	if err := errors.Join(err, archive.Close(), compressed.Close(), file.Close()); err != nil {
		return err
	}
	fmt.Println("dist: wrote", file.Name())
	return nil
}

// The .deb keeps the tree in a folder of its own, where the loader does not look. What it
// puts elsewhere has ompi-go in its name, as Debian's MPIs have theirs, and it sets no alternative.
const (
	debRoot   = "/usr/lib/ompi-go"
	debEtc    = "/etc/ompi-go"
	debSuffix = ".ompi-go"
)

// A debFile is one of the contents in nfpm's configuration.
type debFile struct {
	Source      string `json:"src"`
	Destination string `json:"dst"`
	Type        string `json:"type,omitempty"`
	Info        struct {
		Mode fs.FileMode `json:"mode,omitempty"`
	} `json:"file_info"`
}

func debLink(path, target string) debFile {
	f := debCopy(path, target, fs.ModePerm)
	f.Type = "symlink"
	return f
}

func debCopy(path, source string, mode fs.FileMode) debFile {
	f := debFile{Source: source, Destination: path}
	f.Info.Mode = mode
	return f
}

func (t *tree) debContents(scratch string) ([]debFile, error) {
	entries, err := t.entries()
	if err != nil {
		return nil, err
	}
	inTree := func(names ...string) string { return filepath.Join(debRoot, filepath.Join(names...)) }
	pc := filepath.Join(scratch, "ompi-go.pc") // through a link, it would not find the tree
	files := []debFile{
		debCopy("/usr/lib/pkgconfig/ompi-go.pc", pc, 0o644),
		debLink(inTree(prefix.Etc), debEtc),
		debLink("/usr/share/doc/ompi-go", inTree(docDir)),
		debLink("/usr/share/modules/modulefiles/ompi-go", inTree(moduleFile)),
	}
	for _, e := range entries {
		f := debCopy(inTree(e.name), t.path(e.name), e.mode)
		if e.target != "" {
			f = debLink(inTree(e.name), e.target)
		} else if e.name == parameterFile {
			f.Destination, f.Type = filepath.Join(debEtc, prefix.ParameterFile), "config|noreplace"
		}
		files = append(files, f)
	}
	for _, c := range commands {
		for _, name := range c.names() {
			public := name
			if !strings.HasSuffix(name, "-go") {
				public += debSuffix
			}
			files = append(files, debLink("/usr/bin/"+public, inTree(prefix.Bin, name)), debLink("/usr/share/man/man1/"+public+".1", inTree(manDir, c.name+".1")))
		}
		if !c.isCompiler() {
			files = append(files, debLink("/usr/"+bashDir+"/"+c.name, inTree(bashDir, c.name)),
				debLink("/usr/share/zsh/vendor-completions/_"+c.name, inTree(zshDir, "_"+c.name)))
		}
	}
	return files, os.WriteFile(pc, []byte(pkgconfig(debRoot, t.version)), 0o644)
}

// neededGlibc returns the newest version of the C library that the tree's libraries ask for.
func (t *tree) neededGlibc() (string, error) {
	newest := "2.0"
	for _, name := range []string{cabi.Core, cabi.Standard.Library} {
		file, err := elf.Open(t.path(prefix.Lib, name))
		if err != nil {
			return "", err
		}
		symbols, err := file.ImportedSymbols()
		if err := errors.Join(err, file.Close()); err != nil {
			return "", err
		}
		for _, s := range symbols {
			if number, found := strings.CutPrefix(s.Version, "GLIBC_"); found && version.Compare("go"+number, "go"+newest) > 0 {
				newest = number
			}
		}
	}
	return newest, nil
}

func (t *tree) writeDeb(folder, scratch string) error {
	contents, err := t.debContents(scratch)
	if err != nil {
		return err
	}
	glibc, err := t.neededGlibc()
	if err != nil {
		return err
	}
	config, err := json.Marshal(map[string]any{
		"name": "ompi-go", "version": t.version, "arch": runtime.GOARCH, "section": "science", "contents": contents,
		"maintainer": cmp.Or(os.Getenv("DEBEMAIL"), "ompi-go"),
		"description": "MPI library written in Go\nIt has a launcher, compiler wrappers, and libraries that run programs\n" +
			"which were built for MPICH, for Open MPI or for the standard's interface.",
		"depends": []string{"libc6 (>= " + glibc + ")"}, "recommends": []string{"openssh-client"}, "suggests": []string{"gcc", "g++", "libfabric1"},
	})
	if err != nil {
		return err
	}
	path, deb := filepath.Join(scratch, "nfpm.json"), filepath.Join(folder, fmt.Sprintf("ompi-go_%s_%s.deb", t.version, runtime.GOARCH))
	if err := os.WriteFile(path, config, 0o644); err != nil {
		return err
	}
	if _, err := output([]string{"CGO_ENABLED=0"}, "go", "run", nfpm, "package", "--config", path, "--target", deb); err != nil {
		return err
	}
	fmt.Println("dist: wrote", deb)
	return nil
}
