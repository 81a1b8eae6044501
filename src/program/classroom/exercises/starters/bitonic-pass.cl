// One pass of the bitonic network, on 2 * items keys. More than `items` work-items may run.
//
// In stage s and pass p, the two keys of a pair lie 2^(s - p) apart. Work-item `id` owns the pair whose
// lower index is `id` with a 0 bit inserted at that distance. A pair is put in ascending order if bit
// s + 1 of that index is 0, and in descending order if it is 1.
// `clsort network -s 8` draws the passes.

kernel void bitonic_pass(global int* keys, uint items, uint stage, uint pass) {
    const uint id = get_global_id(0);
    // Your code goes here.
}
