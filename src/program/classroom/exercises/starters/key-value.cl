// One pass of the bitonic network on 2 * items keys, each with a value that must move with it. Equal keys
// stay where they are. More than `items` work-items may run.
//
// In stage s and pass p, the two keys of a pair lie 2^(s - p) apart. Work-item `id` owns the pair whose
// lower index is `id` with a 0 bit inserted at that distance. A pair is put in ascending order if bit
// s + 1 of that index is 0, and in descending order if it is 1.

kernel void key_value(global int* keys, global int* values, uint items, uint stage, uint pass) {
    const uint id = get_global_id(0);
    // Your code goes here.
}
