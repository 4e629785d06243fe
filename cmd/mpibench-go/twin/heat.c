/* The twin of examples/heat, for timing: the same plate, exchange and checksum.
 *
 *     mpirun -n 2 ./heat -size 64 -steps 20000
 */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { UP, DOWN, LEFT, RIGHT, REPORTS = 10 };

static int size = 384, steps = 1000;
static int first_row, rows, first_col, cols;
static double *cells, *next;

static int at(int row, int col) { return (row + 1) * (cols + 2) + col + 1; }

static int within(int x, int y, int radius, int cx, int cy)
{
    return (x - cx) * (x - cx) + (y - cy) * (y - cy) < radius * radius;
}

static double initial(int x, int y)
{
    int ring = within(x, y, 290, 400, 400) && !within(x, y, 170, 400, 400);
    int bar = x > 250 && x < 900 && y > 790 && y < 890;
    return ring || bar || within(x, y, 100, 820, 200) ? 100 : 1;
}

static void make_tile(const int dims[2], const int coords[2])
{
    first_row = size * coords[0] / dims[0];
    rows = size * (coords[0] + 1) / dims[0] - first_row;
    first_col = size * coords[1] / dims[1];
    cols = size * (coords[1] + 1) / dims[1] - first_col;
    cells = calloc((rows + 2) * (cols + 2), sizeof *cells);
    next = calloc((rows + 2) * (cols + 2), sizeof *next);
    if (!cells || !next)
        MPI_Abort(MPI_COMM_WORLD, 1);
    for (int row = 0; row < rows; row++)
        for (int col = 0; col < cols; col++)
            cells[at(row, col)] = initial((first_col + col) * 1000 / size, (first_row + row) * 1000 / size);
}

static void swap_borders(MPI_Comm grid, const int neighbor[4], MPI_Datatype column)
{
    MPI_Request r[8];
    MPI_Status statuses[8];
    MPI_Irecv(&cells[at(-1, 0)], cols, MPI_DOUBLE, neighbor[UP], DOWN, grid, &r[0]);
    MPI_Irecv(&cells[at(rows, 0)], cols, MPI_DOUBLE, neighbor[DOWN], UP, grid, &r[1]);
    MPI_Irecv(&cells[at(0, -1)], 1, column, neighbor[LEFT], RIGHT, grid, &r[2]);
    MPI_Irecv(&cells[at(0, cols)], 1, column, neighbor[RIGHT], LEFT, grid, &r[3]);
    MPI_Isend(&cells[at(0, 0)], cols, MPI_DOUBLE, neighbor[UP], UP, grid, &r[4]);
    MPI_Isend(&cells[at(rows - 1, 0)], cols, MPI_DOUBLE, neighbor[DOWN], DOWN, grid, &r[5]);
    MPI_Isend(&cells[at(0, 0)], 1, column, neighbor[LEFT], LEFT, grid, &r[6]);
    MPI_Isend(&cells[at(0, cols - 1)], 1, column, neighbor[RIGHT], RIGHT, grid, &r[7]);
    MPI_Waitall(8, r, statuses);
}

static void step(void)
{
    int stride = cols + 2;
    for (int row = 0; row < rows; row++) {
        const double *in = &cells[at(row, 0)];
        double *out = &next[at(row, 0)];
        double left = in[-1], centre = in[0];
        for (int i = 0; i < cols; i++) {
            double right = in[i + 1];
            out[i] = 0.2 * (centre + in[i - stride] + in[i + stride] + left + right);
            left = centre;
            centre = right;
        }
    }
    double *old = cells;
    cells = next;
    next = old;
}

static double hottest(MPI_Comm grid)
{
    double most = 0;
    for (int row = 0; row < rows; row++)
        for (int col = 0; col < cols; col++)
            most = cells[at(row, col)] > most ? cells[at(row, col)] : most;
    MPI_Allreduce(MPI_IN_PLACE, &most, 1, MPI_DOUBLE, MPI_MAX, grid);
    return most;
}

static uint64_t checksum(MPI_Comm grid)
{
    uint64_t sum = 0, bits;
    for (int row = 0; row < rows; row++)
        for (int col = 0; col < cols; col++) {
            memcpy(&bits, &cells[at(row, col)], sizeof bits);
            sum += bits * (2 * (uint64_t)((first_row + row) * size + first_col + col) + 1);
        }
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_UINT64_T, MPI_SUM, grid);
    return sum;
}

int main(int argc, char **argv)
{
    int ranks, rank, dims[2] = {0, 0}, periods[2] = {0, 0}, coords[2], neighbor[4];
    MPI_Comm grid;
    MPI_Datatype column;
    MPI_Init(&argc, &argv);
    for (int i = 1; i + 1 < argc; i++) {
        if (strcmp(argv[i], "-size") == 0)
            size = atoi(argv[i + 1]);
        if (strcmp(argv[i], "-steps") == 0)
            steps = atoi(argv[i + 1]);
    }
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Dims_create(ranks, 2, dims);
    MPI_Cart_create(MPI_COMM_WORLD, 2, dims, periods, 1, &grid);
    MPI_Comm_rank(grid, &rank);
    MPI_Cart_coords(grid, rank, 2, coords);
    MPI_Cart_shift(grid, 0, 1, &neighbor[UP], &neighbor[DOWN]);
    MPI_Cart_shift(grid, 1, 1, &neighbor[LEFT], &neighbor[RIGHT]);
    make_tile(dims, coords);
    MPI_Type_vector(rows, 1, cols + 2, MPI_DOUBLE, &column);
    MPI_Type_commit(&column);

    MPI_Barrier(grid);
    double start = MPI_Wtime();
    for (long i = 1; i <= steps; i++) {
        swap_borders(grid, neighbor, column);
        step();
        if (i * REPORTS / steps > (i - 1) * REPORTS / steps) {
            double most = hottest(grid);
            if (rank == 0)
                printf("step %5ld  hottest %6.2f\n", i, most);
        }
    }
    double elapsed = MPI_Wtime() - start;
    uint64_t sum = checksum(grid);
    if (rank == 0)
        printf("solved in %.3f s\nchecksum %016llx\n", elapsed, (unsigned long long)sum);
    MPI_Type_free(&column);
    MPI_Comm_free(&grid);
    MPI_Finalize();
    return 0;
}
