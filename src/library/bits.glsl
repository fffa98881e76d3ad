// Counting and reversing bits.

uint sheen_bit_count(uint x) {
    uint pairs = x - (x >> 1 & 0x55555555u);
    uint nibbles = (pairs & 0x33333333u) + (pairs >> 2 & 0x33333333u);
    uint bytes = nibbles + (nibbles >> 4) & 0x0f0f0f0fu;
    uint halves = bytes + (bytes >> 8);
    return halves + (halves >> 16) & 0x3fu;
}

// Exchanges each field under the mask with its neighbour above.
uint exchange(uint x, uint mask, uint width) {
    return (x & mask) << width | x >> width & mask;
}

uint sheen_bit_reverse(uint x) {
    uint in_bytes = exchange(exchange(exchange(x, 0x55555555u, 1u), 0x33333333u, 2u), 0x0f0f0f0fu, 4u);
    return exchange(exchange(in_bytes, 0x00ff00ffu, 8u), 0x0000ffffu, 16u);
}

// A float's exponent is the place of the highest bit. With the next bit clear, rounding cannot carry into it.
int sheen_find_umsb(uint x) {
    return max((floatBitsToInt(float(x & ~(x >> 1))) >> 23) - 127, -1);
}

int sheen_find_smsb(uint x) {
    return findMSB(x ^ uint(int(x) >> 31));
}

int sheen_find_lsb(uint x) {
    return findMSB(x & -x);
}
