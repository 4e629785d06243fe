// MPICH's C++ bindings, and an error handler that throws.
#include "check.h"
#include <stdexcept>

static void throw_code(MPI_Comm *, int *code, ...) { throw *code; }
static void throw_name(MPI::Comm &comm, int *, ...) { throw std::runtime_error(comm == MPI::COMM_WORLD ? "world" : "other"); }

static void add(const void *in, void *inout, int count, const MPI::Datatype &type) {
	CHECK(count == 1 && type == MPI::INT);
	*static_cast<int *>(inout) += *static_cast<const int *>(in);
}

static int copy_next(const MPI::Comm &, int, void *, void *value, void *copy, bool &keep) {
	*static_cast<char **>(copy) = static_cast<char *>(value) + 1, keep = true;
	return MPI::SUCCESS;
}

static int count_deletion(MPI::Comm &, int, void *, void *deleted) { return ++*static_cast<int *>(deleted), MPI::SUCCESS; }

int main(int argc, char **argv) {
	MPI::Init(argc, argv);
	MPI::Intracomm &world = MPI::COMM_WORLD;
	int sum = 1, deleted = 0, caught = 0;

	MPI::Op op;
	op.Init(add, true);
	world.Allreduce(MPI::IN_PLACE, &sum, 1, MPI::INT, op), op.Free();
	CHECK(sum == 2);

	char text[] = "ab", *value;
	int key = MPI::Comm::Create_keyval(copy_next, count_deletion, &deleted);
	world.Set_attr(key, text);
	MPI::Intracomm copy = world.Dup();
	CHECK(copy.Get_attr(key, &value) && *value == 'b');
	copy.Free(), CHECK(deleted == 1);

	MPI_Errhandler plain;
	MPI_Comm_create_errhandler(throw_code, &plain), MPI_Comm_set_errhandler(WORLD, plain);
	try {
		MPI_Send(&sum, 1, MPI_INT, 99, 0, WORLD);
	} catch (int code) {
		caught += MPI::Get_error_class(code) == MPI_ERR_RANK;
	}
	world.Set_errhandler(MPI::Comm::Create_errhandler(throw_name));
	try {
		world.Send(&sum, 1, MPI::INT, 99, 0);
	} catch (std::runtime_error &e) {
		caught += !strcmp(e.what(), "world");
	}
	world.Set_errhandler(MPI::ERRORS_THROW_EXCEPTIONS);
	try {
		world.Dup().Send(&sum, 1, MPI::INT, 99, 0);
	} catch (MPI::Exception &e) {
		caught += e.Get_error_class() == MPI::ERR_RANK;
	}
	CHECK(caught == 3 && all(WORLD, 1));
	MPI::Finalize();
	puts("ok");
}
