// Lists the splats that touch each of a screen's 8160 tiles, from near to far. No frame reads anything back, allocates
// or compiles.
#include "buffers.hpp"

namespace {

// A splat is x, y, depth and radius. Without `places` the kernel counts each splat's tiles, and with them it writes an
// entry for each tile.
const char* const source = R"(
kernel void list_tiles(global const float4* splats, float eye, global const uint* places, global uint* counts,
                       global uint* tiles, global float* depths, global uint* owners) {
    const uint id = get_global_id(0);
    const float4 splat = splats[id];
    const int2 low = max(convert_int2(splat.xy - splat.w) / 16, 0);
    const int2 high = min(convert_int2(splat.xy + splat.w) / 16, (int2)(119, 67));
    uint count = 0;
    for (int y = low.y; y <= high.y && splat.z > eye; ++y) {
        for (int x = low.x; x <= high.x; ++x, ++count) {
            if (places) {
                tiles[places[id] + count] = y * 120 + x;
                depths[places[id] + count] = splat.z - eye;
                owners[places[id] + count] = id;
            }
        }
    }
    counts[id] = count;
})";

void draw_frames(clsort::Sorter& sorter) {
    constexpr unsigned count = 20000;
    // None of these splats is wider than a tile.
    constexpr unsigned most_entries = 4 * count;
    std::vector<cl_float4> scene(count);
    for (unsigned i = 0; i < count; ++i) {
        scene[i] = float4_of(i % 100 * 16 + 16, i % 50 * 16 + 8, i * 7919 % count, 4);
    }
    const Array<cl_float4> splats{scene};
    const Array<cl_uint> counts{count};
    const Array<cl_uint> places{count};
    const Array<cl_uint> entries{1};
    const Array<cl_uint> tiles{most_entries};
    const Array<float> depths{most_entries};
    const Array<cl_uint> owners{most_entries};
    const Array<cl_uint> starts{120 * 68 + 1};

    const clsort::Job scan = clsort::exclusive_scan(counts.view, places.view, entries.view);
    const clsort::Job sort = clsort::pairs(tiles.view, owners.view).then_by(depths.view);
    const clsort::Job find_ranges = clsort::dense_starts(tiles.view, starts.view);
    const clsort::Options living{.live_count = entries.view};
    sorter.reserve(scan);
    sorter.reserve(sort, living);
    sorter.reserve(find_ranges, living);

    cl::KernelFunctor<cl::Buffer, float, cl::Buffer, cl::Buffer, cl::Buffer, cl::Buffer, cl::Buffer> list_tiles{
        cl::Program{source, true}, "list_tiles"};
    for (unsigned frame = 1; frame <= 10; ++frame) {
        const auto list = [&](const cl::Buffer& at) {
            list_tiles(cl::EnqueueArgs{count}, splats.buffer, 1000 * static_cast<float>(frame) - 0.5F, at,
                       counts.buffer, tiles.buffer, depths.buffer, owners.buffer);
        };
        list(cl::Buffer{});
        sorter.enqueue(scan);
        list(places.buffer);
        sorter.enqueue(sort, living);
        sorter.enqueue(find_ranges, living);
        // Drawing would go here: tile t has the splats owners[starts[t]] to owners[starts[t + 1] - 1].
    }
    sorter.finish();

    const std::vector<cl_uint> edges = starts.read();
    std::printf("%u entries; tile 0 has %u, from %g away\n", edges.back(), edges[1] - edges[0], depths.read()[0]);
    // Prints: 20000 entries; tile 0 has 100, from 0.5 away
}

}  // namespace

int main() {
    return run(draw_frames);
}
