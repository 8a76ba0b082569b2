/* After an allreduce every rank holds the same bits, also where the order of the ranks shows.
 * Ranks: 1 2 3 4 5 */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "tuning.h"
#include "fixture.h"
#include "ranks.h"

/* One rank reduces the first, and the second is shared out unevenly. */
static const size_t COUNTS[] = {67, 8209};

static uint64_t next_bits(void) {
    static uint64_t state;
    state = state * 6364136223846793005u + 2 * (uint64_t)world_rank + 1442695040888963407u;
    return state >> 24;
}

/* Zeros and NaNs of either sign, and numbers whose sum depends on their order. */
static double awkward(size_t k) {
    uint64_t bits = next_bits(), nan = UINT64_C(0x7ff8) << 48 | (bits >> 1 & 0x1ff) << 42;
    double number = k % 3 == 0 ? 0 : 1 + (double)(bits % 1000) / 7;
    if (k % 3 == 1) memcpy(&number, &nan, sizeof number);
    return bits >> 20 & 1 ? -number : number;
}

/* `type` is made of `parts` doubles in `model`. Each rank's padding is its own. */
static void check_same(hid_t type, hid_t model, int op) {
    size_t size = H5Tget_size(type), parts = H5Tget_size(model) / sizeof(double);
    for (size_t i = 0; i < 2 * LENGTH(COUNTS); i++) {
        size_t count = COUNTS[i / 2], bytes = count * size;
        int converts = i % 2;
        describe_case("op %d, %zu of %zu bytes, converts %d", op, count, size, converts);
        double *numbers = malloc(count * parts * sizeof *numbers);
        unsigned char *result = malloc(bytes), *first = malloc(bytes);
        for (size_t k = 0; k < count * parts; k++) numbers[k] = awkward(k / parts);
        for (size_t k = 0; k < bytes; k++) result[k] = (unsigned char)next_bits();
        hid_t space = SPACE(count);
        if (!converts) CHECK_OK(h5slab_transfer(space, numbers, model, space, result, type, NULL));
        CHECK_OK(h5slab_mpi_allreduce(space, converts ? numbers : MPI_IN_PLACE, model, space, result,
                                      type, op, MPI_COMM_WORLD, NULL));
        memcpy(first, result, bytes);
        MPI_Bcast(first, (int)bytes, MPI_BYTE, 0, MPI_COMM_WORLD);
        CHECK(memcmp(first, result, bytes) == 0);
        free(numbers), free(result), free(first);
        close_owned_spaces();
    }
}

static hid_t padded(hid_t number) {
    hid_t type = H5Tcopy(number);
    size_t precision = H5Tget_precision(number);
    CHECK_OK(H5Tset_size(type, H5Tget_size(number) + 4));
    CHECK_OK(H5Tset_precision(type, precision));
    return type;
}

static void numbers_are_the_same(void) {
    hid_t half = H5Tcopy(H5T_NATIVE_FLOAT), wide = padded(H5T_NATIVE_INT);
    CHECK_OK(H5Tset_fields(half, 15, 10, 5, 0, 10));
    CHECK_OK(H5Tset_size(half, 2));
    CHECK_OK(H5Tset_ebias(half, 15));
    const hid_t types[] = {H5T_NATIVE_DOUBLE, H5T_NATIVE_FLOAT, H5T_NATIVE_LDOUBLE, H5T_IEEE_F64BE,
                           half, wide, H5T_NATIVE_SHORT};
    for (size_t i = 0; i < LENGTH(types); i++)
        for (int op = H5SLAB_OP_REPLACE; op <= H5SLAB_OP_MAX; op++)
            check_same(types[i], H5T_NATIVE_DOUBLE, op);
    for (int op = H5SLAB_OP_LAND; op <= H5SLAB_OP_BXOR; op++) check_same(wide, H5T_NATIVE_DOUBLE, op);
    H5Tclose(half), H5Tclose(wide);
}

static hid_t record(size_t size, hid_t first, size_t offset, hid_t second) {
    hid_t type = H5Tcreate(H5T_COMPOUND, size);
    CHECK_OK(H5Tinsert(type, "r", 0, first));
    CHECK_OK(H5Tinsert(type, "i", offset, second));
    return type;
}

static void records_are_the_same(void) {
    hid_t model = record(16, H5T_NATIVE_DOUBLE, 8, H5T_NATIVE_DOUBLE);
    /* The first is multiplied as a complex number. */
    const hid_t types[] = {H5Tcopy(model), record(16, H5T_NATIVE_DOUBLE, 8, H5T_NATIVE_INT),
                           record(23, H5T_NATIVE_LDOUBLE, 17, H5T_NATIVE_FLOAT)};
    const int ops[] = {H5SLAB_OP_REPLACE, H5SLAB_OP_SUM,    H5SLAB_OP_PROD,  H5SLAB_OP_MIN,
                       H5SLAB_OP_MAX,     H5SLAB_OP_MINLOC, H5SLAB_OP_MAXLOC};
    for (size_t i = 0; i < LENGTH(types); i++) {
        for (size_t k = 0; k < LENGTH(ops); k++) check_same(types[i], model, ops[k]);
        H5Tclose(types[i]);
    }
    H5Tclose(model);
}

/* MPI has other algorithms for pieces this large. The last is too small to be shared out. */
static void shares_and_pieces_return_to_their_places(void) {
    enum { PIECE = 200003, COUNT = 2 * PIECE + 3 };
    static double values[COUNT], sums[COUNT], most[COUNT];
    int64_t bytes = control("mpi_staging_bytes");
    hid_t space = SPACE(COUNT), type = H5T_NATIVE_DOUBLE;
    int n = world_size, wrong = 0;
    set_control("mpi_staging_bytes", (PIECE + 1000 * world_rank) * 8);
    for (int k = 0; k < COUNT; k++) values[k] = 8 * k + (k + world_rank) % n;
    CHECK_OK(h5slab_mpi_allreduce(space, values, type, space, sums, type, H5SLAB_OP_SUM, MPI_COMM_WORLD, NULL));
    CHECK_OK(h5slab_mpi_allreduce(space, values, type, space, most, type, H5SLAB_OP_MAX, MPI_COMM_WORLD, NULL));
    for (int k = 0; k < COUNT; k++)
        wrong += sums[k] != 8 * k * n + n * (n - 1) / 2 || most[k] != 8 * k + n - 1;
    CHECK_EQ(wrong, 0);
    set_control("mpi_staging_bytes", bytes);
}

int main(void) {
    start_ranks();
    RUN(numbers_are_the_same);
    RUN(records_are_the_same);
    RUN(shares_and_pieces_return_to_their_places);
    return finish_ranks();
}
