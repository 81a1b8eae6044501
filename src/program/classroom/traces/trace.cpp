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

/// A real key that equals the padding could end up behind it. So on the device that key, and any run of values next to
/// it, is one step further from the padding. The order stays the same.
class RoomForPadding {
public:
    RoomForPadding(const std::vector<std::int32_t>& keys, const NetworkPlan& plan)
        : padding_{plan.padding()}, gap_{padding_}, step_{plan.descending ? 1 : -1} {
        while (plan.length > keys.size() && std::ranges::count(keys, gap_) > 0) {
            gap_ += step_;
        }
    }

    [[nodiscard]] std::int32_t to_device(std::int32_t key) const {
        return is_near(key) && key != gap_ ? key + step_ : key;
    }
    [[nodiscard]] std::int32_t from_device(std::int32_t key) const {
        return is_near(key) && key != padding_ ? key - step_ : key;
    }

private:
    [[nodiscard]] bool is_near(std::int32_t key) const { return step_ > 0 ? key <= gap_ : key >= gap_; }

    std::int32_t padding_;
    std::int32_t gap_;  ///< The value nearest to the padding that no key has.
    std::int32_t step_;
};

/// The index from which a round's comparators bring each key. A real key that equals the padding sorts before it.
std::vector<std::size_t> predict_sources(const Round& round, const Snapshot& before, const NetworkPlan& plan) {
    std::vector<std::size_t> sources(plan.length);
    std::iota(sources.begin(), sources.end(), 0);
    round.apply(sources, [&](std::size_t i) {
        return std::pair{before.keys[i], before.is_padding(i) != plan.descending};
    });
    return sources;
}

Snapshot gather(const Snapshot& before, const std::vector<std::size_t>& sources) {
    Snapshot after;
    for (const std::size_t source : sources) {
        after.keys.push_back(before.keys[source]);
        after.padding.push_back(before.is_padding(source));
        if (!before.values.empty()) {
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
    const RoomForPadding room{keys, plan};
    std::vector<std::int32_t> sent = input.keys;
    std::ranges::transform(keys, sent.begin(), [&](std::int32_t key) { return room.to_device(key); });
    Watched device_keys{bench, sent};
    Watched device_values{bench, input.values};
    const OwnedData data{{device_keys.buffer}, {plan.pairs ? device_values.buffer : cl::Buffer{}}};
    bool trespassed = false;
    for (std::size_t step = 0; step < kernels.size(); ++step) {
        const Round& round = network.rounds[step];
        bench.launch_on(data, kernels[step], covering(round.launch.items, plan.group), plan.arguments(round.launch));
        std::optional<std::size_t> stray;
        Snapshot found{device_keys.read(stray), device_values.read(stray)};
        const std::vector<std::size_t> sources = predict_sources(round, trace.snapshots.back(), plan);
        for (std::int32_t& key : found.keys) {
            found.padding.push_back(key == plan.padding() && plan.length > keys.size());
            key = room.from_device(key);
        }
        found.surprise = find_surprise(gather(trace.snapshots.back(), sources), found);
        if (stray && found.surprise.empty()) {
            found.surprise = fmt::format("the kernel wrote at index {}, past the end", *stray);
        }
        trespassed = trespassed || stray;
        trace.add(std::move(found), sources);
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
