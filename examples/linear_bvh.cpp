// Builds a linear bounding volume hierarchy over points. They are sorted along a Morton curve, and each inner node then
// finds its own range of them, as in Karras, "Maximizing parallelism in the construction of BVHs, octrees, and k-d
// trees", 2012.
#include <utility>

#include "buffers.hpp"

namespace {

struct Leaf {
    cl_uint code;
    cl_uint point;
};

/// It covers the leaves from `first` to `last`. Its children are `split` and `split + 1`: leaves, if they cover one.
struct Node {
    cl_int first, split, last;
};

const char* const source = R"(
typedef struct { uint code, point; } Leaf;
typedef struct { int first, split, last; } Node;

// Each coordinate is from 0 to 1023.
kernel void make_codes(global const float4* points, global Leaf* leaves) {
    const uint id = get_global_id(0);
    const uint4 cell = convert_uint4(points[id]);
    uint code = 0;
    for (int bit = 9; bit >= 0; --bit) {
        code = code << 3 | (cell.x >> bit & 1) << 2 | (cell.y >> bit & 1) << 1 | (cell.z >> bit & 1);
    }
    leaves[id] = (Leaf){code, id};
}

// The leading bits that two leaves share. Their places tell equal codes apart.
int shared_bits(global const Leaf* leaves, int count, int a, int b) {
    return b < 0 || b >= count ? -1 : (int)clz(upsample(leaves[a].code ^ leaves[b].code, (uint)(a ^ b)));
}

// The farthest leaf in one direction that shares more than so many bits with this one.
int farthest(global const Leaf* leaves, int count, int from, int direction, int bits) {
    int found = from;
    for (int step = 1 << (31 - clz(count)); step > 0; step /= 2) {
        found += shared_bits(leaves, count, from, found + step * direction) > bits ? step * direction : 0;
    }
    return found;
}

kernel void make_tree(global const Leaf* leaves, int count, global Node* nodes) {
    const int id = get_global_id(0);
    const int before = shared_bits(leaves, count, id, id - 1);
    const int after = shared_bits(leaves, count, id, id + 1);
    const int other_end = farthest(leaves, count, id, after > before ? 1 : -1, min(before, after));
    const int first = min(id, other_end);
    const int last = max(id, other_end);
    nodes[id] = (Node){first, farthest(leaves, count, first, 1, shared_bits(leaves, count, first, last)), last};
})";

void build_tree(clsort::Sorter& sorter) {
    constexpr int count = 100000;
    std::vector<cl_float4> cloud(count);
    for (unsigned i = 0; i < count; ++i) {
        cloud[i] = float4_of(i * 37 % 1024, i * 101 % 1021, i * 211 % 1019, 0);
    }
    const Array<cl_float4> points{cloud};
    const Array<Leaf> leaves{count};
    const Array<Node> nodes{count - 1};

    const cl::Program program{source, true};
    cl::KernelFunctor<cl::Buffer, cl::Buffer> make_codes{program, "make_codes"};
    cl::KernelFunctor<cl::Buffer, cl_int, cl::Buffer> make_tree{program, "make_tree"};
    make_codes(cl::EnqueueArgs{count}, points.buffer, leaves.buffer);
    sorter.enqueue(leaves.view, &Leaf::code);
    make_tree(cl::EnqueueArgs{count - 1}, leaves.buffer, count, nodes.buffer);

    // A walk from the root, a level at a time.
    const std::vector<Node> tree = nodes.read();
    int reached = 0;
    int depth = 0;
    for (std::vector<Node> level{tree[0]}; !level.empty() && depth < 64; ++depth) {
        for (const Node& node : std::exchange(level, {})) {
            node.split > node.first ? level.push_back(tree.at(node.split)) : void(++reached);
            node.split + 1 < node.last ? level.push_back(tree.at(node.split + 1)) : void(++reached);
        }
    }
    std::printf("%d leaves, at most %d deep; the last is point %u\n", reached, depth, leaves.read().back().point);
    // Prints: 100000 leaves, at most 19 deep; the last is point 54770
}

}  // namespace

int main() {
    return run(build_tree);
}
