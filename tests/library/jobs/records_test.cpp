// Sorts of records, against the reference.
#include "helpers/rig.hpp"

namespace clsort::test {
namespace {

// The first word ties in runs of every length, and so do the later ones.
TEST(HostSort, RecordsThatTieInTheirLeadingFields) {
    Rig rig;
    for (const char* keys : {"equal", "two-values", "few-unique", "zipf", "experts", "cells", "any-bits", "sorted"}) {
        for (const std::uint64_t count : {257, 1500, 140000}) {
            Request request{.type = u64, .count = count, .floats = FloatOrder::numpy, .records = {29, 1}};
            request.more = {
                {{CLSORT_U8, true, 0}, {CLSORT_F32, true, 9}, {CLSORT_I64, false, 13}, {CLSORT_F16, false, 27}}};
            HostData input = generate(request, distribution(keys), 1);
            EXPECT_TRUE(rig.sorts_host(request, {Algorithm::host}, input)) << keys << " " << count;
            request.job = job::Argsort{};
            request.value_bytes = 8;
            request.segments.row_length = count % 2 == 0 ? count / 2 : 0;
            EXPECT_TRUE(rig.sorts_host(request, {Algorithm::host}, generate(request, distribution(keys), 1)))
                << keys << " " << count;
        }
    }
}

TEST(SampleSort, RecordsOfAKeyAndAValueInEachShape) {
    Rig rig;
    const std::string levels = "pieces_limit=0,broad_fan=0,line_fill=10,tree_fill=10,level_fan=16,";
    const Request narrow{.type = i32, .count = 50001, .records = {8, 4}};
    const Request wide{.type = f64, .count = 50001, .descending = true, .apart = true, .records = {16, 0}};
    for (const auto& [request, tuning] :
         {std::pair{narrow, levels + "carve_stash=2,finish_holds=1"},
          {narrow, "pieces_limit=0,broad_fan=0,line_fill=300,tree_fill=300,carve_stash=2,finish_holds=1"},
          {wide, levels + "carve_stash=1"}}) {
        for (const char* keys : {"any-bits", "experts", "zipf", "equal", "sorted"}) {
            EXPECT_TRUE(rig.sorts(request, {Algorithm::radix, 32, tuning}, keys)) << tuning << " " << keys;
            EXPECT_EQ(std::string{clsort_last_algorithm()}, "records + sample");
        }
    }
}

}  // namespace
}  // namespace clsort::test
