package cmpi

import (
	"runtime"
	"sync"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpierr"
)

// The datatypes of Fortran's selected_int_kind and selected_real_kind, as gfortran has them.

var integerKinds = []struct {
	digits  int
	integer handle
}{{2, MPI_INTEGER1}, {4, MPI_INTEGER2}, {9, MPI_INTEGER4}, {18, MPI_INTEGER8}, {38, MPI_INTEGER16}}

var floatKinds = []struct {
	digits, exponent int
	real, complex    handle
}{
	{6, 37, MPI_REAL4, MPI_COMPLEX8},
	{15, 307, MPI_REAL8, MPI_COMPLEX16},
	{18, 4931, MPI_LONG_DOUBLE, MPI_C_LONG_DOUBLE_COMPLEX}, // only on x86
	{33, 4931, MPI_REAL16, MPI_COMPLEX32},
}

// fortranTypes are those that have been asked for. They cannot be freed, so each is made once.
type fortranTypes struct {
	mu   sync.Mutex
	made map[[3]int]handle // by the combiner and its integers
}

func (m *contents) fortranKind() bool {
	return MPI_COMBINER_F90_REAL <= m.combiner && m.combiner <= MPI_COMBINER_F90_INTEGER
}

func (l *Library) fortranInteger(digits int) (handle, error) {
	for _, k := range integerKinds {
		if digits <= k.digits {
			return l.fortranType(k.integer, MPI_COMBINER_F90_INTEGER, digits), nil
		}
	}
	return 0, mpierr.New(mpi.ErrArg, "no integer has %d digits", digits)
}

func (l *Library) fortranFloat(combiner, digits, exponent int) (handle, error) {
	if digits == MPI_UNDEFINED && exponent == MPI_UNDEFINED {
		return 0, mpierr.New(mpi.ErrArg, "the precision and the range are both MPI_UNDEFINED")
	}
	for _, k := range floatKinds {
		switch {
		case digits > k.digits || exponent > k.exponent || k.real == MPI_LONG_DOUBLE && runtime.GOARCH != "amd64":
		case combiner == MPI_COMBINER_F90_REAL:
			return l.fortranType(k.real, combiner, digits, exponent), nil
		default:
			return l.fortranType(k.complex, combiner, digits, exponent), nil
		}
	}
	return 0, mpierr.New(mpi.ErrArg, "no real has the precision %d and the range %d", digits, exponent)
}

func (l *Library) fortranType(like handle, combiner int, integers ...int) handle {
	key := [3]int{combiner}
	copy(key[1:], integers)
	f := &l.fortran
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.made == nil {
		f.made = map[[3]int]handle{}
	}
	if _, found := f.made[key]; !found {
		t := &typeObject{object: object{kind: typeKind}, Type: l.types.find(like).Type, made: &contents{combiner: combiner}}
		t.made.numbers[cInt] = integers
		t.handle = l.types.add(t)
		l.facts.addType(t)
		f.made[key] = t.handle
	}
	return f.made[key]
}
