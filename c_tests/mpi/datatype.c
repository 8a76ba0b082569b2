/* h5slab_mpi_type, judged by what MPI packs. Ranks: 1 */
#include "random_types.h"
#include "ranks.h"

/* What the constructors of a type were given. */
typedef struct {
    int constructors, vectors, largest;
} shape_t;

static void add_shape(MPI_Datatype type, shape_t *shape) {
    int ints, addresses, types, combiner;
    MPI_Type_get_envelope(type, &ints, &addresses, &types, &combiner);
    if (combiner == MPI_COMBINER_NAMED) return;
    int *numbers = malloc((size_t)ints * sizeof *numbers + 1);
    MPI_Aint *offsets = malloc((size_t)addresses * sizeof *offsets + 1);
    MPI_Datatype *parts = malloc((size_t)types * sizeof *parts);
    MPI_Type_get_contents(type, ints, addresses, types, numbers, offsets, parts);
    shape->constructors++, shape->vectors += combiner == MPI_COMBINER_HVECTOR;
    for (int i = 0; i < ints; i++)
        if (numbers[i] > shape->largest) shape->largest = numbers[i];
    for (int i = 0; i < types; i++) {
        int before = shape->constructors;
        add_shape(parts[i], shape);
        if (shape->constructors > before) MPI_Type_free(&parts[i]);
    }
    free(numbers), free(offsets), free(parts);
}

static shape_t shape_of(MPI_Datatype type) {
    shape_t shape = {0};
    add_shape(type, &shape);
    return shape;
}

static MPI_Datatype made_of(hid_t space, hid_t type, hsize_t selected_bytes, hsize_t array_bytes) {
    MPI_Datatype made = MPI_DATATYPE_NULL;
    MPI_Count size, lower, extent;
    CHECK_OK(h5slab_mpi_type(space, type, &made));
    MPI_Type_size_x(made, &size);
    MPI_Type_get_extent_x(made, &lower, &extent);
    CHECK_EQ(size, selected_bytes);
    CHECK_EQ(lower, 0);
    CHECK_EQ(extent, array_bytes);
    return made;
}

static void random_pairs_pack_their_leaves(void) {
    static nested_t type;
    for (int round = 0; round < 400; round++) {
        int max_count = round % 3 ? INT_MAX : 4 + (int)random_below(5);
        describe_case("round %d, counts up to %d", round, max_count);
        set_control("mpi_max_count", max_count);
        selection_t selection = random_selection();
        random_type(&type, round % 4, 1 + random_below(LEAF_KINDS));
        size_t array_bytes = selection.extent * type.size, bytes = 0;
        byte_t *arrays = noise(2 * array_bytes), *expected = malloc(2 * selection.count * type.size);
        for (size_t array = 0; array < 2; array++)
            for (size_t k = 0; k < selection.count * type.count; k++) {
                leaf_t leaf = leaf_at(&selection, &type, k);
                memcpy(expected + bytes, arrays + array * array_bytes + leaf.offset, leaf.size);
                bytes += leaf.size;
            }

        MPI_Datatype made = made_of(selection.space, type.id, bytes / 2, array_bytes);
        byte_t *packed = malloc(bytes);
        int position = 0;
        MPI_Pack(arrays, 2, made, packed, (int)bytes, &position, MPI_COMM_SELF);
        CHECK(position == (int)bytes && memcmp(packed, expected, bytes) == 0);
        if (max_count < INT_MAX) CHECK(shape_of(made).largest <= max_count);
        MPI_Type_free(&made);
        CHECK_OK(H5Tclose(type.id));
        free(arrays), free(expected), free(packed), free(selection.at);
        close_owned_spaces();
    }
    set_control("mpi_max_count", INT_MAX);
}

static void regular_selections_are_nested_vectors(void) {
    hid_t space = with_slab(SPACE(900, 900, 900), DIMS(1, 2, 3), DIMS(2, 3, 4), DIMS(400, 200, 100));
    MPI_Datatype made = made_of(space, H5T_NATIVE_DOUBLE, 8 * 8000000, 8 * (hsize_t)729000000);
    /* The other two give the offset and the extent. */
    CHECK(shape_of(made).vectors == 3 && shape_of(made).constructors == 5);
    MPI_Type_free(&made);
}

static void counts_pass_int_max(void) {
    const hsize_t counts[] = {INT_MAX, TWO_TO(31), 2 * (hsize_t)INT_MAX, TWO_TO(32) + 5, TWO_TO(40) + 1};
    for (size_t i = 0; i < LENGTH(counts); i++)
        for (hsize_t stride = 1; stride <= 2; stride++) {
            hsize_t count = counts[i], decoded = 0;
            describe_case("%llu, %llu apart", (unsigned long long)count, (unsigned long long)stride);
            hid_t space = with_slab(SPACE(3 * count), DIMS(count), DIMS(stride), DIMS(count));
            MPI_Datatype made = made_of(space, H5T_NATIVE_SHORT, 2 * count, 6 * count);
            MPI_Count first, span;
            MPI_Type_get_true_extent_x(made, &first, &span);
            CHECK_EQ(first, 2 * count);
            CHECK_EQ(span, 2 * ((count - 1) * stride + 1));
            CHECK(h5slab_mpi_basic_count(made, &decoded, NULL) == 1 && decoded == count);
            MPI_Type_free(&made);
        }
}

