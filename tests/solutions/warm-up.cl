kernel void warm_up(global const int* keys, global int* reversed, uint count) {
    const uint id = get_global_id(0);
    if (id < count) {
        reversed[count - 1 - id] = keys[id];
    }
}
