// Odd-even transposition sort, one launch for each phase.
//
// Even phases order the pairs (0, 1), (2, 3), ..; odd phases order (1, 2), (3, 4), .. The pairs of a
// phase share no key, so they can run at once, and n phases sort n keys. The three kernels run the
// same network, and differ in which work-item owns which pair. `odd` is 1 in odd phases.

void order_pair(global int* pair, uint descending) {
    const int a = pair[0];
    const int b = pair[1];
    pair[0] = descending ? max(a, b) : min(a, b);
    pair[1] = descending ? min(a, b) : max(a, b);
}

// n work-items. Item i owns the pair that starts at i, so in every phase half of them are idle.
kernel void odd_even_naive(global int* keys, uint count, uint odd, uint descending) {
    const uint i = get_global_id(0);
    if (i % 2 == odd && i + 1 < count) {
        order_pair(keys + i, descending);
    }
}

// ceil(n / 2) work-items. Item i owns (2i, 2i + 1) in even phases and (2i + 1, 2i + 2) in odd ones.
kernel void odd_even_half(global int* keys, uint count, uint odd, uint descending) {
    const uint left = 2 * (uint)get_global_id(0) + odd;
    if (left + 1 < count) {
        order_pair(keys + left, descending);
    }
}

// ceil(n / 4) work-items. Item i owns two pairs: the vector that starts at 4i, or at 4i + 1.
kernel void odd_even_int4(global int* keys, uint count, uint odd, uint descending) {
    const uint left = 4 * (uint)get_global_id(0) + odd;
    if (left + 3 < count) {
        const int4 v = vload4(0, keys + left);
        const int4 larger = descending ? (int4)(-1, 0, -1, 0) : (int4)(0, -1, 0, -1);
        vstore4(select(min(v, v.yxwz), max(v, v.yxwz), larger), 0, keys + left);
    } else if (left + 1 < count) {
        order_pair(keys + left, descending);
    }
}
