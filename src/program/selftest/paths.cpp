#include "selftest/paths.hpp"

#include <clsort/clsort.h>

#include <set>

#include "base/text.hpp"
#include "ops/meetings.hpp"
#include "ops/radix/plan.hpp"

namespace clsort {
namespace {

using Counts = std::vector<std::uint64_t>;

/// Keys that one radix level, or one cut on a CPU, sorts.
constexpr std::uint64_t medium = 100003;

/// Every count to 70, and each count at which a tile or a path could change, with its neighbours.
Counts boundary_counts(std::uint64_t most, const Counts& further_edges = {}) {
    std::set<std::uint64_t> edges{further_edges.begin(), further_edges.end()};
    for (std::uint64_t power = 128; power <= most; power *= 2) {
        edges.insert({power / 4 * 3, power});
    }
    Counts counts;
    for (std::uint64_t count = 0; count <= 70; ++count) {
        counts.push_back(count);
    }
    for (const std::uint64_t edge : edges) {
        counts.insert(counts.end(), {edge - 1, edge, edge + 1});
    }
    return counts;
}

/// Adds probes to the last path. The direction, offset and distribution change from each to the next.
class Itinerary {
public:
    explicit Itinerary(const DeviceFacts& facts) : facts_{facts} {}

    /// What each of the next probes starts from.
    Probe& start(std::string name, const Method& method = {}) {
        paths.push_back({std::move(name)});
        return next_ = {{}, method};
    }

    void add(const Request& request, const Distribution* distribution = nullptr) {
        Probe& probe = paths.back().probes.emplace_back(next_);
        probe.seed = paths.back().probes.size();
        probe.request = request;
        probe.request.descending = probe.seed % 2 == 0;
        probe.distribution = distribution != nullptr ? distribution : &distributions[probe.seed % distributions.size()];
        probe.placement.offset = probe.seed % 7;
    }

    void add_counts(Request request, const Counts& counts) {
        for (const std::uint64_t count : counts) {
            request.count = count;
            add(request);
        }
    }

    void add_boundaries(const Request& request) {
        const std::uint64_t tile = plan_radix(pose_problem(facts_, request), Listed{}).finish_tile();
        add_counts(request, boundary_counts(1 << 16, {tile, 2 * tile}));
    }

    /// Their number is odd, so a second call gives each the other direction.
    void add_distributions(const Request& request) {
        for (const Distribution& distribution : distributions) {
            add(request, &distribution);
        }
    }

    void add_segments(Request request) {
        for (const std::uint64_t length : {1U, 16U, 100U, 1025U, 9000U, 140000U}) {
            request.count = 300000;
            request.segments = {length};
            add(request.shortened(request.count));
            request.segments = {0, 0, length % 2 == 0 ? 4U : 8U};
            next_.longest_segment = length;
            add(request);
        }
    }

    void add_tops(Request request) {
        for (const std::uint64_t top : {1U, 17U, 1000U, 40000U}) {
            for (const std::uint64_t count : {top, top + 5000, medium}) {
                request.count = count;
                request.top = top;
                add(request);
            }
        }
        // In one of the two directions, the first keys lie in the last block, which is padded.
        request.top = 17;
        for (int direction = 0; direction < 2; ++direction) {
            add(request, &find_named(distributions, "sorted", "distribution"));
        }
    }

    /// The job on one range, short and long, and on rows and ragged segments.
    void add_shapes(Request request, bool segments = true) {
        for (const std::uint64_t count : {std::uint64_t{1}, std::uint64_t{777}, medium, 3 * medium}) {
            request.count = count;
            add_alive(request.payload == Payload::top ? request.shortened(count) : request);
        }
        for (const std::uint64_t length : segments ? Counts{20, 3000, 70000} : Counts{}) {
            request.segments = {length};
            add_alive(request.shortened(request.count));
            request.segments = {0, 0, 4};
            next_.longest_segment = length;
            next_.margins = length < 70000;
            add_alive(request);
        }
        next_.margins = false;
    }

    std::vector<Path> paths;

private:
    /// With a live count, once for each share of the keys.
    void add_alive(const Request& request) {
        for (const std::uint64_t percent : request.live_bytes > 0 ? Counts{0, 40, 97, 100} : Counts{0}) {
            next_.dead = request.count * percent / 100;
            add(request);
        }
        next_.dead = 0;
    }

