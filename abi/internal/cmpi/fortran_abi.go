package cmpi

import (
	"bytes"
	"maps"
	"slices"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpierr"
)

// What MPI 5 lets Fortran bindings ask and tell. Our Fortran types are fixed, as gfortran's
// defaults, so telling succeeds only if it agrees.

func abiInfo() mpi.Info {
	return mpi.Info{"mpi_aint_size": "8", "mpi_count_size": "8", "mpi_offset_size": "8"}
}

func fortranInfo() mpi.Info {
	info := mpi.Info{"mpi_logical_size": "4", "mpi_integer_size": "4", "mpi_real_size": "4", "mpi_double_precision_size": "8"}
	for _, name := range []string{
		"logical1", "logical2", "logical4", "logical8", "logical16", "integer1", "integer2", "integer4", "integer8", "integer16",
		"real2", "real4", "real8", "real16", "complex4", "complex8", "complex16", "complex32", "double_complex",
	} {
		info["mpi_"+name+"_supported"] = "true"
	}
	return info
}

// checkFortranInfo looks only at sizes: a compiler may lack types that we have.
func checkFortranInfo(info mpi.Info) error {
	ours := fortranInfo()
	for _, key := range slices.Sorted(maps.Keys(info)) {
		if size, known := ours[key]; known && size != "true" && info[key] != size {
			return mpierr.New(mpierr.ABI, "%s is %s in this library, and cannot be %s", key, size, info[key])
		}
	}
	return nil
}

// fortranBooleans returns the bytes of .TRUE. and .FALSE. in a LOGICAL of the given size.
func fortranBooleans(size int, atTrue, atFalse Word) (yes, no []byte, _ error) {
	if !slices.Contains([]int{1, 2, 4, 8, 16}, size) {
		return nil, nil, mpierr.New(mpi.ErrArg, "no LOGICAL has %d bytes", size)
	}
	if atTrue == 0 || atFalse == 0 {
		return nil, nil, errNull
	}
	yes = make([]byte, size)
	yes[0] = 1
	return yes, make([]byte, size), nil
}

func getFortranBooleans(size int, atTrue, atFalse Word) (isSet bool, _ error) {
	yes, no, err := fortranBooleans(size, atTrue, atFalse)
	copy(array[byte](atTrue, len(yes)), yes)
	copy(array[byte](atFalse, len(no)), no)
	return err == nil, err
}

func checkFortranBooleans(size int, atTrue, atFalse Word) error {
	yes, no, err := fortranBooleans(size, atTrue, atFalse)
	if err == nil && (!bytes.Equal(array[byte](atTrue, size), yes) || !bytes.Equal(array[byte](atFalse, size), no)) {
		return mpierr.New(mpierr.ABI, ".TRUE. is 1 and .FALSE. is 0 in this library; have the compiler use those")
	}
	return err
}
