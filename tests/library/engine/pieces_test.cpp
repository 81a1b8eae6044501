// Host data that the device cannot hold at once.
#include "engine/pieces/runs.hpp"
#include "helpers/rig.hpp"

namespace clsort::test {
namespace {

constexpr std::uint64_t many_keys = 1000003;

Method capped(std::uint64_t bytes = 2 << 20) {
    return {Algorithm::automatic, {}, {}, bytes};
}

/// Sorts, and checks that it took several pieces.
testing::AssertionResult sorts_in_pieces(Rig& rig, const Request& request, const HostData& input,
                                         const Method& method = capped()) {
    const std::uint64_t before = rig.engine().launches();
    auto result = rig.sorts_host(request, method, input);
    EXPECT_GE(rig.engine().launches() - before, 8);
    return result;
}

TEST(Runs, CutsTakeTiesFromEarlierRunsFirst) {
    const HostArray keys = array_of({1, 4, 4, 2, 4, 9, 0, 4}, 2);
    const Runs runs{keys.data(), u16, {u16, false}, 8, 3};
    EXPECT_EQ(runs.cut(0), (Bits{0, 3, 6}));
    EXPECT_EQ(runs.cut(3), (Bits{1, 4, 7}));
    EXPECT_EQ(runs.cut(4), (Bits{2, 4, 7}));
    EXPECT_EQ(runs.cut(6), (Bits{3, 5, 7}));
    EXPECT_EQ(runs.cut(8), (Bits{3, 6, 8}));
}

TEST(Pieces, EveryDistributionAndPayload) {
    Rig rig;
    for (const Request& request : {Request{f32, many_keys, true}, Request{i32, many_keys, false, job::Sort{}, 4},
                                   Request{f64, many_keys / 2, true, job::Argsort{}, 8}}) {
        for (const Distribution& each : distributions) {
            EXPECT_TRUE(sorts_in_pieces(rig, request, generate(request, each, 1))) << each.name;
        }
    }
}

TEST(Pieces, RowsShorterAndLongerThanAPiece) {
    Rig rig;
    for (const std::uint64_t length : {1U, 77U, 333333U}) {
        for (const Request& whole : {Request{i32, many_keys, true, job::Sort{}, 0, {length}},
                                     Request{i32, many_keys, false, job::Argsort{}, 4, {length}}}) {
            const Request request = whole.shortened(many_keys);
            EXPECT_TRUE(sorts_in_pieces(rig, request, generate(request, distribution("zipf"), 1)));
        }
    }
}

TEST(Pieces, RaggedSegments) {
    Rig rig;
    Bits offsets = elements_of(generate_offsets(many_keys, 0, 1));
    offsets.insert(offsets.end(), 100000, many_keys);
    offsets.push_back(many_keys + 400000);
    for (const unsigned offset_bytes : {4U, 8U}) {
        Request request{i32, offsets.back(), false, offset_bytes == 4 ? job::Parameters{} : job::Argsort{}, 4};
        HostData input = generate(request, distribution("zipf"), 1);
        set_offsets(request, input, offsets, offset_bytes);
        EXPECT_TRUE(sorts_in_pieces(rig, request, input));
    }
}

TEST(Pieces, TopK) {
    Rig rig;
    for (const std::uint64_t k : {1U, 1000U, 20000U, 600000U}) {
        for (const char* keys : {"uniform", "few-unique", "reversed"}) {
            const Request request{i32, many_keys, k == 1000, job::Top{k}, 4};
            EXPECT_TRUE(sorts_in_pieces(rig, request, generate(request, distribution(keys), 1))) << keys;
        }
    }
}

TEST(Pieces, OneKeyMoreThanTheLargestBuffer) {
    Rig rig{[](DeviceFacts& facts) { facts.max_buffer_bytes = 4 << 20; }};
    const Request request{i32, (1 << 20) + 1};
    EXPECT_TRUE(sorts_in_pieces(rig, request, generate(request, distribution("uniform"), 1), {}));
}

// A discrete GPU gets its pieces through pinned memory, and each of the second pass's is many slices.
TEST(Pieces, MoreThanAllOfADiscreteDevice) {
    const Algorithm algorithm =
        Rig{}.engine().facts().kind == DeviceKind::cpu ? Algorithm::radix_cpu : Algorithm::radix;
    Rig rig{[](DeviceFacts& facts) {
                facts.kind = DeviceKind::discrete_gpu;
                facts.global_bytes = 64 << 20;
            },
            cl::QueueProperties::OutOfOrder};
    const Request request{i32, 12000001, false, job::Sort{}, 4};
    EXPECT_TRUE(sorts_in_pieces(rig, request, generate(request, distribution("zipf"), 1), {algorithm}));
}

TEST(Pieces, ANamedAlgorithmRunsAsNamed) {
    Rig rig;
    const Request request{i32, 50000};
    EXPECT_TRUE(sorts_in_pieces(rig, request, generate(request, distribution("uniform"), 1),
                                {Algorithm::bitonic, 64, {}, 100000}));
}

TEST(Pieces, TooLittleMemoryIsRefusedBeforeAnythingIsWritten) {
    Rig rig;
    const Request request{i32, many_keys, false, job::Argsort{}, 4};
    HostData data = generate(request, distribution("uniform"), 1);
    const Bits before = elements_of(data.values);
    const std::string message =
        error_from([&] { call_sort_host(rig.sorter(), capped(5000), request, pointers_to(data)); }, Fault::failure);
    EXPECT_TRUE(contains(message, "too little device memory"));
    EXPECT_TRUE(contains(message, "may use 4.883 KiB"));
    EXPECT_EQ(elements_of(data.values), before);
}

}  // namespace
}  // namespace clsort::test
