// Keys that are fields of records.
#include <array>
#include <cstddef>
#include <cstring>
#include <tuple>

#include "fixture.hpp"

namespace library_test {
namespace {

enum class Kind : std::int8_t { gas = -1, dust, star };

struct Named {
    std::uint32_t id;

    bool operator==(const Named&) const = default;
};

struct Placed {
    std::array<float, 3> position;
    std::uint32_t cell;

    bool operator==(const Placed&) const = default;
};

/// The members of its second base lie at other offsets than they do in that.
struct Particle : Named, Placed {
    double mass;
    Kind kind;

    bool operator==(const Particle&) const = default;
};

using Particles = std::vector<Particle>;
using Ids = std::vector<std::uint32_t>;

Particles cloud(std::size_t count) {
    Particles particles;
    for (const std::uint32_t word : random_keys<std::uint32_t>(count)) {
        const Placed placed{{0, static_cast<float>(word % 7) - 3, 0}, word % 100};
        particles.push_back({{static_cast<std::uint32_t>(particles.size())},
                             placed,
                             word / 7 % 5 * 0.5,
                             static_cast<Kind>(static_cast<int>(word / 100 % 3) - 1)});
    }
    return particles;
}

template <class Record, class Key>
std::vector<Record> sorted_by(std::vector<Record> records, Key key) {
    std::stable_sort(records.begin(), records.end(),
                     [&](const Record& a, const Record& b) { return std::invoke(key, a) < std::invoke(key, b); });
    return records;
}

Ids ids_of(const Particles& particles) {
    Ids ids(particles.size());
    std::transform(particles.begin(), particles.end(), ids.begin(), [](const Particle& each) { return each.id; });
    return ids;
}

using Records = Library;

TEST_F(Records, SortByAMemberInHostMemory) {
    for (const std::size_t count : {0, 1, 100, 100000}) {
        const Particles given = cloud(count);
        const Particles expected = sorted_by(given, &Particle::cell);
        Particles particles = given;
        clsort::sort(particles, &Particle::cell);
        EXPECT_TRUE(particles == expected) << count;
        EXPECT_EQ(clsort::argsort<std::uint32_t>(given, &Particle::cell), ids_of(expected));
        clsort::sort(clsort::into(clsort::by(given, &Particle::mass), particles), {.descending = true});
        EXPECT_TRUE(particles == sorted_by(given, [](const Particle& each) { return -each.mass; })) << count;
    }
}

TEST_F(Records, FurtherFieldsBreakTiesOnTheHostAndInABuffer) {
    Particles particles = cloud(5000);
    const Particles expected = sorted_by(particles, [](const Particle& each) {
        return std::tuple{each.kind, -each.mass, each.position[1]};
    });
    const auto by_three = [](auto&& records) {
        return clsort::by(records, &Particle::kind)
            .then_by(&Particle::mass, true)
            .template then_by<float>(sizeof(Named) + sizeof(float));
    };
    const cl::Buffer buffer = upload(particles);
    clsort::Sorter{queue_}.enqueue(by_three(clsort::View<Particle>{buffer, particles.size()})).wait();
    clsort::sort(by_three(particles));
    EXPECT_TRUE(particles == expected);
    EXPECT_TRUE(download<Particle>(buffer) == expected);
}

TEST_F(Records, AViewCountsWholeRecords) {
    using Pair = std::pair<std::uint64_t, std::uint64_t>;
    const cl::Buffer buffer = upload(std::vector<Pair>{{0, 9}, {1, 3}, {2, 1}, {3, 3}, {4, 0}});
    clsort::Sorter{queue_}.enqueue(clsort::View<Pair>{buffer, 3, 1}, &Pair::second).wait();
    EXPECT_EQ(download<Pair>(buffer), (std::vector<Pair>{{0, 9}, {2, 1}, {1, 3}, {3, 3}, {4, 0}}));
}

TEST_F(Records, AnArgsortAndTopKGiveKeys) {
    using Packed = std::array<char, 7>;
    std::vector<Packed> records(4);
    const std::vector<float> keys{2.5F, -1, 7, 0};
    for (std::size_t i = 0; i < keys.size(); ++i) {
        std::memcpy(&records[i][3], &keys[i], sizeof(float));
    }
    std::vector<float> found(4);
    Ids order(4);
    clsort::sort(clsort::indices(clsort::by<float>(records, 3), order, found));
    EXPECT_EQ(std::tie(order, found), std::tuple(Ids{1, 3, 0, 2}, sorted(keys)));
    found.resize(2);
    order.resize(2);
    clsort::sort(clsort::top(clsort::by<float>(records, 3), found, order), {.descending = true, .row_length = 2});
    EXPECT_EQ(std::tie(order, found), std::tuple(Ids{0, 2}, std::vector{2.5F, 7.0F}));
}

TEST_F(Records, ABadStrideOrOffsetChangesNothing) {
    const Particles given = cloud(10);
    Particles particles = given;
    Ids numbers(10);
    const auto cells = clsort::by(particles, &Particle::cell);
    const auto expect_refused = [&](const char* words,
                                    const std::function<void(clsort_request&, clsort_keys&)>& spoil) {
        const clsort::Job job = cells.then_by(&Particle::mass);
        clsort_request request = job.request();
        clsort_keys further = *request.more_keys;
        request.more_keys = &further;
        spoil(request, further);
        EXPECT_TRUE(
            refused([&] { clsort::detail::check(clsort_sort_host(nullptr, &request)); }, CLSORT_BAD_ARGUMENT, words));
    };
    expect_refused("the key_stride is 257", [](auto& request, auto&) { request.key_stride = 257; });
    expect_refused("there is no key_stride", [](auto& request, auto&) { request.key_stride = 0; });
    expect_refused("4 bytes at the key_offset 37 passes the end",
                   [](auto& request, auto&) { request.key_offset = 37; });
    expect_refused("8 bytes at the key_offset 4294967295", [](auto&, auto& further) { further.key_offset = ~0U; });
    expect_refused("no arrays of their own", [&](auto&, auto& further) { further.keys.host = numbers.data(); });
    const auto expect_job_refused = [&](const clsort::Job& job, clsort_status status, const char* words) {
        EXPECT_TRUE(refused([&] { clsort::sort(job); }, status, words));
    };
    expect_job_refused(clsort::pairs(cells, numbers), CLSORT_BAD_ARGUMENT, "records carry no values");
    expect_job_refused(clsort::dense_starts(cells, numbers), CLSORT_BAD_ARGUMENT, "not records");
    expect_job_refused(clsort::into(cells, particles), CLSORT_OVERLAP, "the records and the sorted records");
    EXPECT_TRUE(refused([&] { clsort::sort(clsort::by<char>(particles, sizeof(Particle))); }, CLSORT_BAD_ARGUMENT,
                        "outside its record"));
    EXPECT_TRUE(particles == given);

    const cl::Buffer buffer = upload(given);
    EXPECT_TRUE(refused(
        [&] {
            clsort::Sorter{queue_}.enqueue(clsort::View<Particle>{buffer, 10, 1}, &Particle::cell);
        },
        CLSORT_OUT_OF_RANGE, "10 records from offset 1 pass the end"));
}

TEST_F(Records, ABadLiveCountInABufferMovesNone) {
    const Particles given = cloud(3000);
    const cl::Buffer buffer = upload(given);
    const cl::Buffer count = upload(Ids{3001});
    clsort::Sorter sorter{queue_};
    const clsort::Event done = sorter.enqueue(clsort::View<Particle>{buffer, given.size()}, &Particle::cell,
                                              {.live_count = clsort::View<std::uint32_t>{count, 1}});
    EXPECT_TRUE(refused([&] { done.wait(); }, CLSORT_BAD_OFFSETS, "live count"));
    EXPECT_TRUE(download<Particle>(buffer) == given);
}

}  // namespace
}  // namespace library_test
