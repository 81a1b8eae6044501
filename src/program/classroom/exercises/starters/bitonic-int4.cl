// The same pass on 2 * items vectors, four comparators at once. More than `items` work-items may run.
//
// In stage s and pass p, the two vectors of a pair lie 2^(s - p) apart. Work-item `id` owns the pair whose
// lower index is `id` with a 0 bit inserted at that distance. A pair is put in ascending order if bit
// s + 1 of that index is 0, and in descending order if it is 1.
// The two are compared lane by lane. Where the distance is 1, each of them then holds four bitonic keys:
// sort those too, in the pair's order. `clsort network -a bitonic -s 16` draws the passes.

kernel void bitonic_int4(global int4* keys, uint items, uint stage, uint pass) {
    const uint id = get_global_id(0);
    // Your code goes here.
}
