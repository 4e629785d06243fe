! MPICH's three Fortran bindings: compile with -DHEADER, -DF08 or neither.
#ifdef F08
#define HANDLE(kind) type(kind)
#define STATUS type(MPI_Status) :: status
#else
#define HANDLE(kind) integer
#define STATUS integer :: status(MPI_STATUS_SIZE)
#endif
#define CHECK(holds) if (.not. (holds)) error stop __LINE__

module callbacks
#if defined F08
  use mpi_f08
#elif !defined HEADER
  use mpi
#endif
  use iso_c_binding
  implicit none
#ifdef HEADER
  include 'mpif.h'
#endif
  integer :: deleted = 0, handled = 0, requests_freed = 0
  integer, volatile :: signals = 0
contains
  subroutine add(in, inout, n, datatype)
    integer :: n
    HANDLE(MPI_Datatype) :: datatype
#ifdef F08
    type(c_ptr), value :: in, inout
    double precision, pointer :: x(:), y(:)
    call c_f_pointer(in, x, [n])
    call c_f_pointer(inout, y, [n])
    y = x + y
#else
    double precision :: in(n), inout(n)
    inout = in + inout
#endif
    CHECK(datatype == MPI_DOUBLE_PRECISION)
  end subroutine

  subroutine copy_doubled(comm, key, extra, value, copy, keep, e)
    HANDLE(MPI_Comm) :: comm
    integer :: key, e
    integer(MPI_ADDRESS_KIND) :: extra, value, copy
    logical :: keep
    copy = 2 * value + extra; keep = .true.; e = MPI_SUCCESS
  end subroutine

  subroutine note_deletion(comm, key, value, extra, e)
    HANDLE(MPI_Comm) :: comm
    integer :: key, e
    integer(MPI_ADDRESS_KIND) :: value, extra
    deleted = int(value); e = MPI_SUCCESS
  end subroutine

  subroutine note_error(comm, code)
    HANDLE(MPI_Comm) :: comm
    integer :: code, e
    CHECK(comm == MPI_COMM_WORLD)
    call MPI_Error_class(code, handled, e)
  end subroutine

  subroutine query(extra, status, e)
    integer(MPI_ADDRESS_KIND) :: extra
    STATUS
    integer :: e
    call MPI_Status_set_elements(status, MPI_INTEGER, int(extra), e)
  end subroutine

  subroutine free_request(extra, e)
    integer(MPI_ADDRESS_KIND) :: extra
    integer :: e
    requests_freed = requests_freed + 1; e = MPI_SUCCESS
  end subroutine

  subroutine cancel(extra, complete, e)
    integer(MPI_ADDRESS_KIND) :: extra
    logical :: complete
    integer :: e
    e = merge(MPI_ERR_OTHER, MPI_SUCCESS, complete)
  end subroutine

  subroutine note_signal()
    signals = signals + 1
  end subroutine
end module

