kernel void bitonic_local(global int* keys, uint count) {
    local int tile[GROUP];
    const uint lane = get_local_id(0);
    int key = keys[get_global_id(0)];
    for (uint block = 2; block <= GROUP; block *= 2) {
        for (uint distance = block / 2; distance > 0; distance /= 2) {
            tile[lane] = key;
            barrier(CLK_LOCAL_MEM_FENCE);
            const int partner = tile[lane ^ distance];
            key = ((lane & distance) == 0) == ((lane & block) == 0) ? min(key, partner) : max(key, partner);
            barrier(CLK_LOCAL_MEM_FENCE);
        }
    }
    keys[get_global_id(0)] = key;
}
