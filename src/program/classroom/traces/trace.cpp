// Traces a network.
#include "classroom/traces/trace.hpp"

#include <algorithm>
#include <numeric>

#include "api/inspect.hpp"
#include "base/text.hpp"
#include "devices/pairs.hpp"
#include "devices/workbench.hpp"

namespace clsort {
namespace {

/// As far as the spare work-items of a last group reach, if a kernel forgets to stop them.
constexpr std::size_t words_past_the_end = 1 << 13;

/// An array on the device with guards after it, and its copy on the host.
class Watched {
public:
    Watched(Workbench& bench, std::vector<std::int32_t> words)
        : bench_{bench}, length_{words.size()}, words_{std::move(words)} {
        words_.resize(length_ + words_past_the_end);
        fill_guards(std::span{words_}.subspan(length_));
        buffer = bench.allocate(words_.size() * sizeof(std::int32_t), "the keys");
        bench.upload(words_, buffer);
    }

    /// Sets `stray` to the first index past the end that has changed since the last call.
    std::vector<std::int32_t> read(std::optional<std::size_t>& stray) {
        const std::vector<std::int32_t> before = words_;
        bench_.download(buffer, words_);
        const auto end = words_.begin() + static_cast<std::ptrdiff_t>(length_);
        if (const auto changed = std::mismatch(end, words_.end(), &before[length_]).first; changed != words_.end()) {
            stray = changed - words_.begin();
        }
        return {words_.begin(), end};
    }

    cl::Buffer buffer;

private:
    Workbench& bench_;
    std::size_t length_;
    std::vector<std::int32_t> words_;
};

/// What a round's comparators make of a snapshot. A real key may equal the padding; among keys alone it is taken to
/// sort before it, which nothing can disprove.
Snapshot predict(const Round& round, const Snapshot& before, const NetworkPlan& plan) {
    std::vector<std::size_t> sources(plan.length);
    std::iota(sources.begin(), sources.end(), 0);
    round.apply(sources, [&](std::size_t i) {
        return std::pair{before.keys[i], !plan.pairs && before.is_padding(i) != plan.descending};
    });
    Snapshot after;
    for (const std::size_t source : sources) {
        after.keys.push_back(before.keys[source]);
        after.padding.push_back(before.is_padding(source));
        if (plan.pairs) {
            after.values.push_back(before.values[source]);
        }
    }
    return after;
}

std::string find_surprise(const Snapshot& expected, const Snapshot& found) {
    for (std::size_t index = 0; index < found.keys.size(); ++index) {
        if (found.keys[index] != expected.keys[index] ||
            (!found.values.empty() && found.values[index] != expected.values[index])) {
            return fmt::format("index {} holds {}, where the network's comparators leave {}", index, found.show(index),
                               expected.show(index));
        }
    }
    return {};
}

}  // namespace

std::string Trace::stability() const {
    if (!network.plan.pairs || fault) {
        return {};
    }
    return displaced > 0 ? fmt::format("It is not stable: {} keys changed places with equal ones.", displaced)
                         : "Equal keys kept their order this time.";
}

Trace run_trace(Engine& engine, const Network& network, const std::vector<std::int32_t>& keys) {
    Trace trace{{engine.facts().name}, network};
    NetworkPlan& plan = trace.network.plan;
    Snapshot input{keys, std::vector<std::int32_t>(plan.pairs ? plan.length : 0), std::vector<bool>(keys.size())};
    input.keys.resize(plan.length, plan.padding());
    input.padding.resize(plan.length, true);
    std::iota(input.values.begin(), input.values.end(), 0);
    trace.snapshots.push_back(input);

    Workbench bench{engine};
    const std::vector<cl::Kernel> kernels = bench.kernels(plan);
    Watched device_keys{bench, input.keys};
    Watched device_values{bench, input.values};
    const DeviceData data{{device_keys.buffer}, {plan.pairs ? device_values.buffer : cl::Buffer{}}};
    const bool padding_is_unique = std::ranges::count(keys, plan.padding()) == 0;
    bool trespassed = false;
    for (std::size_t step = 0; step < kernels.size(); ++step) {
        const Round& round = network.rounds[step];
        bench.launch_on(data, kernels[step], covering(round.launch.items, plan.group), plan.arguments(round.launch));
        std::optional<std::size_t> stray;
        Snapshot found{device_keys.read(stray), device_values.read(stray)};
        const Snapshot expected = predict(round, trace.snapshots.back(), plan);
        for (std::size_t index = 0; index < plan.length; ++index) {
            found.padding.push_back(found.keys[index] == plan.padding() &&
                                    (padding_is_unique || expected.padding[index]));
        }
        found.surprise = find_surprise(expected, found);
        if (stray && found.surprise.empty()) {
            found.surprise = fmt::format("the kernel wrote at index {}, past the end", *stray);
        }
        trespassed = trespassed || stray;
        trace.snapshots.push_back(std::move(found));
    }

    trace.check_order(plan.descending);
    if (const Snapshot& last = trace.snapshots.back(); plan.pairs && !trace.fault) {
        trace.fault = find_pair_fault(input.keys, last.keys, last.values);
        trace.displaced = count_displaced(last.keys, last.values, keys.size());
    }
    if (trespassed) {
        trace.fault = "a kernel wrote past the end of the keys";
    }
    return trace;
}

}  // namespace clsort
