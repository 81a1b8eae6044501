// The same work with different maps from work-items to memory. Each work-item owns one output element.
//
// Memory moves in lines of 32 to 128 bytes, and work-items whose first ids are neighbours run together.
// If they touch neighbouring addresses, one line serves many of them: the accesses coalesce.

// A 3 x 3 convolution at one pixel. Both images are stored row by row, and the input has a border of one pixel.
void convolve(global const int* in, global int* restrict out, constant int* weights, uint width, uint height, size_t x,
              size_t y) {
    if (x < width && y < height) {
        int sum = 0;
#pragma unroll
        for (uint i = 0; i < 9; ++i) {
            sum += weights[i] * in[(y + i / 3) * (width + 2) + x + i % 3];
        }
        out[y * width + x] = sum;
    }
}

kernel void along_rows(global const int* in, global int* restrict out, constant int* weights, uint width, uint height) {
    convolve(in, out, weights, width, height, get_global_id(0), get_global_id(1));
}

kernel void along_columns(global const int* in, global int* restrict out, constant int* weights, uint width,
                          uint height) {
    convolve(in, out, weights, width, height, get_global_id(1), get_global_id(0));
}

// Neighbouring work-items own elements 2^stride_bits apart. At the end of the 2^bits elements they start
// again, one further on, so every element has one owner, whose id it is marked with.
kernel void strided(global const uint* in, global uint* out, uint bits, uint stride_bits) {
    const uint id = get_global_id(0);
    if (id >> bits == 0) {
        const uint index = ((id << stride_bits) & ((1U << bits) - 1)) + (id >> (bits - stride_bits));
        out[index] = in[index] + id;
    }
}

// Each work-item writes its ids at its own address, in both of the usual ways to number a grid.
kernel void addresses(global uint* row_major, global uint* column_major) {
    const uint3 id = (uint3)(get_global_id(0), get_global_id(1), get_global_id(2));
    const uint3 size = (uint3)(get_global_size(0), get_global_size(1), get_global_size(2));
    vstore3(id, (id.z * size.y + id.y) * size.x + id.x, row_major);
    vstore3(id, (id.x * size.y + id.y) * size.z + id.z, column_major);
}