    const DeviceFacts& facts_;
    Probe next_;
};

constexpr std::array<Request, 2> pair_requests{
    {{i32, medium, false, Payload::values, 4}, {f64, medium, false, Payload::values, 8}}};

void add_whole_sorts(Itinerary& tour, const DeviceFacts& facts) {
    tour.start("boundary sizes");
    for (const KeyType type : key_types) {
        tour.add_boundaries({type});
    }
    tour.start("types and distributions");
    for (const KeyType type : key_types) {
        tour.add_distributions({type, medium});
        tour.add_distributions({type, medium});
    }
    tour.start("one key out of place").one_astray = true;
    for (unsigned round = 0; round < 4; ++round) {
        tour.add_distributions({i32, medium});
    }
    tour.start("large inputs");
    tour.add_distributions({i32, (1 << 22) + 1});
    tour.add_counts({f64}, {(1 << 23) - 1, 1 << 23, (1 << 23) + 1});
    tour.add_counts(pair_requests.front(), {(1 << 22) + 1, (1 << 22) + 2});
    if (radix_tuning(pose_problem(facts, {})).large_items > 0) {
        tour.add({u32, large_count}, &distributions.front());
    }
    for (const Payload payload : {Payload::values, Payload::indices}) {
        tour.start(payload == Payload::values ? "stable pairs" : "argsort");
        for (Request request : pair_requests) {
            request.payload = payload;
            tour.add_boundaries(request);
            tour.add_distributions(request);
            tour.add_distributions(request);
        }
    }
}

/// What only unusual keys, sizes or drivers reach without a change of tuning.
void add_rare_turns(Itinerary& tour, const DeviceFacts& facts) {
    const auto add_tuned = [&](const char* name, const char* tuning, std::uint64_t count) {
        tour.start(name, {Algorithm::automatic, {}, tuning});
        tour.add_distributions({i32, count});
    };
    if (resolve(Algorithm::automatic, pose_problem(facts, {i32, medium})) == Algorithm::radix_cpu) {
        add_tuned("many small buckets", "quick=0,bucket_kib=1,leaf_fill=10", 500001);
        add_tuned("many short runs", "quick_alone=0,quick_bucket=64", medium);
        tour.start("long segments", {Algorithm::automatic, {}, "long_from=1"});
        for (const Request& request :
             {Request{i32}, pair_requests.back(), Request{f64, 0, false, Payload::indices, 8}}) {
            tour.add_segments(request);
            Request rows = request;
            rows.count = 3 * 33333;
            rows.segments.row_length = 33333;
            tour.add_distributions(rows);
        }
    } else {
        add_tuned("oversized buckets", "meetings=0,line_fill=350,tree_fill=350", medium);
        tour.add_distributions(pair_requests.front());
        add_tuned("a survey that falls short", "meetings=0,line_fill=10,tree_fill=10,survey_from=32,survey_slack=1",
                  500001);
        add_tuned("64-bit counts", "meetings=0,wide=1", medium);
    }
    if (const Tuning usual = tuning_for(facts); usual.ptx != 0 || usual.builtins != 0) {
        add_tuned("no vendor features", "portable", medium);
    }
}

/// Jobs of one launch: at the counts where they give way to each other, and when their groups fail to meet.
void add_meetings(Itinerary& tour, const DeviceFacts& facts) {
    const std::uint64_t groups = meeting_groups(Route{Algorithm::radix}.apply(pose_problem(facts, {})));
    if (groups == 0) {
        return;
    }
    tour.start("one launch");
    tour.add_counts(pair_requests.front(), {2048, 2049, 26000, 26001});
    for (const std::uint64_t each : {2048, 4096, 8192, 16384}) {
        for (const Request& request : pair_requests) {
            tour.add_counts(request, {groups * each, groups * each + 1});
        }
    }
    for (const char* fate : {"doomed=0", "doomed=1", "doomed=2", "doomed=3", "patience=0"}) {
        tour.start(fmt::format("one launch, {}", fate), {Algorithm::automatic, {}, fate});
        for (const Request& request : {pair_requests.front(), pair_requests.back().as(Payload::indices, 8),
                                       Request{i32, 0, false, Payload::top, 4, {}, 100},
                                       Request{i32, 0, false, Payload::groups, 4, {}, 3 * medium}}) {
            tour.add_counts(request, {5000, medium, 3 * medium});
        }
    }
    tour.start("several launches", {Algorithm::automatic, {}, "meetings=0"});
    tour.add_distributions({i32, medium});
    tour.add_distributions(pair_requests.front());
}

void add_other_jobs(Itinerary& tour) {
    tour.start("rows and segments");
    tour.add_segments({i32});
    tour.add_segments(pair_requests.back());
    tour.add_segments({f64, 0, false, Payload::indices, 8});
    tour.start("top-k");
    tour.add_tops({i32, 0, false, Payload::top, 4});
    tour.add_tops({f64, 0, false, Payload::top, 8});
    for (const std::uint64_t cap : {uncapped, std::uint64_t{2} << 20}) {
        tour.start(cap == uncapped ? "host memory" : "host memory, in pieces", {Algorithm::automatic, {}, "", cap})
            .placement.on_host = true;
        tour.add_counts({i32}, {0, 1, 999, 1000001, cap == uncapped ? 9000001U : 2000001U});
        tour.add_counts(pair_requests.front(), {999, 500001});
        tour.add_segments({f64, 0, false, Payload::indices, 8});
        tour.add({i32, 1000001, false, Payload::top, 4, {}, 100});
    }
    tour.start("out-of-order queue");
    tour.paths.back().out_of_order = true;
    tour.add_counts({i32}, {0, 200, 5000, 50000});
    tour.add_distributions({i32, medium});
}

void add_pipeline_jobs(Itinerary& tour) {
    const Request pairs = pair_requests.front();
    const Request argsort = pairs.as(Payload::indices, 4);
    const Request top{i32, 0, false, Payload::top, 4, {}, 50};
    const Request quantiles{.type = i32, .payload = Payload::ranks, .top = 2, .quantiles = true};
    const Request groups{i32, 0, false, Payload::groups, 4, {}, 3 * medium};
    const auto add_with = [&](const std::vector<Request>& requests, const auto& change) {
        for (Request request : requests) {
            change(request);
            tour.add_shapes(request, request.payload != Payload::groups);
        }
    };
    tour.start("a count on the device");
    add_with({{i32}, pairs, top, quantiles, groups}, [](Request& request) { request.live_bytes = 4; });
    tour.start("the top of each segment");
    add_with({top}, [](Request& request) { request.top = 700; });
    add_with({top, argsort}, [](Request& request) { request.local_indices = true; });
    tour.start("keys at ranks");
    tour.add_shapes(quantiles);
    tour.add_distributions({f64, 3 * medium, false, Payload::ranks, 0, {}, 3});
    tour.start("groups");
    tour.add_shapes(groups, false);
    tour.add_distributions({i32, medium, false, Payload::groups, 4, {}, medium});
    tour.start("a second buffer");
    add_with({{i32}, pairs, argsort}, [](Request& request) { request.apart = true; });
    for (const Request& request :
         {Request{.type = i32, .count = medium, .apart = true},
          Request{.type = i32, .count = medium, .payload = Payload::indices, .value_bytes = 4, .apart = true}}) {
        tour.add_distributions(request);
        tour.add_distributions(request);
    }
    tour.start("any payload");
    for (const unsigned bytes : {3U, 16U}) {
        tour.add_shapes(pairs.as(Payload::values, bytes));
        tour.add_shapes({.type = u32, .payload = Payload::gather, .value_bytes = bytes, .sources = 5000}, false);
    }
    tour.start("several keys");
    add_with({argsort}, [](Request& request) { request.more = {{{CLSORT_F32, true}, {CLSORT_U8, false}}}; });
    tour.start("equal zeros and nans");
    add_with({{f32}, pairs, top}, [](Request& request) {
        request.type = f32;
        request.floats = FloatOrder::numpy;
    });
}

void add_named_algorithms(Itinerary& tour, const DeviceFacts& facts) {
    const Algorithm usual = resolve(Algorithm::automatic, pose_problem(facts, {i32, medium}));
    for (const AlgorithmInfo& each : algorithms) {
        if (each.on_host || each.id == Algorithm::automatic || each.id == usual ||
            (each.id == Algorithm::radix_cpu && facts.ends_long_loops)) {
            continue;
        }
        tour.start(std::string{each.name}, named_method(each.id));
        tour.add_counts({i32}, boundary_counts(each.quadratic ? 1 << 9 : 1 << 13));
        tour.add_distributions({each.stable ? u32 : f32, each.quadratic ? 301 : 70001U});
        if (each.id == Algorithm::bitonic_fused) {
            tour.add_distributions({i64, 5001});
        }
    }
}

}  // namespace

std::vector<Path> paths_for(const DeviceFacts& facts) {
    Itinerary tour{facts};
    add_whole_sorts(tour, facts);
    add_rare_turns(tour, facts);
    add_meetings(tour, facts);
    add_other_jobs(tour);
    add_pipeline_jobs(tour);
    add_named_algorithms(tour, facts);
    return tour.paths;
}

Path random_path(std::uint64_t first_seed, std::uint64_t count) {
    Path path{fmt::format("random, from seed {}", first_seed)};
    for (std::uint64_t i = 0; i < count; ++i) {
        path.probes.push_back(random_probe(first_seed + i));
    }
    return path;
}

}  // namespace clsort
