#pragma once

#include "helpers/rig.hpp"

namespace clsort::test {

inline void expect_every_distribution(Rig& rig, const Request& request, const Method& method) {
    for (const Distribution& each : distributions) {
        EXPECT_TRUE(rig.sorts(request, method, each.name));
    }
}

/// Keys alone, with values, and argsort.
inline void expect_every_payload(Rig& rig, KeyType type, std::uint64_t count, const Method& method,
                                 unsigned value_bytes = 4) {
    expect_every_distribution(rig, {type, count}, method);
    expect_every_distribution(rig, {type, count + 1, true, job::Sort{}, value_bytes}, method);
    expect_every_distribution(rig, {type, count + 2, false, job::Argsort{}, value_bytes}, method);
}

}  // namespace clsort::test