program bindings
  use callbacks
  implicit none
  integer, parameter :: sigalrm = 14
  integer :: e, rank, key, n, got
  integer(MPI_ADDRESS_KIND) :: value, extra = 7
  integer(selected_int_kind(15)) :: long
  double precision :: pair(2), memory(4)
  real(selected_real_kind(30)) :: quad
  complex(selected_real_kind(10)) :: z
  logical :: found
  STATUS
  HANDLE(MPI_Comm) :: copy
  HANDLE(MPI_Datatype) :: datatype
  HANDLE(MPI_Errhandler) :: handler
  HANDLE(MPI_Op) :: op
  HANDLE(MPI_Request) :: requests(2)
  HANDLE(MPI_Win) :: win

  call MPI_Init(e)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, e)
  call MPI_Irecv(got, 1, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, requests(1), e)
  call MPI_Isend(rank, 1, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, requests(2), e)
  call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, e)
  call MPI_Sendrecv(got, 1, MPI_INTEGER, 1 - rank, 0, n, 1, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE, e)
  CHECK(n == rank)

  call MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, value, found, e)
  CHECK(found .and. value >= 32767 .and. value <= huge(e))
  call MPI_Comm_create_keyval(copy_doubled, note_deletion, key, extra, e)
  call MPI_Comm_set_attr(MPI_COMM_WORLD, key, 5_MPI_ADDRESS_KIND, e)
  call MPI_Comm_dup(MPI_COMM_WORLD, copy, e)
  call MPI_Comm_get_attr(copy, key, value, found, e)
  call MPI_Comm_free(copy, e)
  CHECK(found .and. value == 17 .and. deleted == 17)
  call MPI_Win_create(memory, 32_MPI_ADDRESS_KIND, 8, MPI_INFO_NULL, MPI_COMM_WORLD, win, e)
  call MPI_Win_get_attr(win, MPI_WIN_SIZE, value, found, e)
  CHECK(found .and. value == 32)
  call MPI_Win_free(win, e)

  pair = [10 + rank, rank]
  call MPI_Allreduce(MPI_IN_PLACE, pair, 1, MPI_2DOUBLE_PRECISION, MPI_MAXLOC, MPI_COMM_WORLD, e)
  call MPI_Op_create(add, .true., op, e)
  call MPI_Allreduce(MPI_IN_PLACE, pair, 2, MPI_DOUBLE_PRECISION, op, MPI_COMM_WORLD, e)
  call MPI_Op_free(op, e)
  CHECK(all(pair == [22, 2]))

  quad = 1 + epsilon(quad)
  call MPI_Allreduce(MPI_IN_PLACE, quad, 1, MPI_REAL16, MPI_SUM, MPI_COMM_WORLD, e)
  call MPI_Type_match_size(MPI_TYPECLASS_REAL, 16, datatype, e)
  call MPI_Allreduce(MPI_IN_PLACE, quad, 1, datatype, MPI_SUM, MPI_COMM_WORLD, e)
  call MPI_Type_create_f90_real(30, MPI_UNDEFINED, datatype, e)
  call MPI_Allreduce(MPI_IN_PLACE, quad, 1, datatype, MPI_SUM, MPI_COMM_WORLD, e)
  CHECK(quad == 8 * (1 + epsilon(quad)))
  z = (0, 1); long = 2_8**40
  call MPI_Type_create_f90_complex(10, MPI_UNDEFINED, datatype, e)
  call MPI_Allreduce(MPI_IN_PLACE, z, 1, datatype, MPI_PROD, MPI_COMM_WORLD, e)
  call MPI_Type_create_f90_integer(15, datatype, e)
  call MPI_Allreduce(MPI_IN_PLACE, long, 1, datatype, MPI_SUM, MPI_COMM_WORLD, e)
  CHECK(z == (-1, 0) .and. long == 2_8**41)

  call MPI_Grequest_start(query, free_request, cancel, extra, requests(1), e)
  call MPI_Cancel(requests(1), e)
  call MPI_Grequest_complete(requests(1), e)
  call MPI_Wait(requests(1), status, e)
  call MPI_Get_count(status, MPI_INTEGER, n, e)
  CHECK(n == 7 .and. requests_freed == 1)

  call MPI_Comm_create_errhandler(note_error, handler, e)
  call MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler, e)
  call MPI_Send(rank, 1, MPI_INTEGER, 99, 0, MPI_COMM_WORLD, e)
  CHECK(handled == MPI_ERR_RANK)

  ! The peer signals this rank while it waits in MPI.
  call signal(sigalrm, note_signal)
  call MPI_Sendrecv(getpid(), 1, MPI_INTEGER, 1 - rank, 0, n, 1, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, status, e)
  found = .false.
  do while (.not. found)
    call kill(n, sigalrm)
    found = signals > 200
    call MPI_Allreduce(MPI_IN_PLACE, found, 1, MPI_LOGICAL, MPI_LAND, MPI_COMM_WORLD, e)
  end do
  call MPI_Finalize(e)
  print '(a)', 'ok'
end program
