package plugin

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/coll"
	"github.com/ompi-go/ompi-go/framework/registry"
	"github.com/ompi-go/ompi-go/internal/rte/inherit"
	"github.com/ompi-go/ompi-go/params/mca"
)

const (
	pathName      = "component_path"
	checksumsName = "component_checksums"
)

// options are the parameters that steer plugins.
type options struct {
	scope   *mca.Scope
	folders []string
	pins    map[string][]string // by file name
	timeout time.Duration
}

func declare(set *mca.Set, sources mca.Sources) options {
	o := options{scope: set.Scope("mca", "base")}
	path := o.scope.String(pathName, "~/.openmpi/components:/usr/local/lib/ompi-go",
		"Folders, separated by colons, in which executables named mca_btl_NAME and mca_coll_NAME are found as plugins; the leftmost wins.", mca.Level(3))
	pins := o.scope.List(checksumsName, nil,
		"The only plugins that may be started, each as FILENAME=SHA256. Empty allows any.", mca.Level(3))
	o.timeout = o.scope.Duration("component_timeout", 10*time.Second,
		"How long a plugin may take to start or to answer before it is killed.", mca.Range(int(time.Millisecond), int(1000*time.Hour)), mca.Level(5))

	given := o.scope.IsSet(pathName)
	for _, folder := range filepath.SplitList(path) {
		if rest, ok := strings.CutPrefix(folder, "~/"); ok {
			folder = ""
			if home := inherit.Getenv(sources.Environ, "HOME"); filepath.IsAbs(home) {
				folder = filepath.Join(home, rest)
			}
		}
		switch {
		case folder == "", !given && sources.NoFiles:
		case filepath.IsAbs(folder):
			o.folders = append(o.folders, folder)
		default:
			o.scope.Reject(pathName, fmt.Errorf("%q would depend on where each rank runs; give the folder's full path", folder))
		}
	}
	for _, pin := range pins {
		file, sum, _ := strings.Cut(pin, "=")
		if decoded, err := hex.DecodeString(sum); err != nil || len(decoded) != sha256.Size || !strings.HasPrefix(file, "mca_") {
			o.scope.Reject(checksumsName, fmt.Errorf("%q is not a plugin's file name, =, and the 64 digits that sha256sum prints", pin))
		}
		if o.pins == nil {
			o.pins = map[string][]string{}
		}
		o.pins[file] = append(o.pins[file], strings.ToLower(sum))
	}
	return o
}

// find lists the folders, and does no more.
func (o options) find(compiledIn []framework.Factory) (found []*plugin) {
	for _, folder := range o.folders {
		entries, err := os.ReadDir(folder)
		absent := errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission)
		if err != nil && (!absent || o.scope.IsSet(pathName)) {
			o.scope.Warn(pathName, err.Error())
		}
		for _, entry := range entries {
			p := named(entry.Name())
			if p == nil || entry.IsDir() || slices.ContainsFunc(found, func(other *plugin) bool { return other.prefix() == p.prefix() }) {
				continue
			}
			switch p.path = filepath.Join(folder, entry.Name()); {
			case p.framework != btl.Framework.Name && p.framework != coll.Framework.Name:
				o.scope.Warn(pathName, fmt.Sprintf("ignoring %s: only btl and coll components can be plugins", p.path))
			case p.name == "base" || slices.ContainsFunc(compiledIn, p.hiddenBy):
				o.scope.Warn(pathName, fmt.Sprintf("ignoring %s: the program has its own %s %s", p.path, p.framework, p.name))
			default:
				found = append(found, p)
			}
		}
	}
	return found
}

// named returns the plugin that a file's name stands for, or nil. Open MPI's
// mca_btl_tcp.so and an editor's backup stand for none.
func named(file string) *plugin {
	rest, ok := strings.CutPrefix(file, "mca_")
	frameworkName, name, _ := strings.Cut(rest, "_")
	if !ok || !registry.ValidName(frameworkName) || !registry.ValidName(name) {
		return nil
	}
	return &plugin{framework: frameworkName, name: name}
}

func (p *plugin) hiddenBy(f framework.Factory) bool {
	return f.Framework() == p.framework && (f.Info().Name == p.name || slices.Contains(f.Info().Aliases, p.name))
}
