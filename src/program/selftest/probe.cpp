#include "selftest/probe.hpp"

#include <algorithm>
#include <bit>

#include "base/text.hpp"
#include "ops/operation.hpp"
#include "verify/check.hpp"

namespace clsort {
namespace {

/// Above this many keys, order and a checksum stand in for the reference sort.
constexpr std::uint64_t probe_exact_limit = 1 << 22;

/// The standard library's distributions differ between machines.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : state_{mix_bits(seed)} {}

    /// From 0 to `most`.
    std::uint64_t up_to(std::uint64_t most) { return mix_bits(++state_) % (most + 1); }
    bool one_in(std::uint64_t times) { return up_to(times - 1) == 0; }

    /// From 0 to `most`, with each number of digits about equally likely.
    std::uint64_t any_scale(std::uint64_t most) { return up_to(most >> up_to(std::bit_width(most | 1) - 1)); }

    template <class Table>
    const auto& pick(const Table& table) {
        return table[up_to(table.size() - 1)];
    }

private:
    std::uint64_t state_;
};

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

void draw_job(Dice& dice, Request& request, bool long_indices) {
    constexpr std::array payloads{Payload::none,   Payload::none,    Payload::none,    Payload::values,
                                  Payload::values, Payload::indices, Payload::indices, Payload::top,
                                  Payload::top,    Payload::ranks,   Payload::groups,  Payload::gather};
    request.payload = dice.pick(payloads);
    request.value_bytes =
        request.payload == Payload::none || request.payload == Payload::ranks ? 0 : (long_indices ? 8 : 4);
    if (request.payload == Payload::gather || (request.payload == Payload::values && dice.one_in(4))) {
        request.value_bytes = dice.pick(std::array{3U, 16U, 24U});
    }
    if (request.payload == Payload::gather) {
        request.type = long_indices ? u64 : u32;
        request.sources = dice.any_scale(request.count) + 1;
    } else if (request.payload == Payload::ranks) {
        request.top = dice.any_scale(12);
        request.quantiles = true;
    } else if (!request.is_sort()) {
        request.top = request.payload == Payload::top ? dice.any_scale(request.count) : request.count;
    }
    if (request.payload == Payload::indices && dice.one_in(3)) {
        std::generate_n(request.more.begin(), dice.up_to(2) + 1, [&] {
            return MoreKeys{static_cast<std::uint8_t>(dice.up_to(key_types.size() - 1) + 1), dice.one_in(2)};
        });
    } else {
        request.apart = request.is_sort() && dice.one_in(4);
    }
    request.floats = request.type.is_float() && dice.one_in(3) ? FloatOrder::numpy : FloatOrder::total;
}

void draw_ranges(Dice& dice, Probe& probe) {
    Request& request = probe.request;
    const bool takes_segments = request.payload <= Payload::ranks;
    if (takes_segments && dice.one_in(6)) {
        request.segments.row_length = dice.any_scale(request.count / 2) + 1;
        request = request.shortened(request.count);
    } else if (takes_segments && dice.one_in(5)) {
        request.segments.offset_bytes = dice.one_in(2) ? 4 : 8;
        probe.longest_segment = dice.any_scale(request.count) + 1;
        probe.margins = dice.one_in(2);
    }
    if (request.is_segmented()) {
        const std::uint64_t length = request.has_offsets() ? probe.longest_segment : request.segments.row_length;
        request.top = request.payload == Payload::top ? dice.any_scale(length / 8 + 2) : request.top;
        request.local_indices =
            (request.payload == Payload::indices || request.payload == Payload::top) && dice.one_in(2);
    }
    if (dice.one_in(5) && (request.is_segmented() || request.segments.row_length == 0)) {
        request.live_bytes = dice.one_in(2) ? 4 : 8;
        probe.dead = dice.one_in(2) ? dice.any_scale(request.count) : request.count - dice.any_scale(request.count);
    }
}

void draw_work(Dice& dice, Probe& probe) {
    Request& request = probe.request;
    draw_job(dice, request, probe.method.algorithm == Algorithm::automatic && dice.one_in(2));
    draw_ranges(dice, probe);
    // These reach the rare turns of the radix sorts with few keys, and need no further kernels.
    constexpr std::array tunings{
        "line_fill=350,tree_fill=350,pieces_limit=0,leaf_fill=100,select_from=0,pick_most=0,search_from=64,long_from=1",
        "line_fill=10,tree_fill=10,survey_from=32,survey_slack=1,bucket_kib=1,single_limit=4096,quick=0",
        "line_fill=10,tree_fill=10,survey_from=32,pieces_limit=0,leaf_fill=10,short_waves=1,pick_stream=1,pick_from=16,"
        "quick_alone=0"};
    probe.method.tuning = dice.one_in(4) ? dice.pick(tunings) : "";
    if (probe.placement.on_host && request.more_count() == 0 && dice.one_in(2)) {
        probe.method.memory_limit = std::max<std::uint64_t>(operand_bytes(request) / 2, 1 << 20);
    }
}

}  // namespace

std::string Probe::describe() const {
    constexpr std::array payloads{"", ", with values", ", argsort", ", top", ", ranks", ", groups", ", gather"};
    std::string text = fmt::format(
        "{} on {} {} keys, {}, {}{}", info(method.algorithm).name, request.count, request.type.name, distribution->name,
        request.descending ? "descending" : "ascending", payloads[static_cast<std::size_t>(request.payload)]);
    const auto add = [&](bool applies, fmt::string_view words, const auto& value) {
        text += applies ? fmt::format(fmt::runtime(words), value) : "";
    };
    add(request.top > 0, " {}", request.top);
    add(request.value_bytes > 0, " ({} bytes)", request.value_bytes);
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
    if (one_astray && request.count > 0 && request.payload != Payload::gather) {
        const std::uint64_t index = dice.up_to(request.count - 1);
        input.keys.set(index, ~input.keys[index]);
    }
    const KeyType type = request.type;
    for (std::uint64_t i = 0; type.is_float() && request.floats != FloatOrder::total && i < request.count;
         i += dice.any_scale(64) + 1) {
        input.keys.set(i, (dice.one_in(2) ? type.sign() : 0) | (dice.one_in(2) ? type.infinity() + dice.up_to(2) : 0));
    }
    return input;
}

std::optional<std::string> Probe::find_fault(clsort_sorter& sorter) const {
    Request whole = request;
    const HostData input = make_input(whole);
    Method fitted = method;
    if (method.local_size) {
        fitted.local_size = std::min(*method.local_size, sorter.engine().facts().max_group);
    }
    const GuardedResult result = sort_guarded(sorter, fitted, whole, input, placement);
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
