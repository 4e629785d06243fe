package plugin

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/ompi-go/ompi-go/framework/coll"
)

// vet says why a plugin must not be run. Once its path has passed, only this user
// and root could swap the file before it is started.
func (o options) vet(p *plugin) (err error) {
	if err := checkPath(p.path); err != nil {
		return err
	}
	if o.pins == nil && p.framework != coll.Framework.Name { // ranks compare their coll plugins
		return nil
	}
	if p.checksum, err = checksum(p.path); err != nil || o.pins == nil {
		return err
	}
	if file := filepath.Base(p.path); !slices.Contains(o.pins[file], p.checksum) {
		return fmt.Errorf("mca_base_%s does not list %s=%s", checksumsName, file, p.checksum)
	}
	return nil
}

func checksum(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), err
}

// checkPath follows an absolute path as the kernel would, and checks all that it
// passes. A sticky folder such as /tmp may be on the way, since nobody can replace
// another's entry in it, but must not hold the plugin, since anybody can add one.
func checkPath(path string) error {
	const maxLinks = 40
	at, links := "/", 0
	for rest := append([]string{"."}, strings.Split(path, "/")...); len(rest) > 0; {
		next := filepath.Join(at, rest[0])
		if rest = rest[1:]; len(rest) == 0 {
			if _, err := checkEntry(at, false); err != nil {
				return err
			}
		}
		info, err := checkEntry(next, true)
		if err != nil {
			return err
		}
		if info.Mode()&fs.ModeSymlink == 0 {
			if at = next; len(rest) == 0 && (!info.Mode().IsRegular() || info.Mode()&0o111 == 0) {
				return errors.New("it is not an executable file; chmod +x it, or take it away")
			}
			continue
		}
		target, err := os.Readlink(next)
		if err != nil {
			return err
		}
		if links++; links > maxLinks {
			return syscall.ELOOP
		}
		if rest = append(strings.Split(target, "/"), rest...); filepath.IsAbs(target) {
			at = "/"
		}
	}
	return nil
}

func checkEntry(path string, mayBeSticky bool) (fs.FileInfo, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return nil, err
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); ok && stat.Uid != 0 && int(stat.Uid) != os.Geteuid() {
		return nil, fmt.Errorf("%s belongs to user %d, and must belong to you or to root", path, stat.Uid)
	}
	mode := info.Mode()
	if harmless := mode&fs.ModeSymlink != 0 || mayBeSticky && mode.IsDir() && mode&fs.ModeSticky != 0; mode&0o022 != 0 && !harmless {
		return nil, fmt.Errorf("others can write to %s; chmod go-w it, or keep the plugin elsewhere", path)
	}
	return info, nil
}
