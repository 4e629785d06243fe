package mpi_test

import (
	"os"
	"regexp"
	"testing"

	"github.com/ompi-go/ompi-go/mpi"
)

func TestLibraryAndProcessorNames(t *testing.T) {
	if version := mpi.LibraryVersion(); !regexp.MustCompile(`^ompi-go \S+, built with .+$`).MatchString(version) {
		t.Errorf("the version is %q", version)
	}
	wantEqual(t, surely(mpi.ProcessorName()), surely(os.Hostname()))
}
