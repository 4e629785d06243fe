// Package conf holds the parameter files that come with ompi-go:
// openmpi-mca-params.conf, which lists every parameter with its default, and the
// profiles, which are built in so that "--tune laptop" works wherever a command
// is installed.
package conf

import (
	"embed"
	"strings"
)

//go:generate go run ./internal/paramdoc/generate

//go:embed profiles/*.conf
var profiles embed.FS

// Profiles returns the names of the built-in profiles, sorted.
func Profiles() []string {
	files, _ := profiles.ReadDir("profiles") // the compiler has checked that it is there
	names := make([]string, len(files))
	for i, f := range files {
		names[i] = strings.TrimSuffix(f.Name(), ".conf")
	}
	return names
}

// Profile returns the text of a built-in profile.
func Profile(name string) (text []byte, ok bool) {
	text, err := profiles.ReadFile("profiles/" + name + ".conf")
	return text, err == nil
}
