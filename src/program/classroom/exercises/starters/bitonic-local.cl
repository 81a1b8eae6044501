// A whole bitonic sort in one launch: each work-group sorts its own keys. The grader defines GROUP, the size of a
// group, as 16, and `count` is a multiple of it.
//
// Work-item `id` loads keys[id] into local memory. The group runs the network's ten passes there, with a barrier
// where a sort in global memory needs a new launch. Then each work-item stores one key.
// `clsort network -s 16` draws the passes.

kernel void bitonic_local(global int* keys, uint count) {
    local int tile[GROUP];
    const uint id = get_global_id(0);
    const uint lane = get_local_id(0);
    // Your code goes here.
}