/* Open MPI 4.1 would misread a vector with a stride of -1 bytes. */
static void bytes_may_run_backwards(void) {
    hid_t space = with_points(SPACE(6), 5, DIMS(5, 4, 3, 2, 1));
    MPI_Datatype made = made_of(space, H5T_NATIVE_UCHAR, 5, 6);
    char packed[5];
    MPI_Pack("abcdef", 1, made, packed, sizeof packed, &(int){0}, MPI_COMM_SELF);
    CHECK_ARRAY(char, packed, 'f', 'e', 'd', 'c', 'b');
    MPI_Type_free(&made);
}

static void empty_selections_send_nothing(void) {
    const hid_t spaces[] = {with_none(SPACE(3, 4)), SPACE(5, 0), owned(H5Screate(H5S_NULL))};
    for (size_t i = 0; i < LENGTH(spaces); i++) {
        MPI_Datatype made = made_of(spaces[i], H5T_NATIVE_INT, 0, i ? 0 : 12 * sizeof(int));
        MPI_Sendrecv(source, 1, made, 0, 0, destination, 1, made, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
        CHECK_EQ(cells_changed(), 0);
        MPI_Type_free(&made);
    }
}

static void check_basic(hid_t type, hsize_t expected_count, MPI_Datatype expected) {
    size_t size = H5Tget_size(type);
    MPI_Datatype made = made_of(owned(H5Screate(H5S_SCALAR)), type, size, size), basic;
    hsize_t count = 0;
    CHECK_EQ(h5slab_mpi_basic_count(made, &count, &basic), 1);
    CHECK(count == expected_count && basic == expected);
    MPI_Type_free(&made);
}

static void native_numbers_keep_their_type_and_others_are_bytes(void) {
    hid_t text = H5Tcopy(H5T_C_S1), opaque = H5Tcreate(H5T_OPAQUE, TWO_TO(31) + 3);
    CHECK_OK(H5Tset_size(text, 10));
    check_basic(H5T_NATIVE_INT, 1, MPI_INT);
    check_basic(H5T_NATIVE_USHORT, 1, MPI_UNSIGNED_SHORT);
    check_basic(H5T_NATIVE_FLOAT, 1, MPI_FLOAT);
    check_basic(H5T_NATIVE_DOUBLE, 1, MPI_DOUBLE);
    check_basic(H5T_NATIVE_LDOUBLE, 1, sizeof(long double) > 8 ? MPI_LONG_DOUBLE : MPI_DOUBLE);
#if H5_VERS_MAJOR >= 2
    check_basic(H5T_NATIVE_DOUBLE_COMPLEX, 1, MPI_C_DOUBLE_COMPLEX);
#endif
    check_basic(H5Tequal(H5T_NATIVE_DOUBLE, H5T_IEEE_F64BE) ? H5T_IEEE_F64LE : H5T_IEEE_F64BE, 8, MPI_BYTE);
    check_basic(text, 10, MPI_CHAR);
    check_basic(opaque, TWO_TO(31) + 3, MPI_BYTE);
    CHECK_OK(H5Tclose(text));
    CHECK_OK(H5Tclose(opaque));
}

static void bad_arguments_are_refused(void) {
    hid_t type = H5T_NATIVE_INT, vlen = H5Tvlen_create(type);
    MPI_Datatype made = MPI_FLOAT;
    CHECK_FAILS(h5slab_mpi_type(SPACE(4), type, NULL), "out", "null");
    CHECK_FAILS(h5slab_mpi_type(type, type, &made), "dataspace");
    CHECK_FAILS(h5slab_mpi_type(SPACE(4), vlen, &made), "variable-length");
    CHECK_FAILS(h5slab_mpi_type(strided(60, 2, 4), type, &made), "extent");
    CHECK_FAILS(h5slab_mpi_type(SPACE(TWO_TO(62)), type, &made), "overflows");
    CHECK(made == MPI_FLOAT);
    CHECK_OK(H5Tclose(vlen));
}

int main(void) {
    start_ranks();
    RUN(random_pairs_pack_their_leaves);
    RUN(regular_selections_are_nested_vectors);
    RUN(counts_pass_int_max);
    RUN(bytes_may_run_backwards);
    RUN(empty_selections_send_nothing);
    RUN(native_numbers_keep_their_type_and_others_are_bytes);
    RUN(bad_arguments_are_refused);
    return finish_ranks();
}
