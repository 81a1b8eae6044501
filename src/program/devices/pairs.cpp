#include "devices/pairs.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "api/inspect.hpp"
#include "devices/workbench.hpp"

namespace clsort {
namespace {

using Pair = std::pair<std::int32_t, std::int32_t>;

/// A real key may equal the padding and end up behind it, so only the values tell which is which.
std::vector<Pair> real_pairs(Ints keys, Ints values, std::uint64_t count) {
    std::vector<Pair> pairs;
    for (std::size_t i = 0; i < keys.size(); ++i) {
        if (static_cast<std::uint32_t>(values[i]) < count) {
            pairs.emplace_back(keys[i], values[i]);
        }
    }
    return pairs;
}

/// Sorts each run of equal keys by its values. Returns how many pairs that moves.
std::uint64_t settle_ties(std::vector<Pair>& pairs) {
    const std::vector<Pair> before = pairs;
    for (auto run = pairs.begin(); run != pairs.end();) {
        const auto end = std::find_if(run, pairs.end(), [&](const Pair& pair) { return pair.first != run->first; });
        std::sort(std::exchange(run, end), end);
    }
    return std::transform_reduce(pairs.begin(), pairs.end(), before.begin(), std::uint64_t{0}, std::plus{},
                                 std::not_equal_to{});
}

/// The host converts and pads the keys, so only the network is timed.
class PairsTrial final : public Trial {
public:
    PairsTrial(Engine& engine, const Method& method, const Workload& workload)
        : engine_{engine},
          request_{workload.request},
          plan_{plan_network(method.algorithm, pose_problem(engine.facts(), request_))} {
        notes.build_ms = time_ms([&] { kernels_ = bench_.kernels(plan_, method.local_size); });
        notes.launches = plan_.schedule.size();
        for (OwnedArray* array : {&data_.keys, &data_.values}) {
            array->buffer = bench_.allocate(plan_.length * sizeof(std::int32_t), "the pairs");
        }
        keys_.resize(plan_.length, plan_.padding());
        values_.resize(plan_.length);
        for (std::uint64_t i = 0; i < request_.count; ++i) {
            keys_[i] = static_cast<std::int32_t>(order_.code(workload.input.keys[i]) ^ i32.sign());
        }
        std::iota(values_.begin(), values_.end(), 0);
    }

    void restore() override {
        notes.upload_ms = time_ms([&] {
            bench_.upload(keys_, data_.keys.buffer);
            bench_.upload(values_, data_.values.buffer);
        });
    }

    void run() override {
        for (std::size_t step = 0; step < kernels_.size(); ++step) {
            const NetworkLaunch& launch = plan_.schedule[step];
            bench_.launch_on(data_, kernels_[step], covering(launch.items, plan_.group), plan_.arguments(launch));
        }
        bench_.wait();
    }

    HostData take_result() override {
        notes.download_ms = time_ms([&] {
            bench_.download(data_.keys.buffer, keys_);
            bench_.download(data_.values.buffer, values_);
        });
        notes.trespass = engine_.fences().take_fault();
        std::vector<Pair> pairs = real_pairs(keys_, values_, request_.count);
        notes.displaced = settle_ties(pairs);
        pairs.resize(request_.count, {0, -1});
        HostData result = allocate_operands(request_);
        for (std::uint64_t i = 0; i < request_.count; ++i) {
            result.keys.set(i, order_.key(static_cast<std::uint32_t>(pairs[i].first) ^ i32.sign()));
            result.values.set(i, static_cast<std::uint32_t>(pairs[i].second));
        }
        return result;
    }

private:
    Engine& engine_;
    Workbench bench_{engine_};
    Request request_;
    KeyOrder order_{request_.type, false};
    NetworkPlan plan_;
    std::vector<cl::Kernel> kernels_;
    OwnedData data_;
    std::vector<std::int32_t> keys_;
    std::vector<std::int32_t> values_;
};

}  // namespace

void check_has_pairs(const Method& method) {
    if (method.algorithm != Algorithm::bitonic) {
        throw Refusal{Fault::usage, "{} has no key/value kernel to show; --pairs goes with -a bitonic", method.name()};
    }
}

std::optional<std::string> find_pair_fault(Ints input, Ints keys, Ints values) {
    std::vector<bool> seen(input.size());
    for (std::size_t i = 0; i < keys.size(); ++i) {
        const auto value = static_cast<std::uint32_t>(values[i]);
        if (value >= input.size() || input[value] != keys[i]) {
            return fmt::format("the value {} at index {} does not belong to the key {}", values[i], i, keys[i]);
        }
        if (seen[value]) {
            return fmt::format("the value {} stands twice", value);
        }
        seen[value] = true;
    }
    return std::nullopt;
}

std::uint64_t count_displaced(Ints keys, Ints values, std::uint64_t count) {
    std::vector<Pair> pairs = real_pairs(keys, values, count);
    return settle_ties(pairs);
}

Contender bitonic_pairs_contender(Engine& engine, const Method& method) {
    return {std::string{info(method.algorithm).name}, [&engine, method](const Workload& workload) {
                return std::make_unique<PairsTrial>(engine, method, workload);
            }};
}

}  // namespace clsort
