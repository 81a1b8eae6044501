#include "selftest/sections.hpp"

#include <clsort/clsort.h>

#include <set>

#include "api/inspect.hpp"
#include "base/text.hpp"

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
class SectionList {
public:
    explicit SectionList(const DeviceFacts& facts) : facts_{facts} {}

    /// What each of the next probes starts from.
    Probe& start(std::string name, const Method& method = {}) {
        paths.push_back({std::move(name)});
        return next_ = {{}, method};
    }

    void add(const Request& request, const Distribution* distribution = nullptr) {
        Probe& probe = paths.back().probes.emplace_back(next_);
        probe.seed = paths.back().probes.size();
        probe.request = request;
        probe.request.descending = probe.seed % 2 == 0 && job_of(request).takes_direction;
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
        const std::uint64_t tile = plan_sample(pose_problem(facts_, request), Listed{}).finish_tile();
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

    /// The job on one range, short and long, and on rows and ragged segments.
    void add_shapes(Request request) {
        const bool segments =
            job_of(request).takes_segments && (!request.is<job::Top>() || request.own<job::Top>().k <= 1000);
        for (const std::uint64_t count : {std::uint64_t{1}, std::uint64_t{777}, medium, 3 * medium}) {
            request.count = count;
            add_alive(request.shortened(count));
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

    std::vector<Section> paths;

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
    {{.count = medium, .value_bytes = 4}, {.type = f64, .count = medium, .value_bytes = 8}}};

constexpr std::array<Request, 2> paired_records{{{.type = u32, .count = medium, .records = {8, 0}},
                                                 {.type = f64, .count = medium, .apart = true, .records = {16, 8}}}};

/// The usual request of each job that has examples, after these.
std::vector<Request> with_each_job(std::vector<Request> requests) {
    for (const JobKind* job : jobs()) {
        requests.insert(requests.end(), job->examples.begin(), job->examples.begin() + (job->examples.empty() ? 0 : 1));
    }
    return requests;
}

void add_whole_sorts(SectionList& list, const DeviceFacts& facts) {
    list.start("boundary sizes");
    for (const KeyType type : key_types) {
        list.add_boundaries({type});
    }
    list.start("types and distributions");
    for (const KeyType type : key_types) {
        list.add_distributions({type, medium});
        list.add_distributions({type, medium});
    }
    list.start("one key out of place").one_astray = true;
    for (unsigned round = 0; round < 4; ++round) {
        list.add_distributions({i32, medium});
    }
    list.start("large inputs");
    list.add_distributions({i32, (1 << 22) + 1});
    list.add_counts({f64}, {(1 << 23) - 1, 1 << 23, (1 << 23) + 1});
    list.add_counts(pair_requests.front(), {(1 << 22) + 1, (1 << 22) + 2});
    // Where a broad shape takes the counts above in one level, these take two.
    if (sample_tuning(pose_problem(facts, {})).broad_fan > 0) {
        list.add({u32, 1 << 25}, &distributions.front());
        list.add(pair_requests.front().shortened(1 << 25), &distributions.front());
        list.add(paired_records.front().shortened(12000001), &distributions.front());
    }
    for (const bool argsort : {false, true}) {
        list.start(argsort ? "argsort" : "stable pairs");
        for (const Request& pairs : pair_requests) {
            const Request request = argsort ? pairs.as_argsort(pairs.value_bytes) : pairs;
            list.add_boundaries(request);
            list.add_distributions(request);
            list.add_distributions(request);
        }
    }
}

/// What only unusual keys, sizes or drivers reach without a change of tuning.
void add_rare_branches(SectionList& list, const DeviceFacts& facts) {
    const auto add_tuned = [&](const char* name, const char* tuning, std::uint64_t count) {
        list.start(name, {Algorithm::automatic, {}, tuning});
        list.add_distributions({i32, count});
    };
    if (usual_set(facts) == Algorithm::radix_cpu) {
        add_tuned("many small buckets", "quick=0,bucket_kib=1,leaf_fill=10", 500001);
        add_tuned("many short runs", "quick_alone=0,quick_bucket=64", medium);
        list.start("long segments", {Algorithm::automatic, {}, "long_from=1"});
        for (const Request& request : {Request{i32}, pair_requests.back(), pair_requests.back().as_argsort(8)}) {
            list.add_segments(request);
            Request rows = request;
            rows.count = 3 * 33333;
            rows.segments.row_length = 33333;
            list.add_distributions(rows);
        }
    } else {
        add_tuned("oversized buckets", "meetings=0,line_fill=350,tree_fill=350", medium);
        list.add_distributions(pair_requests.front());
        list.add_distributions(paired_records.front());
        add_tuned("three levels", "meetings=0,line_fill=10,tree_fill=10,level_fan=16", 500001);
        list.add_distributions(paired_records.front());
        add_tuned("64-bit counts", "meetings=0,wide=1", medium);
    }
    if (const Tuning usual = tuning_for(facts); usual.ptx != 0 || usual.builtins != 0) {
        add_tuned("no vendor features", "portable", medium);
    }
}

/// Jobs of one launch: at the counts where they give way to each other, and when their groups fail to meet.
void add_meetings(SectionList& list, const DeviceFacts& facts) {
    const std::uint64_t groups = meeting_groups(pose_problem(facts, {}));
    if (groups == 0) {
        return;
    }
    list.start("one launch");
    list.add_counts(pair_requests.front(), {2048, 2049, 26000, 26001});
    for (const std::uint64_t each : {2048, 4096, 8192, 16384}) {
        for (const Request& request : pair_requests) {
            list.add_counts(request, {groups * each, groups * each + 1});
        }
    }
    for (const char* fate : {"doomed=0", "doomed=1", "doomed=2", "doomed=3", "patience=0"}) {
        list.start(fmt::format("one launch, {}", fate), {Algorithm::automatic, {}, fate});
        for (const Request& request :
             with_each_job({pair_requests.front(), pair_requests.back().as_argsort(8), paired_records.front()})) {
            list.add_counts(request, {5000, medium, 3 * medium});
        }
    }
    list.start("several launches", {Algorithm::automatic, {}, "meetings=0"});
    list.add_distributions({i32, medium});
    list.add_distributions(pair_requests.front());
    for (const Request& request : with_each_job({})) {
        list.add_counts(request, {5000, 3 * medium});
    }
    for (const char* fate : {"", "patience=0"}) {
        list.start(fmt::format("scans in one pass{}{}", *fate != 0 ? ", " : "", fate),
                   {Algorithm::automatic, {}, fate});
        list.add_counts({.type = u32, .job = job::Scan{}}, {30 * medium});
        list.add_counts({.type = f32, .job = job::Scan{}, .apart = true}, {30 * medium});
        list.add_counts({.type = i64, .job = job::Scan{true}, .apart = true}, {30 * medium});
    }
}

void add_segments_and_queues(SectionList& list) {
    list.start("rows and segments");
    list.add_segments({i32});
    list.add_segments(pair_requests.back());
    list.add_segments(pair_requests.back().as_argsort(8));
    for (const std::uint64_t cap : {uncapped, std::uint64_t{2} << 20}) {
        list.start(cap == uncapped ? "host memory" : "host memory, in pieces", {Algorithm::automatic, {}, "", cap})
            .placement.on_host = true;
        list.add_counts({i32}, {0, 1, 999, 1000001, cap == uncapped ? 9000001U : 2000001U});
        list.add_counts(pair_requests.front(), {999, 500001});
        list.add_counts(paired_records.back(), {999, 500001});
        list.add_segments(pair_requests.back().as_argsort(8));
        for (const Request& request : with_each_job({})) {
            list.add_counts(request, {3 * medium});
        }
    }
    list.start("out-of-order queue");
    list.paths.back().out_of_order = true;
    list.add_counts({i32}, {0, 200, 5000, 50000});
    list.add_distributions({i32, medium});
}

void add_each_job(SectionList& list) {
    for (const JobKind* job : jobs()) {
        for (const Request& example : job->examples) {
            Request request = example;
            request.count = medium;
            if (&example == &job->examples.front()) {
                list.start(std::string{job->name});
                list.add_distributions(request);
                list.add_distributions(request);
            }
            list.add_shapes(request);
        }
    }
}

void add_options(SectionList& list) {
    const Request pairs = pair_requests.front();
    const Request argsort = pairs.as_argsort(4);
    const auto add_with = [&](const char* name, const std::vector<Request>& requests, const auto& change) {
        list.start(name);
        for (Request request : requests) {
            change(request);
            list.add_shapes(request);
        }
    };
    add_with("a count on the device", with_each_job({{i32}, pairs}), [](Request& request) { request.live_bytes = 4; });
    add_with("local indices", {argsort}, [](Request& request) { request.local_indices = true; });
    add_with("a second buffer", {{i32}, pairs, argsort}, [](Request& request) { request.apart = true; });
    for (Request request : {pairs.as_keys_alone(), argsort}) {
        request.apart = true;
        list.add_distributions(request);
        list.add_distributions(request);
    }
    add_with("wide values", {pairs.as_pairs(3), pairs.as_pairs(16)}, [](Request& /*request*/) {});
    Request with_keys = argsort;
    with_keys.apart = true;
    add_with("several keys", {argsort, with_keys, pairs}, [](Request& request) {
        request.more = {{{CLSORT_F32, true}, {CLSORT_U8, false}}};
    });
    add_with("equal zeros and nans", {{f32}, pairs}, [](Request& request) {
        request.type = f32;
        request.floats = FloatOrder::numpy;
    });
}

void add_records(SectionList& list) {
    list.start("records of a key and a value");
    for (const Request& request : paired_records) {
        list.add_boundaries(request);
        list.add_distributions(request);
        list.add_shapes(request);
    }
    list.add_counts(paired_records.front(), {(1 << 22) + 1});
    list.start("records");
    const Request packed{.type = f32, .count = medium, .records = {13, 5}};
    Request several{.type = u8, .count = medium, .floats = FloatOrder::numpy, .records = {32, 31}};
    several.more = {{{CLSORT_F64, true, 8}, {CLSORT_I16, false, 2}}};
    list.add_distributions(several);
    for (Request request : {packed, several, Request{.type = i16, .records = {4, 1}}}) {
        list.add_shapes(request);
        request.apart = true;
        request.live_bytes = 4;
        list.add_shapes(request);
    }
    for (const job::Parameters& job : {job::Parameters{job::Argsort{}}, {job::Top{50}}}) {
        list.add_shapes({.type = f32, .job = job, .value_bytes = 4, .records = packed.records});
    }
}

void add_named_algorithms(SectionList& list, const DeviceFacts& facts) {
    const Algorithm usual = usual_set(facts);
    for (const AlgorithmInfo& each : algorithms) {
        if (each.on_host || each.id == Algorithm::automatic || each.id == usual ||
            (each.id == Algorithm::radix_cpu && facts.ends_long_loops)) {
            continue;
        }
        list.start(std::string{each.name}, named_method(each.id));
        list.add_counts({i32}, boundary_counts(each.quadratic ? 1 << 9 : 1 << 13));
        list.add_distributions({each.stable ? u32 : f32, each.quadratic ? 301 : 70001U});
        if (each.id == Algorithm::bitonic_fused) {
            list.add_distributions({i64, 5001});
        }
    }
}

}  // namespace

std::vector<Section> sections_for(const DeviceFacts& facts) {
    SectionList list{facts};
    add_whole_sorts(list, facts);
    add_rare_branches(list, facts);
    add_meetings(list, facts);
    add_segments_and_queues(list);
    add_each_job(list);
    add_options(list);
    add_records(list);
    add_named_algorithms(list, facts);
    return list.paths;
}

std::vector<Section> quick_sections_for(const DeviceFacts& facts) {
    SectionList list{facts};
    const Request pairs = pair_requests.front();
    for (const Request& request : {Request{i32, medium}, Request{f64, medium}, pairs}) {
        list.start(fmt::format("{} {}", request.type.name, request.is_pairs() ? "stable pairs" : "keys"));
        list.add_boundaries(request);
        list.add_distributions(request);
        list.add_counts(request, {(1 << 22) + 1});
    }
    list.start("rows and segments");
    list.add_segments({i32});
    list.start("bitonic", named_method(Algorithm::bitonic));
    list.add_counts({i32}, boundary_counts(1 << 13));
    return list.paths;
}

Section random_section(std::uint64_t first_seed, std::uint64_t count) {
    Section path{fmt::format("random, from seed {}", first_seed)};
    for (std::uint64_t i = 0; i < count; ++i) {
        path.probes.push_back(random_probe(first_seed + i));
    }
    return path;
}

}  // namespace clsort
