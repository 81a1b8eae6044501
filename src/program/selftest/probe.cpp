#include "selftest/probe.hpp"

#include <algorithm>
#include <bit>

#include "api/inspect.hpp"
#include "base/text.hpp"
#include "devices/calls.hpp"
#include "devices/check.hpp"

namespace clsort {
namespace {

/// Above this many keys, order and a checksum stand in for the reference sort.
constexpr std::uint64_t probe_exact_limit = 1 << 22;

HostArray draw_offsets(const Probe& probe, std::uint64_t count) {
    Dice dice{probe.seed};
    std::vector<std::uint64_t> offsets{probe.margins ? dice.any_scale(count / 2) : 0};
    const std::uint64_t end = count - (probe.margins ? dice.any_scale(count / 2) : 0);
    do {
        offsets.push_back(std::min(offsets.back() + dice.any_scale(probe.longest_segment), end));
    } while (offsets.back() < end || dice.one_in(4));
    HostArray array{offsets.size(), probe.request.segments.offset_bytes};
    for (std::size_t i = 0; i < offsets.size(); ++i) {
        array.set(i, offsets[i]);
    }
    return array;
}

/// Tiles and paths change at powers of two, and at three times those.
std::uint64_t draw_count(Dice& dice, std::uint64_t most) {
    if (dice.one_in(3)) {
        const std::uint64_t power = std::bit_floor(dice.any_scale(most) | 4);
        const std::uint64_t edge = dice.one_in(2) ? power : power / 4 * 3;
        return edge + dice.up_to(4) - 2;
    }
    return dice.any_scale(most);
}

/// A third have two equal halves, which a GPU sorts as they are. Fields may overlap.
void draw_records(Dice& dice, Request& request) {
    const unsigned half = request.type.bytes;
    const bool paired = dice.one_in(3);
    unsigned widest = half;
    for (std::size_t number = 1; number <= request.more_count(); ++number) {
        widest = std::max(widest, request.field(number).type.bytes);
    }
    const unsigned bytes = std::max(paired ? 2 * half : dice.pick(std::array{3U, 8U, 16U, 24U}), widest);
    const auto draw_offset = [&](KeyType type) { return static_cast<std::uint8_t>(dice.up_to(bytes - type.bytes)); };
    request.records = {bytes, paired ? (dice.one_in(2) ? half : 0) : draw_offset(request.type)};
    for (MoreKeys& more : std::span{request.more}.first(request.more_count())) {
        more.offset = draw_offset(more.key_type());
    }
    request.value_bytes = request.is<job::Sort>() ? 0 : request.value_bytes;
}

void draw_job(Dice& dice, Probe& probe) {
    Request& request = probe.request;
    // The first two jobs are the sorts, which have the most ways to go wrong.
    const JobKind& job = *dice.pick(dice.one_in(3) ? jobs().first(2) : jobs());
    request.descending = request.descending && job.takes_direction;
    if (job.takes_segments && dice.one_in(6)) {
        request.segments.row_length = dice.any_scale(request.count / 2) + 1;
        request = request.shortened(request.count);
    } else if (job.takes_segments && dice.one_in(5)) {
        probe.longest_segment = dice.any_scale(request.count) + 1;
        // The true number follows with the offsets. This one tells the job how long they are.
        request.segments = {0, request.count / probe.longest_segment + 1, dice.one_in(2) ? 4U : 8U};
        probe.margins = dice.one_in(2);
    }
    job.draw(dice, probe.method.algorithm == Algorithm::automatic && dice.one_in(2), request);
    if (job.takes_records && dice.one_in(4)) {
        draw_records(dice, request);
    }
    const bool numpy = (job.flags & CLSORT_NUMPY_ORDER) != 0 && request.type.is_float() && dice.one_in(3);
    request.floats = numpy ? FloatOrder::numpy : FloatOrder::total;
    request.local_indices = (job.flags & CLSORT_LOCAL_INDICES) != 0 && request.is_segmented() && dice.one_in(2);
    if (dice.one_in(5) && (request.is_segmented() || request.segments.row_length == 0)) {
        request.live_bytes = dice.one_in(2) ? 4 : 8;
        probe.dead = dice.one_in(2) ? dice.any_scale(request.count) : request.count - dice.any_scale(request.count);
    }
}

void draw_work(Dice& dice, Probe& probe) {
    Request& request = probe.request;
    draw_job(dice, probe);
    // These force branches of the radix sorts that few keys rarely reach, and need no further kernels.
    constexpr std::array tunings{
        "line_fill=350,tree_fill=350,pieces_limit=0,leaf_fill=100,select_from=0,pick_most=0,search_from=64,long_from=1",
        "line_fill=10,tree_fill=10,level_fan=16,bucket_kib=1,single_limit=4096,quick=0",
        "line_fill=10,tree_fill=10,pieces_limit=0,leaf_fill=10,short_waves=1,pick_stream=1,pick_from=16,"
        "quick_alone=0"};
    probe.method.tuning = dice.one_in(4) ? dice.pick(tunings) : "";
    if (probe.placement.on_host && request.more_count() == 0 && dice.one_in(2)) {
        probe.method.memory_limit = std::max<std::uint64_t>(operand_bytes(request) / 2, 1 << 20);
    }
}

/// Kernels must report the input that the host would refuse, and no other.
std::optional<std::string> find_misreport(clsort_sorter& sorter, const Request& request, HostData& result) {
    std::string refusal;
    try {
        for (const auto check : {job_of(request).check_input, job_of(request).check_outcome}) {
            if (check != nullptr) {
                check(with_known_count(request, result.live_count.data()), pointers_to(result));
            }
        }
    } catch (const Failure& error) {
        refusal = error.what();
    }
    const clsort_status status = clsort_finish(&sorter);
    check_status(status == CLSORT_BAD_OFFSETS && !refusal.empty() ? CLSORT_OK : status);
    return status == CLSORT_OK && !refusal.empty() ? std::optional{"it did not report that " + refusal} : std::nullopt;
}

}  // namespace

std::string Probe::describe() const {
    std::string text = fmt::format("{} on {} {} keys, {}, {}, {}", method.name(), request.count, request.type.name,
                                   distribution->name, request.descending ? "descending" : "ascending",
                                   request.is_pairs() ? "with values" : job_of(request).name);
    const auto add = [&](bool applies, fmt::string_view words, const auto& value) {
        text += applies ? fmt::format(fmt::runtime(words), value) : "";
    };
    const Operands<Use> uses = operands_of(request);
    add(!request.is_sort(), ", {} results", uses.out_keys.size > 0 ? uses.out_keys.size : uses.values.size);
    add(request.value_bytes > 0, " ({} bytes)", request.value_bytes);
    add(request.has_records(), ", in records of {} bytes", request.records.bytes);
    add(request.has_records(), " from byte {}", request.records.key_offset);
    add(request.apart, ", {}", "into other arrays");
    add(request.floats != FloatOrder::total, ", {}", "in NumPy's order");
    add(request.local_indices, ", {}", "with local indices");
    add(request.more_count() > 0, ", with {} further keys", request.more_count());
    add(request.live_bytes > 0, ", with a live count that leaves out {}", dead);
    add(margins, ", {}", "with keys outside the offsets");
    add(one_astray, ", with {} key out of place", 1);
    add(request.segments.row_length > 0, ", in rows of {}", request.segments.row_length);
    add(request.has_offsets(), ", in segments of up to {}", longest_segment);
    add(true, placement.on_host ? ", in host memory at offset {}" : ", at offset {}", placement.offset);
    add(method.memory_limit != uncapped, ", within {}", format_bytes(method.memory_limit));
    add(!method.tuning.empty(), ", tuned {}", method.tuning);
    return text;
}

HostData Probe::make_input(Request& whole) const {
    const std::uint64_t alive = request.shortened(request.count - std::min(dead, request.count)).count;
    HostArray offsets = request.has_offsets() ? draw_offsets(*this, alive) : HostArray{};
    whole.segments.ragged = request.has_offsets() ? offsets.size() - 1 : 0;
    HostData input = generate(whole, *distribution, seed);
    input.offsets = std::move(offsets);
    if (request.live_bytes > 0) {
        input.live_count.set(0, alive);
    }
    Dice dice{seed};
    if (one_astray && request.count > 0) {
        const std::uint64_t index = dice.up_to(request.count - 1);
        set_plain_key(whole, input, index, ~plain_key(whole, input, index));
    }
    const KeyType type = request.type;
    for (std::uint64_t i = 0; type.is_float() && request.floats != FloatOrder::total && i < request.count;
         i += dice.any_scale(64) + 1) {
        set_plain_key(whole, input, i,
                      (dice.one_in(2) ? type.sign() : 0) | (dice.one_in(2) ? type.infinity() + dice.up_to(2) : 0));
    }
    fit_input(whole, input);
    return input;
}

std::optional<std::string> Probe::find_fault(clsort_sorter& sorter) const {
    Request whole = request;
    const HostData input = make_input(whole);
    Method fitted = method;
    if (method.local_size) {
        fitted.local_size = std::min(*method.local_size, sorter.engine().facts().max_group);
    }
    GuardedResult result = sort_guarded(sorter, fitted, whole, input, placement);
    if (auto fault = placement.on_host ? std::nullopt : find_misreport(sorter, whole, result.data)) {
        return fault;
    }
    return result.trespass ? result.trespass : Checker{whole, input, probe_exact_limit}.find_fault(result.data);
}

Method named_method(Algorithm algorithm) {
    // A CPU driver is slow to build the GPU's kernels for large groups. On a GPU, `auto` has those.
    return {algorithm, algorithm == Algorithm::radix ? std::optional{64U} : std::nullopt};
}

Probe random_probe(std::uint64_t seed) {
    Dice dice{seed};
    Probe probe{{dice.pick(key_types), 0, dice.one_in(2)}, {}, &dice.pick(distributions), seed};
    probe.placement = {dice.one_in(3) ? 0 : dice.up_to(70), dice.one_in(4)};
    probe.one_astray = dice.one_in(4);
    std::uint64_t most = dice.one_in(10) ? 1 << 22 : 1 << 19;
    if (const AlgorithmInfo& named = dice.pick(algorithms);
        dice.one_in(2) && !named.on_host && named.id != Algorithm::automatic) {
        // A named algorithm may be slow on this device, and each key type would cost it a build.
        probe.method = named_method(named.id);
        probe.request.type =
            sorts_ints(named.id) ? dice.pick(std::array{i32, u32, f32}) : dice.pick(std::array{i32, u32});
        most = named.quadratic ? 1 << 9 : 1 << 17;
    }
    probe.request.count = draw_count(dice, most);
    if (info(probe.method.algorithm).stable) {
        draw_work(dice, probe);
    }
    return probe;
}

}  // namespace clsort
