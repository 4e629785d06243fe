// Gen writes the files that are made from calls.txt. It runs in the folder abi.
package main

import (
	"log"
	"os"

	"github.com/ompi-go/ompi-go/abi/internal/table"
)

func main() {
	files, err := table.Files()
	if err != nil {
		log.Fatal(err)
	}
	for path, content := range files {
		if err := os.WriteFile(path, content, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}
