#include "model/scratch.hpp"

#include "helpers/rig.hpp"

namespace clsort::test {
namespace {

using Sizes = std::vector<std::uint64_t>;

Scratch taking(std::initializer_list<std::uint64_t> sizes, Need::Kind kind = Need::Kind::array) {
    Scratch scratch;
    for (const std::uint64_t bytes : sizes) {
        scratch.take(bytes, kind);
    }
    return scratch;
}

TEST(Scratch, CalledOperationsShareWhatFollowsTheCallers) {
    Scratch outer = taking({100, 0});
    outer.nest(taking({1024, 1024}));
    outer.nest(taking({3000}));
    EXPECT_EQ(outer.buffers({}), Sizes{256 + 3000});
    EXPECT_TRUE(outer.fits({}, {3256}));
    EXPECT_FALSE(outer.fits({}, {3255}));
}

TEST(Scratch, SpreadsOverBuffersWhereOneCannotHoldIt) {
    EXPECT_EQ(taking({768, 768, 100}).buffers({1024}), (Sizes{868, 768}));
    EXPECT_EQ(taking({768, 100}, Need::Kind::buffer).buffers({}), (Sizes{768, 100}));
    EXPECT_EQ(taking({768, 100}).buffers({.apart = true}), (Sizes{768, 100}));
}

TEST(Scratch, ASortIsRightOverSeveralBuffers) {
    const Request request{i32, 300000, false, job::Argsort{}, 4};
    Rig rig{[](DeviceFacts& facts) { facts.max_buffer_bytes = 1500000; }};
    EXPECT_GE(rig.engine().check(request, {}).buffers(Packing::of(rig.engine().facts())).size(), 2);
    EXPECT_TRUE(rig.sorts(request, {}));
}

}  // namespace
}  // namespace clsort::test
