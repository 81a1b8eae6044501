// Traces RadixSort.cl.
#include <algorithm>
#include <numeric>

#include "api/inspect.hpp"
#include "base/text.hpp"
#include "classroom/traces/trace.hpp"
#include "devices/workbench.hpp"

namespace clsort {
namespace {

using Table = std::vector<std::uint32_t>;

Table digits_at(const PlainRadixPlan& plan, const std::vector<std::int32_t>& keys, std::uint32_t shift) {
    const KeyOrder order{i32, plan.descending};
    Table digits;
    for (const std::int32_t key : keys) {
        digits.push_back(static_cast<std::uint32_t>(order.code(static_cast<std::uint32_t>(key)) >> shift) %
                         plan.digits());
    }
    return digits;
}

/// Counts each key in its cell of the table. Returns the number that each found there.
Table take_numbers(const PlainRadixPlan& plan, const Table& digits, Table& table) {
    Table taken;
    for (std::uint32_t i = 0; i < plan.count; ++i) {
        taken.push_back(table[digits[i] * plan.chunks() + i / plan.chunk_keys]++);
    }
    return taken;
}

/// The index of the key that is sent to each place. It is past the end if wrong offsets send none there.
std::vector<std::size_t> senders(const Table& places) {
    std::vector<std::size_t> indices;
    indices.reserve(places.size());
    for (std::uint32_t place = 0; place < places.size(); ++place) {
        indices.push_back(std::ranges::find(places, place) - places.begin());
    }
    return indices;
}

std::string compare_tables(const PlainRadixPlan& plan, const char* noun, const Table& expected, const Table& found) {
    const auto [right, wrong] = std::ranges::mismatch(expected, found);
    const auto cell = right - expected.begin();
    return right == expected.end() ? ""
                                   : fmt::format("the {} of digit {} in chunk {} is {}, not {}", noun,
                                                 cell / plan.chunks(), cell % plan.chunks(), *wrong, *right);
}

/// Each launch is held to what the one before it left, so that a fault shows only where it is.
std::array<std::string, 3> find_surprises(const PlainRadixPlan& plan, const RadixPass& pass,
                                          const std::vector<std::int32_t>& before,
                                          const std::vector<std::int32_t>& after) {
    Table counts(plan.table_size());
    take_numbers(plan, pass.digits, counts);
    Table offsets(plan.table_size());
    std::exclusive_scan(pass.counts.begin(), pass.counts.end(), offsets.begin(), 0U);
    std::string misplaced;
    for (std::uint32_t i = 0; i < plan.count && misplaced.empty(); ++i) {
        if (const std::uint32_t place = pass.places[i]; place >= plan.count || after[place] != before[i]) {
            misplaced = fmt::format("the key at index {} is not at index {}, where the offsets send it", i, place);
        }
    }
    return {compare_tables(plan, "count", counts, pass.counts), compare_tables(plan, "offset", offsets, pass.offsets),
            misplaced};
}

}  // namespace

std::string RadixTrace::title() const {
    return fmt::format("{} on {} keys, {}", info(Algorithm::radix_plain).name, plan.count,
                       plan.descending ? "descending" : "ascending");
}

std::string RadixTrace::figures() const {
    return fmt::format("digits of {} bits, chunks of {} keys, {}", plan.digit_bits, plan.chunk_keys,
                       counted(passes.size(), "pass", "passes"));
}

std::string RadixTrace::bits(const RadixPass& pass) const {
    return fmt::format("bits {}-{}", pass.shift, pass.shift + plan.digit_bits - 1);
}

RadixTrace run_radix_trace(Engine& engine, const std::vector<std::int32_t>& keys, bool descending) {
    // With as many work-items as digits, each one of prefix_sum owns a digit.
    RadixTrace trace{{engine.facts().name, {{keys}}},
                     {static_cast<std::uint32_t>(keys.size()), descending, 2, 4, 4, 4}};
    const PlainRadixPlan& plan = trace.plan;
    check_local_size(plan.group, engine.facts().max_group);
    KernelShelf shelf{engine.programs()};
    PlainRadix radix{{pose_problem(engine.facts(), {i32, plan.count}), shelf}, plan};
    Workbench bench{engine};
    cl::Buffer from = bench.allocate(keys.size() * sizeof(std::int32_t), "the keys");
    cl::Buffer to = bench.allocate(keys.size() * sizeof(std::int32_t), "the keys");
    const cl::Buffer table = bench.allocate(plan.table_size() * sizeof(std::uint32_t), "the table");
    bench.upload(keys, from);
    bench.upload(keys, to);
    bench.upload(Table(plan.table_size()), table);

    const bool all_equal = std::ranges::count(keys, keys.front()) == std::ssize(keys);
    for (std::uint32_t shift = 0; shift < 32; shift += plan.digit_bits) {
        const std::vector<std::int32_t> before = trace.snapshots.back().keys;
        RadixPass pass{shift, digits_at(plan, before, shift)};
        if (std::ranges::count(pass.digits, pass.digits.front()) == plan.count && !(all_equal && shift == 0)) {
            continue;
        }
        std::vector<Table> tables;
        Chain chain{engine.queue(), {}, nullptr, {[&](const Step& /*step*/) {
                        bench.download(table, tables.emplace_back(plan.table_size()));
                    }}};
        radix.pass(chain, shift, from(), table(), to());
        std::vector<std::int32_t> after(plan.count);
        bench.download(to, after);
        std::swap(from, to);

        pass.counts = tables[0];
        pass.offsets = tables[1];
        pass.places = take_numbers(plan, pass.digits, tables[1]);
        const auto surprises = find_surprises(plan, pass, before, after);
        std::vector<std::size_t> unmoved(plan.count);
        std::iota(unmoved.begin(), unmoved.end(), 0);
        trace.add({.keys = before, .surprise = surprises[0]}, unmoved);
        trace.add({.keys = before, .surprise = surprises[1]}, unmoved);
        trace.add({.keys = after, .surprise = surprises[2]}, senders(pass.places));
        trace.passes.push_back(std::move(pass));
    }
    trace.check_order(descending);
    if (auto trespass = engine.fences().take_fault()) {
        trace.fault = std::move(trespass);
    }
    return trace;
}

}  // namespace clsort
