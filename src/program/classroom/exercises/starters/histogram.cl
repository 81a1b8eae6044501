// How often each digit occurs. A key's digit is its lowest two bits, `key & 3`.
//
// Work-item `id` owns keys[id], if that is below `count`. The four counts start at zero, and all
// work-items share them. Count in local memory first, so that each group touches each count just once.
// The grader defines GROUP, the size of a group, as 16.

kernel void histogram(global const int* keys, global int* counts, uint count) {
    local int group_counts[4];
    const uint id = get_global_id(0);
    const uint lane = get_local_id(0);
    // Your code goes here.
}
