// Spawning, connecting, and the nonblocking calls for failures.
#include "check.h"
#include <sys/socket.h>
#include <sys/un.h>

int MPIX_Comm_iagree(MPI_Comm, int *, MPI_Request *), MPIX_Comm_ishrink(MPI_Comm, MPI_Comm *, MPI_Request *);
int MPIX_Comm_revoke(MPI_Comm), MPIX_Comm_is_revoked(MPI_Comm, int *);

static char *program;

static int class_of(int code) { return MPI_Error_class(code, &code), code; }

// sum returns that of the remote group's values, and disconnects.
static int sum(MPI_Comm *inter, int value) {
	int total;
	MPI_Allreduce(&value, &total, 1, MPI_INT, MPI_SUM, *inter);
	MPI_Comm_disconnect(inter);
	return total;
}

static int child(const char *number) {
	MPI_Comm parent;
	int *app, found;
	start();
	MPI_Comm_get_parent(&parent), MPI_Comm_get_attr(WORLD, MPI_APPNUM, &app, &found);
	CHECK(sum(&parent, atoi(number) + 100 * *app) == 2);
	MPI_Comm_get_parent(&parent);
	CHECK(parent == MPI_COMM_NULL);
	return MPI_Finalize();
}

static void spawn(void) {
	MPI_Comm children;
	int codes[3] = {-1, -1, -1};
	start();
	if (rank == 1) // the others' arguments do not count
		MPI_Comm_spawn(program, (char *[]){"child", "7", NULL}, 2, MPI_INFO_NULL, 1, WORLD, &children, codes);
	else
		MPI_Comm_spawn(NULL, NULL, -1, 12345, 1, WORLD, &children, MPI_ERRCODES_IGNORE);
	CHECK(sum(&children, 1) == 14 && (rank == 0 || (codes[0] == MPI_SUCCESS && codes[1] == MPI_SUCCESS && codes[2] == -1)));

	char **argvs[] = {(char *[]){"child", "1", NULL}, (char *[]){"child", "2", NULL}};
	MPI_Comm_spawn_multiple(2, (char *[]){program, program}, argvs, (int[]){1, 2}, (MPI_Info[]){MPI_INFO_NULL, MPI_INFO_NULL}, 0, WORLD, &children, codes);
	CHECK(sum(&children, 1) == 205);

	MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
	CHECK(class_of(MPI_Comm_spawn("/no/such/program", MPI_ARGV_NULL, 1, MPI_INFO_NULL, 0, WORLD, &children, codes)) == MPI_ERR_SPAWN);
	CHECK(rank == 1 || codes[0] == MPI_ERR_SPAWN);
	CHECK(MPI_Comm_spawn(NULL, MPI_ARGV_NULL, 1, MPI_INFO_NULL, 0, WORLD, &children, codes) != MPI_SUCCESS);
}

static void ports(void) {
	char port[MPI_MAX_PORT_NAME], service[40];
	MPI_Comm other;
	MPI_Info hurry;
	int id = getpid();
	start();
	MPI_Bcast(&id, 1, MPI_INT, 0, WORLD), sprintf(service, "ports-%d", id);
	MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
	CHECK(class_of(MPI_Lookup_name(service, MPI_INFO_NULL, port)) == MPI_ERR_NAME);
	MPI_Barrier(WORLD);
	if (rank == 0) {
		MPI_Open_port(MPI_INFO_NULL, port), MPI_Publish_name(service, MPI_INFO_NULL, port);
		MPI_Info_create(&hurry), MPI_Info_set(hurry, "timeout", "0.05");
		CHECK(class_of(MPI_Comm_accept(port, hurry, 0, MPI_COMM_SELF, &other)) == MPI_ERR_PORT);
		MPI_Barrier(WORLD);
		CHECK(MPI_Comm_accept(port, MPI_INFO_NULL, 0, MPI_COMM_SELF, &other) == MPI_SUCCESS);
		CHECK(MPI_Unpublish_name(service, MPI_INFO_NULL, port) == MPI_SUCCESS && MPI_Close_port(port) == MPI_SUCCESS);
	} else {
		MPI_Barrier(WORLD);
		MPI_Lookup_name(service, MPI_INFO_NULL, port);
		CHECK(MPI_Comm_connect(port, MPI_INFO_NULL, 0, MPI_COMM_SELF, &other) == MPI_SUCCESS);
	}
	CHECK(sum(&other, rank) == 1 - rank);
}

static void join(void) {
	struct sockaddr_un address = {AF_UNIX};
	MPI_Comm other;
	int fd = socket(AF_UNIX, SOCK_STREAM, 0), id = getpid();
	start();
	MPI_Bcast(&id, 1, MPI_INT, 0, WORLD), sprintf(address.sun_path + 1, "join-%d", id);
	CHECK(rank == 1 || (!bind(fd, (void *)&address, sizeof address) && !listen(fd, 1)));
	MPI_Barrier(WORLD);
	CHECK(rank == 0 ? (fd = accept4(fd, NULL, NULL, SOCK_NONBLOCK)) >= 0 : !connect(fd, (void *)&address, sizeof address));
	MPI_Comm_join(fd, &other);
	char byte = 'x';
	CHECK(sum(&other, rank) == 1 - rank && (rank == 0 ? write(fd, "y", 1) == 1 : read(fd, &byte, 1) == 1 && byte == 'y'));
}

static void recover(void) {
	MPI_Comm comm, shrunk;
	MPI_Request requests[2];
	int flag, revoked, shrunk_rank;
	start();
	MPI_Comm_dup(WORLD, &comm), MPI_Barrier(WORLD);
	MPIX_Comm_is_revoked(comm, &revoked), MPI_Barrier(WORLD);
	CHECK(!revoked);
	MPIX_Comm_revoke(comm), MPIX_Comm_is_revoked(comm, &revoked);
	flag = rank ? 6 : 3;
	MPIX_Comm_iagree(comm, &flag, &requests[0]), MPIX_Comm_ishrink(comm, &shrunk, &requests[1]);
	MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
	MPI_Comm_rank(shrunk, &shrunk_rank), MPI_Comm_size(shrunk, &size);
	CHECK(revoked && flag == 2 && shrunk_rank == rank && size == 2 && all(shrunk, 1));
}

int main(int argc, char **argv) {
	program = argc > 2 ? argv[2] : argv[0]; // the one to spawn
	if (!strcmp(argv[1], "child"))
		return child(argv[2]);
	CASE(spawn);
	CASE(ports);
	CASE(join);
	CASE(recover);
	return 2;
}
