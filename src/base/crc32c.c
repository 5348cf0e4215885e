/* CRC-32C, by the CPU's instruction where there is one, and eight bytes at a time elsewhere. */
#include "base/crc32c.h"

#include "base/bytes.h"

#define POLYNOMIAL UINT32_C(0x82f63b78)
#define POLYNOMIAL_ONE UINT32_C(0x80000000) /* bits are reflected */

static uint32_t times_x(uint32_t value) {
    return value >> 1 ^ (value & 1 ? POLYNOMIAL : 0);
}

static uint32_t multiply(uint32_t a, uint32_t b) {
    uint32_t product = 0;
    for (; a; a <<= 1, b = times_x(b))
        product ^= a & POLYNOMIAL_ONE ? b : 0;
    return product;
}

uint32_t pb_crc32c_join(uint32_t first, uint32_t second, uint64_t second_size) {
    for (uint32_t power = POLYNOMIAL_ONE >> 8; second_size; second_size >>= 1) {
        if (second_size & 1)
            first = multiply(first, power);
        power = multiply(power, power);
    }
    return first ^ second;
}

uint32_t pb_crc32c_portable(uint32_t crc, const void *bytes, size_t size) {
    /* Built on each call, in a few microseconds, to keep no global state. */
    uint32_t table[8][256];
    for (uint32_t byte = 0; byte < 256; byte++) {
        table[0][byte] = byte;
        for (int bit = 0; bit < 8; bit++)
            table[0][byte] = times_x(table[0][byte]);
    }
    for (int slice = 1; slice < 8; slice++)
        for (int byte = 0; byte < 256; byte++)
            table[slice][byte] =
                table[slice - 1][byte] >> 8 ^ table[0][table[slice - 1][byte] & 0xff];

    const uint8_t *at = (const uint8_t *)bytes;
    crc = ~crc;
    for (; size >= 8; size -= 8, at += 8) {
        uint64_t word = pb_get64(at) ^ crc;
        crc = 0;
        for (int slice = 0; slice < 8; slice++)
            crc ^= table[7 - slice][word >> 8 * slice & 0xff];
    }
    for (; size; size--)
        crc = crc >> 8 ^ table[0][(crc ^ *at++) & 0xff];
    return ~crc;
}

#if defined(__x86_64__) && defined(__GNUC__)
__attribute__((target("sse4.2"))) static uint32_t crc32c_sse42(uint32_t crc, const uint8_t *at,
                                                               size_t size) {
    uint64_t wide = ~crc;
    for (; size >= 8; size -= 8, at += 8)
        wide = __builtin_ia32_crc32di(wide, pb_get64(at));
    for (crc = (uint32_t)wide; size; size--)
        crc = __builtin_ia32_crc32qi(crc, *at++);
    return ~crc;
}
#endif

uint32_t pb_crc32c(uint32_t crc, const void *bytes, size_t size) {
#if defined(__x86_64__) && defined(__GNUC__)
    if (__builtin_cpu_supports("sse4.2"))
        return crc32c_sse42(crc, (const uint8_t *)bytes, size);
#endif
    return pb_crc32c_portable(crc, bytes, size);
}
