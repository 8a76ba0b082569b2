#include "rows.h"

#include <stdlib.h>
#include <string.h>

static MPI_Aint distance(const h5slab_transport_rows_t *rows, size_t index) {
    return (MPI_Aint)((uintptr_t)rows[index].start - (uintptr_t)rows[0].start);
}

static bool lie_alike(const h5slab_transport_rows_t *a, const h5slab_transport_rows_t *b, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (distance(a, i) != distance(b, i) || a[i].bytes != b[i].bytes ||
            memcmp(a[i].counts, b[i].counts, sizeof a->counts) ||
            memcmp(a[i].strides, b[i].strides, sizeof a->strides))
            return false;
    return true;
}

/* No count overflows, as a message has at most INT_MAX bytes. */
static int block_type(const h5slab_transport_rows_t *rows, MPI_Datatype *out) {
    MPI_Datatype plane;
    int code = MPI_Type_create_hvector((int)rows->counts[0], (int)rows->bytes, rows->strides[0], MPI_BYTE,
                                       &plane);
    if (code != MPI_SUCCESS) return code;
    if (rows->counts[1] == 1) return *out = plane, code;
    code = MPI_Type_create_hvector((int)rows->counts[1], 1, rows->strides[1], plane, out);
    MPI_Type_free(&plane);
    return code;
}

static int make_type(const h5slab_transport_rows_t *rows, size_t count, MPI_Datatype *out) {
    MPI_Datatype blocks[H5SLAB_TRANSPORT_MAX_ROWS];
    MPI_Aint distances[H5SLAB_TRANSPORT_MAX_ROWS];
    int ones[H5SLAB_TRANSPORT_MAX_ROWS], code = MPI_SUCCESS;
    size_t made = 0;
    for (; made < count && (code = block_type(&rows[made], &blocks[made])) == MPI_SUCCESS; made++)
        ones[made] = 1, distances[made] = distance(rows, made);
    if (made > 0 && code == MPI_SUCCESS &&
        (code = MPI_Type_create_struct((int)count, ones, distances, blocks, out)) == MPI_SUCCESS &&
        (code = MPI_Type_commit(out)) != MPI_SUCCESS)
        MPI_Type_free(out);
    while (made > 0) MPI_Type_free(&blocks[--made]);
    return code;
}

int h5slab_mpi_rows_type(rows_type_t **kept, const h5slab_transport_rows_t *rows, size_t count) {
    if (*kept && (*kept)->count == count && lie_alike((*kept)->rows, rows, count)) return MPI_SUCCESS;
    rows_type_t *made = malloc(sizeof *made + count * sizeof *rows);
    int code = made ? make_type(rows, count, &made->type) : MPI_ERR_NO_MEM;
    if (code != MPI_SUCCESS) return free(made), code;
    made->count = count;
    memcpy(made->rows, rows, count * sizeof *rows);
    h5slab_mpi_rows_free(*kept);
    *kept = made;
    return MPI_SUCCESS;
}

void h5slab_mpi_rows_free(rows_type_t *kept) {
    if (kept && h5slab_mpi_can_free()) MPI_Type_free(&kept->type);
    free(kept);
}
