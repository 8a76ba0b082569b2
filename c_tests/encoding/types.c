#include "samples.h"

static hid_t copy(hid_t type) { return must(H5Tcopy(type)); }

static hid_t odd_integer(void) {
    hid_t type = copy(H5T_STD_I32BE);
    must(H5Tset_precision(type, 13));
    must(H5Tset_offset(type, 5));
    must(H5Tset_pad(type, H5T_PAD_ONE, H5T_PAD_ZERO));
    return type;
}

static hid_t odd_float(void) {
    hid_t type = copy(H5T_IEEE_F32BE);
    must(H5Tset_fields(type, 30, 22, 6, 2, 19));
    must(H5Tset_ebias(type, 29));
    must(H5Tset_norm(type, H5T_NORM_MSBSET));
    must(H5Tset_inpad(type, H5T_PAD_ONE));
    must(H5Tset_pad(type, H5T_PAD_ZERO, H5T_PAD_ONE));
    return type;
}

static hid_t string(size_t size, H5T_str_t padding, H5T_cset_t charset) {
    hid_t type = copy(H5T_C_S1);
    must(H5Tset_size(type, size));
    must(H5Tset_strpad(type, padding));
    must(H5Tset_cset(type, charset));
    return type;
}

static hid_t text(void) { return string(H5T_VARIABLE, H5T_STR_NULLTERM, H5T_CSET_ASCII); }

static hid_t opaque(const char *tag) {
    hid_t type = must(H5Tcreate(H5T_OPAQUE, 3));
    must(H5Tset_tag(type, tag));
    return type;
}

static hid_t colours(void) {
    hid_t type = must(H5Tenum_create(H5T_STD_U16BE));
    must(H5Tenum_insert(type, "red", "\1\2"));
    must(H5Tenum_insert(type, "lavender", "\0\7"));
    must(H5Tenum_insert(type, "crimson", "\3\0"));
    return type;
}

/* The next three close the part that they are given. */

static hid_t array(hid_t element, unsigned rank, const hsize_t *dims) {
    hid_t type = must(H5Tarray_create2(element, rank, dims));
    must(H5Tclose(element));
    return type;
}

static hid_t sequence(hid_t element) {
    hid_t type = must(H5Tvlen_create(element));
    must(H5Tclose(element));
    return type;
}

static hid_t with(hid_t compound, const char *name, size_t offset, hid_t member) {
    must(H5Tinsert(compound, name, offset, member));
    must(H5Tclose(member));
    return compound;
}

static hid_t record(size_t size) { return must(H5Tcreate(H5T_COMPOUND, size)); }

static hid_t pair(void) {
    return with(with(record(16), "eight ch", 8, copy(H5T_IEEE_F64LE)), "a", 1, colours());
}

/* The member in the middle decides the version of the message. */
static hid_t around(size_t size, hid_t middle) {
    hid_t type = with(with(record(size), "before", 0, pair()), "middle", 40, middle);
    return with(type, "after", 16, pair());
}

static hid_t with_pointers(void) {
    hid_t type = with(record(72), "name", 0, text());
    with(type, "id", 10, copy(H5T_STD_I16LE));
    with(type, "values", 16, sequence(copy(H5T_IEEE_F32LE)));
    with(type, "aliases", 32, array(text(), 1, DIMS(3)));
    return with(type, "last", 60, copy(H5T_STD_U32BE));
}

void each_type(visit_t visit) {
    visit("int", copy(H5T_STD_I32LE));
    visit("unsigned", copy(H5T_STD_U64BE));
    visit("odd-integer", odd_integer());
    visit("bitfield", copy(H5T_STD_B16BE));
    visit("time", copy(H5T_UNIX_D64BE));
    visit("double", copy(H5T_IEEE_F64LE));
    visit("half", copy(H5T_IEEE_F16BE));
    visit("odd-float", odd_float());
    visit("vax", copy(H5T_VAX_F64));
    visit("string", string(11, H5T_STR_SPACEPAD, H5T_CSET_UTF8));
    visit("variable-string", string(H5T_VARIABLE, H5T_STR_NULLPAD, H5T_CSET_UTF8));
    visit("opaque", opaque("tag"));
    visit("opaque-8", opaque("8 bytes."));
    visit("object-reference", copy(H5T_STD_REF_OBJ));
    visit("region-reference", copy(H5T_STD_REF_DSETREG));
    visit("reference", copy(H5T_STD_REF));
    visit("enum", colours());
    visit("array", array(colours(), 3, DIMS(2, 3, 4)));
    visit("sequences", sequence(sequence(pair())));
    visit("compound", pair());
    visit("compound-2", around(64, array(pair(), 1, DIMS(1))));
    visit("compound-3", around(256, copy(H5T_VAX_F32)));
    visit("compound-4", around(70000, copy(H5T_STD_REF)));
    visit("pointers", with_pointers());
    visit("nested-pointers", around(200, array(with_pointers(), 1, DIMS(2))));
#if H5_VERSION_GE(2, 0, 0)
    visit("complex", copy(H5T_COMPLEX_IEEE_F32BE));
    visit("complex-array", array(copy(H5T_COMPLEX_IEEE_F64LE), 2, DIMS(2, 3)));
    visit("complex-compound", around(255, copy(H5T_COMPLEX_IEEE_F16LE)));
#endif
}
