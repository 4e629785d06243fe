package main

import (
	"bytes"
	"os"
	"testing"

	"github.com/ompi-go/ompi-go/abi/internal/table"
)

func TestGeneratedFilesAreFresh(t *testing.T) {
	files, err := table.Files()
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range files {
		if got, err := os.ReadFile(path); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s is stale (%v); run go generate ./abi", path, err)
		}
	}
}
