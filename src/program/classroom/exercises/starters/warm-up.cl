// A first kernel: copy an array backwards.
//
// Work-item `id` owns keys[id], and writes it to its place in `reversed`. Groups are whole, so more than `count`
// work-items may run, and the spare ones must do nothing.

kernel void warm_up(global const int* keys, global int* reversed, uint count) {
    const uint id = get_global_id(0);
    // Your code goes here.
}
