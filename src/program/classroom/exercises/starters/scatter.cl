// The last step of a radix sort's pass. A key's digit is its lowest two bits, `key & 3`.
//
// Work-item `id` owns keys[id], if that is below `count`. A group's keys with one digit go to `moved`,
// from offsets[digit * groups + group] on. They must keep their order, which an atomic counter does not
// promise. The grader defines GROUP, the size of a group, as 16.

kernel void scatter(global const int* keys, global const int* offsets, global int* moved, uint count) {
    local int digits[GROUP];
    const uint id = get_global_id(0);
    const uint lane = get_local_id(0);
    // Your code goes here.
}
