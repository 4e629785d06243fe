package cmpi

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"strings"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpierr"
	"github.com/ompi-go/ompi-go/params/textfile"
)

// What sites set for ROMIO, outside the program. As there, it is read whenever a file is opened.

const (
	siteHintsPath  = "/etc/romio-hints"
	siteHintsLimit = 1 << 20
)

// withSiteHints adds the hints of a file of "key value" lines to those that the program gives. The first value of a key counts.
func (l *Library) withSiteHints(info mpi.Info) (mpi.Info, error) {
	named := l.getenv("ROMIO_HINTS")
	path := cmp.Or(named, siteHintsPath)
	text, err := textfile.Read(path, siteHintsLimit)
	switch {
	case named == "" && errors.Is(err, fs.ErrNotExist):
		return info, nil
	case len(text) > siteHintsLimit:
		err = errors.New(path + " is longer than 1 MiB")
	case err == nil:
		text, err = textfile.Decode(path, text)
	}
	if err != nil {
		return info, mpierr.New(mpi.ErrInfo, "the file of hints (ROMIO_HINTS): %w", err)
	}
	all := mpi.Info{}
	maps.Copy(all, info)
	for line := range strings.Lines(string(text)) {
		if words := strings.Fields(line); len(words) >= 2 && !strings.HasPrefix(words[0], "#") {
			all[words[0]] = cmp.Or(all[words[0]], words[1])
		}
	}
	return all, nil
}

// withFileSystem gives a name the prefix, such as "lustre:", that the site asks for.
func (l *Library) withFileSystem(name string) string {
	if prefix := l.getenv("ROMIO_FSTYPE_FORCE"); prefix != "" && !strings.Contains(name, ":") {
		return strings.TrimSuffix(prefix, ":") + ":" + name
	}
	return name
}
