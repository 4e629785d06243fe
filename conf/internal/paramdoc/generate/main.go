// Command generate writes the files of package paramdoc. It runs in conf.
package main

import (
	"log"
	"os"
	"path/filepath"

	"github.com/ompi-go/ompi-go/conf/internal/paramdoc"
)

func main() {
	files, err := paramdoc.Files()
	if err != nil {
		log.Fatal(err)
	}
	for path, text := range files {
		if err := os.WriteFile(filepath.Join("..", path), []byte(text), 0o644); err != nil { //nolint:gosec // sources, for all to read
			log.Fatal(err)
		}
	}
}
