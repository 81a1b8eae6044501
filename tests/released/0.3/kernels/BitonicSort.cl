// The bitonic sorting network, one launch for each stage and pass.
//
// After stage s the array is made of sorted blocks of 2^(s+1) elements that rise and fall by turns,
// so each pair of blocks is bitonic: it rises, then falls. The next stage sorts such a pair with
// passes of halving distance. In a pass every work-item owns two elements, and no two share one.
//
// The length is a power of two; the host pads to it. `items` is the number of work-items with work.

// The lower element of work-item `id`: its number, with a 0 bit inserted at `distance`.
uint lower_index(uint id, uint distance) {
    return 2 * id - (id & (distance - 1));
}

// Whether an element's block of 2^bits elements must fall.
bool falls(uint index, uint bits, uint descending) {
    return ((index >> bits) & 1) != descending;
}

// ---- An element is one key ----

kernel void bitonic_scalar(global int* keys, uint items, uint stage, uint pass, uint descending) {
    const uint id = get_global_id(0);
    if (id >= items) {
        return;
    }
    const uint distance = 1U << (stage - pass);
    const uint left = lower_index(id, distance);
    const int a = keys[left];
    const int b = keys[left + distance];
    const bool down = falls(left, stage + 1, descending);
    keys[left] = down ? max(a, b) : min(a, b);
    keys[left + distance] = down ? min(a, b) : max(a, b);
}

// ---- An element is an int4: four comparators at once ----

// Compares each lane with its partner. A lane keeps the larger key where `larger` is -1.
int4 compare_lanes(int4 v, int4 partners, int4 larger) {
    return select(min(v, partners), max(v, partners), larger);
}

// The passes of distance 2 and 1, which sort a bitonic four.
int4 sort_bitonic_four(int4 v, bool down) {
    const int4 turn = down ? -1 : 0;
    v = compare_lanes(v, v.zwxy, (int4)(0, 0, -1, -1) ^ turn);
    return compare_lanes(v, v.yxwz, (int4)(0, -1, 0, -1) ^ turn);
}

// The first stage makes each vector bitonic (x, y rise and z, w fall), and then sorts it.
kernel void bitonic_first_stage(global int4* keys, uint items, uint descending) {
    const uint id = get_global_id(0);
    if (id >= items) {
        return;
    }
    const int4 v = keys[id];
    keys[id] = sort_bitonic_four(compare_lanes(v, v.yxwz, (int4)(0, -1, -1, 0)), falls(id, 0, descending));
}

kernel void bitonic_int4(global int4* keys, uint items, uint stage, uint pass, uint descending) {
    const uint id = get_global_id(0);
    if (id >= items) {
        return;
    }
    const uint distance = 1U << (stage - pass);
    const uint left = lower_index(id, distance);
    const bool down = falls(left, stage + 1, descending);
    int4 low = min(keys[left], keys[left + distance]);
    int4 high = max(keys[left], keys[left + distance]);
    if (distance == 1) {  // The stage's last two passes happen inside the vectors.
        low = sort_bitonic_four(low, down);
        high = sort_bitonic_four(high, down);
    }
    keys[down ? left + distance : left] = low;
    keys[down ? left : left + distance] = high;
}
