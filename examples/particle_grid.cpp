// Puts particles in the order of their cells, in a grid of 64^3, and finds where each cell starts.
#include "buffers.hpp"

namespace {

const char* const source = R"(
kernel void find_cells(global const float4* positions, global uint* cells) {
    const uint4 cell = convert_uint4(positions[get_global_id(0)]);
    cells[get_global_id(0)] = (cell.z * 64 + cell.y) * 64 + cell.x;
})";

void sort_into_cells(clsort::Sorter& sorter) {
    constexpr unsigned count = 100000;
    std::vector<cl_float4> cloud(count);
    for (unsigned i = 0; i < count; ++i) {
        cloud[i] = float4_of(i % 50, i % 7, i % 3, i);
    }
    const Array<cl_float4> positions{cloud};
    const Array<cl_float4> moved{count};
    const Array<cl_uint> cells{count};
    const Array<cl_uint> sorted_cells{count};
    const Array<cl_uint> order{count};
    const Array<cl_uint> starts{64 * 64 * 64 + 1};

    cl::KernelFunctor<cl::Buffer, cl::Buffer> find_cells{cl::Program{source, true}, "find_cells"};
    find_cells(cl::EnqueueArgs{count}, positions.buffer, cells.buffer);
    sorter.enqueue(clsort::indices(cells.view, order.view, sorted_cells.view));
    sorter.enqueue(clsort::dense_starts(sorted_cells.view, starts.view));
    sorter.enqueue(clsort::gather(order.view, positions.view, moved.view));
    sorter.finish();

    const std::vector<cl_uint> edges = starts.read();
    std::printf("cell 1 has %u particles, from number %g on; cell 50 has %u\n", edges[2] - edges[1],
                moved.read()[edges[1]].s[3], edges[51] - edges[50]);
    // Prints: cell 1 has 95 particles, from number 651 on; cell 50 has 0
}

}  // namespace

int main() {
    return run(sort_into_cells);
}
