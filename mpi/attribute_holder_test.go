package mpi_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/ompi-go/ompi-go/mpi"
)

func TestAttributesOnOwnObjects(t *testing.T) {
	type mesh struct{ mpi.Attributes }
	var deleted []int
	key := &mpi.Keyval[*mesh, int]{
		OnDup:    func(_ *mesh, v int) (int, bool, error) { return v + 1, true, nil },
		OnDelete: func(_ *mesh, v int) error { deleted = append(deleted, v); return nil },
	}
	var old, duplicate mesh
	err := errors.Join(key.Set(&old, 1), old.CopyAttributes(&duplicate), duplicate.DeleteAttributes(), old.DeleteAttributes())
	if err != nil || !slices.Equal(deleted, []int{2, 1}) {
		t.Errorf("deleted %v, with the error %v", deleted, err)
	}
	if err := old.CopyAttributes(nil); !errors.Is(err, mpi.ErrArg) {
		t.Errorf("copying to nil: %v", err)
	}
}
