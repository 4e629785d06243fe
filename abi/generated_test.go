package main

import (
	"bytes"
	"os"
	"testing"

	"github.com/ompi-go/ompi-go/abi/internal/table"
	"github.com/ompi-go/ompi-go/internal/cabi"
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

func TestEveryInterfaceCanTranslateTheTable(t *testing.T) {
	for _, abi := range cabi.All {
		if _, err := frontSource(abi); err != nil {
			t.Errorf("%s: %v", abi.Name, err)
		}
	}
}
