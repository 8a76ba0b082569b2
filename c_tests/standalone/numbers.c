/* Numbers that are not the CPU's own come out right, in either byte order. */
#include "fixture.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

/* The bits that `value` has as `type`, of at most 8 bytes. */
static uint64_t encode(double value, hid_t type)
{
    unsigned char bytes[8];
    size_t size = H5Tget_size(type);
    uint64_t bits = 0;
    memcpy(bytes, &value, sizeof value);
    CHECK_OK(H5Tconvert(H5T_NATIVE_DOUBLE, type, 1, bytes, NULL, H5P_DEFAULT));
    for (size_t i = 0; i < size; i++)
        bits = bits << 8 | bytes[H5Tget_order(type) == H5T_ORDER_BE ? i : size - 1 - i];
    return bits;
}

static double through(double value, hid_t type)
{
    union { double value; unsigned char room[32]; } buffer = {value};
    CHECK_OK(H5Tconvert(H5T_NATIVE_DOUBLE, type, 1, &buffer, NULL, H5P_DEFAULT));
    CHECK_OK(H5Tconvert(type, H5T_NATIVE_DOUBLE, 1, &buffer, NULL, H5P_DEFAULT));
    return buffer.value;
}

static void half_rounds_once_to_even(void)
{
    const hid_t halves[] = {H5T_IEEE_F16LE, H5T_IEEE_F16BE};
    for (size_t i = 0; i < LENGTH(halves); i++) {
        int whole = -70000;
        for (int power = -13; power <= 15; power++)
            CHECK_EQ(encode(ldexp(0.99999, power), halves[i]), (power + 15) << 10);
        CHECK_EQ(encode(2049, halves[i]), 0x6800);
        CHECK_EQ(encode(2049 + 1e-9, halves[i]), 0x6801);
        CHECK_EQ(encode(65519.999, halves[i]), 0x7bff);
        CHECK_EQ(encode(65520, halves[i]), 0x7c00);
        CHECK_OK(H5Tconvert(H5T_NATIVE_INT, halves[i], 1, &whole, NULL, H5P_DEFAULT));
        CHECK_OK(H5Tconvert(halves[i], H5T_NATIVE_INT, 1, &whole, NULL, H5P_DEFAULT));
        CHECK_EQ(whole, INT32_MIN);
    }
    CHECK_EQ(encode(257 + 1e-9, H5T_FLOAT_BFLOAT16BE), 0x4381);
}

static void small_floats_have_their_own_values(void)
{
    CHECK_EQ(encode(256, H5T_FLOAT_F8E4M3), 0x78);
    CHECK(through(INFINITY, H5T_FLOAT_F8E4M3) == 448);
    CHECK(isnan(through(NAN, H5T_FLOAT_F8E4M3)));
    CHECK(through(1e9, H5T_FLOAT_F8E5M2) == INFINITY);
    CHECK(through(1e9, H5T_FLOAT_F6E2M3) == 7.5);
    CHECK(through(-1e9, H5T_FLOAT_F6E3M2) == -28);
    CHECK(through(INFINITY, H5T_FLOAT_F4E2M1) == 6);
    CHECK_EQ(encode(NAN, H5T_FLOAT_F4E2M1), 0);
}

static void long_double_agrees_with_the_compiler(void)
{
    const double values[] = {0.1, -5e-324, 1.7e308, -INFINITY};
    for (size_t i = 0; i < LENGTH(values); i++) {
        union { double narrow; wide_float_t wide; } buffer = {values[i]};
        CHECK_OK(H5Tconvert(H5T_NATIVE_DOUBLE, WIDE_FLOAT, 1, &buffer, NULL, H5P_DEFAULT));
        CHECK(buffer.wide == values[i]);
    }
}

static void odd_integers_saturate_and_are_padded(void)
{
    hid_t type = H5Tcopy(H5T_STD_I32BE);
    CHECK_OK(H5Tset_precision(type, 12));
    CHECK_OK(H5Tset_offset(type, 4));
    CHECK_OK(H5Tset_pad(type, H5T_PAD_ONE, H5T_PAD_ZERO));
    CHECK_EQ(encode(-0.05, type), 0x000f);
    CHECK_EQ(encode(2048, type), 0x7fff);
    CHECK(through(-1e6, type) == -2048);
    CHECK_OK(H5Tclose(type));
}

int main(void)
{
    RUN(half_rounds_once_to_even);
    RUN(small_floats_have_their_own_values);
    RUN(long_double_agrees_with_the_compiler);
    RUN(odd_integers_saturate_and_are_padded);
    return finish();
}
