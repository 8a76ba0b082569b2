/* The pairs of MPI_Type_get_value_index. MPICH 5.0 makes only those that have names, so through MPI's
 * profiling interface a struct poses as one that has none. Ranks: 1 */
#include <string.h>

#include "ranks.h"

static MPI_Datatype poser = MPI_DATATYPE_NULL, parts[2];
static int frees_of_the_poser;

int MPI_Type_get_envelope_c(MPI_Datatype type, MPI_Count *ints, MPI_Count *addresses, MPI_Count *counts,
                            MPI_Count *types, int *combiner) {
    if (type != poser) return PMPI_Type_get_envelope_c(type, ints, addresses, counts, types, combiner);
    *ints = *addresses = *counts = 0, *types = 2, *combiner = MPI_COMBINER_VALUE_INDEX;
    return MPI_SUCCESS;
}

/* A predefined type is handed out with no new reference. */
int MPI_Type_get_contents_c(MPI_Datatype type, MPI_Count max_ints, MPI_Count max_addresses,
                            MPI_Count max_counts, MPI_Count max_types, int ints[], MPI_Aint addresses[],
                            MPI_Count counts[], MPI_Datatype types[]) {
    if (type == poser) return memcpy(types, parts, sizeof parts), MPI_SUCCESS;
    int code = PMPI_Type_get_contents_c(type, max_ints, max_addresses, max_counts, max_types, ints,
                                        addresses, counts, types);
    if (types[0] == poser) PMPI_Type_free(&(MPI_Datatype){poser});
    return code;
}

int MPI_Type_free(MPI_Datatype *type) {
    if (*type != poser) return PMPI_Type_free(type);
    frees_of_the_poser++;
    return MPI_SUCCESS;
}

static herr_t keep(const h5slab_mpi_run_t *runs, size_t count, void *kept) {
    memcpy(kept, runs, count * sizeof *runs);
    return (herr_t)count;
}

static void check_two_of(MPI_Datatype pair, MPI_Datatype value, MPI_Datatype index, hssize_t offset,
                         hssize_t size) {
    MPI_Datatype two;
    h5slab_mpi_run_t runs[8];
    hsize_t count;
    MPI_Type_contiguous(2, pair, &two);
    CHECK(h5slab_mpi_basic_count(two, &count, NULL) == 0 && count == 4);
    CHECK_EQ(h5slab_mpi_runs(two, 1, NULL, LENGTH(runs), keep, runs), 4);
    for (int i = 0; i < 4; i++) {
        CHECK(runs[i].count == 1 && runs[i].basic_type == (i % 2 ? index : value));
        CHECK_EQ(runs[i].offset, i / 2 * size + i % 2 * offset);
    }
    MPI_Type_free(&two);
}

static void a_pair_with_a_name_is_decoded(void) {
    MPI_Datatype pair;
    MPI_Type_get_value_index(MPI_SHORT, MPI_INT, &pair);
    check_two_of(pair, MPI_SHORT, MPI_INT, 4, 8);
}

static void check_unnamed(MPI_Datatype value, MPI_Datatype index, MPI_Aint offset, hssize_t size) {
    MPI_Datatype pair;
    parts[0] = value, parts[1] = index;
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, offset}, parts, &pair);
    poser = pair;
    check_two_of(pair, value, index, offset, size);
    CHECK_EQ(frees_of_the_poser, 0);
    poser = MPI_DATATYPE_NULL;
    MPI_Type_free(&pair);
}

static void a_pair_without_one_is_decoded_and_not_freed(void) {
    check_unnamed(MPI_FLOAT, MPI_INT64_T, 8, 16);
    check_unnamed(MPI_DOUBLE, MPI_SHORT, 8, 16);
    check_unnamed(MPI_INT8_T, MPI_UINT16_T, 2, 4);
}

int main(void) {
    start_ranks();
    RUN(a_pair_with_a_name_is_decoded);
    RUN(a_pair_without_one_is_decoded_and_not_freed);
    return finish_ranks();
}
