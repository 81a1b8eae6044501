#include "trial/audit.hpp"

#include <random>

#include "base/parallel.hpp"
#include "devices/check.hpp"
#include "helpers/rig.hpp"
#include "jobs/job.hpp"

namespace clsort::test {
namespace {

/// Whether the audit passes `result`, as what became of `input`.
bool passes(const Request& request, const HostData& input, const HostData& result, bool with_indices = true) {
    HostData data = clone(input);
    HostPointers pointers = pointers_to(data);
    pointers.values = with_indices ? pointers.values : nullptr;
    const Audit audit{request, pointers};
    for_operands([](HostArray& to, const HostArray& from) { copy_bytes(to.data(), from.data(), from.bytes()); }, data,
                 result);
    return !audit.find_fault();
}

/// Changes one bit, doubles an entry, or exchanges two. Returns whether that changed anything.
bool damage(const Request& request, HostData& result, std::mt19937_64& random, bool with_indices) {
    std::vector<HostArray*> written;
    const auto note = [&](const Use& use, HostArray& array) {
        if (use.written && use.size > 0 && (with_indices || &array != &result.values)) {
            written.push_back(&array);
        }
    };
    for_operands(note, operands_of(request), result);
    const std::uint64_t size = written.front()->size();
    const std::uint64_t a = random() % 4 == 0 ? size - 1 : random() % size;
    const std::uint64_t b = random() % 2 == 0 ? (a + size - 1) % size : random() % size;
    const std::uint64_t kind = random() % 3;
    if (kind == 0) {
        HostArray& array = *written[random() % written.size()];
        array.set(a, array[a] ^ std::uint64_t{1} << random() % (8 * array.element_bytes()));
        return true;
    }
    bool changed = false;
    for (HostArray* array : written) {
        const std::uint64_t lost = (*array)[a];
        changed = changed || lost != (*array)[b];
        array->set(a, (*array)[b]);
        array->set(b, kind == 1 ? (*array)[b] : lost);
    }
    return changed;
}

void expect_sharp(const Request& request, const HostData& input, int tries, bool with_indices = true) {
    const HostData right = reference_sort(request, input);
    ASSERT_TRUE(passes(request, input, right, with_indices)) << request.type.name;
    std::mt19937_64 random{request.count};
    for (int attempt = 0; attempt < tries; ++attempt) {
        HostData wrong = clone(right);
        if (damage(request, wrong, random, with_indices)) {
            EXPECT_FALSE(passes(request, input, wrong, with_indices)) << request.type.name << ", attempt " << attempt;
        }
    }
}

TEST(Audit, PassesTheRightResultAndNoOther) {
    for (const KeyType type : key_types) {
        for (const char* keys : {"any-bits", "few-unique"}) {
            for (const auto& [job, words] : {std::pair<job::Parameters, unsigned>{job::Sort{}, 0},
                                             {job::Sort{}, 1},
                                             {job::Argsort{}, 1},
                                             {job::Top{300}, 1}}) {
                const unsigned value_bytes = words * (type.is_float() ? 8 : 4);
                Request request{type, 3000, type.bytes != 4, job, value_bytes};
                HostData input = generate(request, distribution(keys), 1);
                expect_sharp(request, input, 30);
                if (request.is<job::Top>()) {
                    expect_sharp(request, input, 30, false);
                    continue;
                }
                request.segments = {3};
                expect_sharp(request, input, 30);
                set_offsets(request, input, {0, 0, 1, 7, 7, 2900, 3000, 3000});
                expect_sharp(request, input, 30);
            }
        }
    }
}

// Threads and blocks meet at these places.
TEST(Audit, SeesDisorderAtEverySeam) {
    const Request request{u32, 4 * light_grain};
    const HostData input = generate(request, distribution("sorted"), 1);
    for (std::uint64_t seam = 1024; seam < request.count; seam += 1024) {
        HostData wrong = clone(input);
        wrong.keys.set(seam, input.keys[seam - 1]);
        wrong.keys.set(seam - 1, input.keys[seam]);
        EXPECT_FALSE(passes(request, input, wrong)) << seam;
    }
}

TEST(Audit, SeesAKeyThatLeftItsSegment) {
    const Request request{u32, 4, false, job::Sort{}, 0, {2}};
    EXPECT_FALSE(passes(request, {array_of({1, 3, 2, 4}, 4)}, {array_of({1, 2, 3, 4}, 4)}));
}

TEST(Audit, TakesValuesInAnyOrder) {
    const Request request{u32, 3, false, job::Sort{}, 4};
    const HostData input{array_of({2, 1, 2}, 4), array_of({9, 8, 7}, 4)};
    EXPECT_TRUE(passes(request, input, {array_of({1, 2, 2}, 4), array_of({8, 9, 7}, 4)}));
    EXPECT_FALSE(passes(request, input, {array_of({1, 2, 2}, 4), array_of({9, 8, 7}, 4)}));
}

}  // namespace
}  // namespace clsort::test
