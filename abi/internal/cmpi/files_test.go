package cmpi

import (
	"path/filepath"
	"testing"
)

func TestViewOfNoDatatypeIsRefused(t *testing.T) {
	p := newProgram(t)
	_, name := memory(p, []byte(filepath.Join(t.TempDir(), "file")+"\x00")...)
	_, native := memory(p, []byte("native\x00")...)
	file, out := memory[Word](p, 0)
	p.ok("MPI_File_open", MPI_COMM_WORLD, name, MPI_MODE_CREATE|MPI_MODE_RDWR, MPI_INFO_NULL, out)
	p.fails(MPI_ERR_TYPE, "MPI_File_set_view", file[0], 0, MPI_DATATYPE_NULL, MPI_INT, native, MPI_INFO_NULL)
	p.fails(MPI_ERR_TYPE, "MPI_File_set_view", file[0], 0, MPI_INT, MPI_DATATYPE_NULL, native, MPI_INFO_NULL)
	p.ok("MPI_File_set_view", file[0], 0, MPI_INT, MPI_INT, native, MPI_INFO_NULL)
	p.ok("MPI_File_close", out)
}
