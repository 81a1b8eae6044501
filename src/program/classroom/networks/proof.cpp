#include "classroom/networks/proof.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include "api/inspect.hpp"
#include "base/text.hpp"
#include "devices/calls.hpp"
#include "devices/pairs.hpp"
#include "devices/workbench.hpp"

namespace clsort {
namespace {

constexpr std::uint64_t rows_at_once = 4096;
constexpr std::uint64_t random_inputs = 256;

/// Small, because each input has groups of its own; but more than one, so that spare work-items run too.
constexpr unsigned proof_group = 4;

/// Enough for what the spare work-items of a row can reach.
constexpr std::uint32_t row_guards = 8 * proof_group;

using Words = std::vector<std::int32_t>;

/// Sorts many inputs of one length. Each is a row of keys, padding and guards; any values are rows of the same shape.
class RowSorter {
public:
    /// Zeros and ones are padded with one of their own kind. Other padding would make them a different input.
    RowSorter(clsort_sorter* sorter, Algorithm algorithm, const Request& request, bool zeros_and_ones)
        : sorter_{sorter}, algorithm_{algorithm}, request_{request}, zeros_and_ones_{zeros_and_ones} {
        blank_.resize(request.count);
        if (is_classic(algorithm)) {
            plan_ = plan_network(algorithm, pose_problem(sorter->engine().facts(), request));
            blank_.resize(plan_->length, zeros_and_ones ? std::clamp(plan_->padding(), 0, 1) : plan_->padding());
        }
        length_ = blank_.size();
        blank_.resize(4 * ceil_div(length_, 4) + row_guards);
        fill_guards(std::span{blank_}.subspan(length_));
    }

    /// Sorts inputs first .. first + count - 1, whose keys are key(input, index), and tells the proof what it finds.
    void test(std::uint64_t first, std::uint64_t count, const std::function<std::int32_t(std::uint64_t, unsigned)>& key,
              Proof& proof) {
        const std::size_t stride = blank_.size();
        Words before;
        Words values;
        for (std::uint64_t row = 0; row < count; ++row) {
            before.insert(before.end(), blank_.begin(), blank_.end());
            for (unsigned index = 0; index < request_.count; ++index) {
                before[row * stride + index] = key(first + row, index);
            }
            if (request_.is_pairs()) {
                const auto start = values.insert(values.end(), blank_.begin(), blank_.end());
                std::iota(start, start + static_cast<std::ptrdiff_t>(length_), 0);
            }
        }
        Words after = before;
        info(algorithm_).on_host ? sort_on_host(after) : sort_on_device(after, values);
        for (std::size_t at = 0; at < before.size(); at += stride) {
            judge(Ints{before}.subspan(at, stride), Ints{after}.subspan(at, stride),
                  values.empty() ? Ints{} : Ints{values}.subspan(at, stride), proof);
        }
    }

private:
    void judge(Ints input, Ints output, Ints values, Proof& proof) {
        expected_.assign(input.begin(), input.end());
        const auto keys = std::span{expected_}.first(request_.count);
        request_.descending ? std::ranges::sort(keys, std::greater{}) : std::ranges::sort(keys);
        const auto trespassed = [&](Ints row) {
            return !row.empty() && !std::ranges::equal(row.subspan(length_), input.subspan(length_));
        };
        const auto pair_fault =
            values.empty() ? std::nullopt : find_pair_fault(input.first(length_), output.first(length_), values);
        const auto example = [&] {
            Counterexample found{{input.begin(), input.begin() + std::ssize(keys)},
                                 {output.begin(), output.begin() + std::ssize(keys)},
                                 {},
                                 request_.descending,
                                 zeros_and_ones_,
                                 trespassed(output) || trespassed(values),
                                 pair_fault.value_or("")};
            found.values.assign(values.begin(), values.begin() + (values.empty() ? 0 : std::ssize(keys)));
            return found;
        };
        auto& best = proof.counterexample;
        if (pair_fault || trespassed(values) || !std::ranges::equal(output, expected_)) {
            if (!best || (zeros_and_ones_ && std::ranges::count(keys, 1) < std::ranges::count(best->input, 1))) {
                best = example();
            }
        } else if (!values.empty() && !proof.unstable && length_ == keys.size() &&
                   count_displaced(output.first(length_), values, length_) > 0) {
            proof.unstable = example();
        }
    }

    void sort_on_host(Words& rows) const {
        for (std::size_t at = 0; at < rows.size(); at += blank_.size()) {
            sort_without_device(algorithm_, request_, {reinterpret_cast<std::byte*>(&rows[at])});
        }
    }

    void sort_on_device(Words& rows, Words& values) const {
        Workbench bench{sorter_->engine()};
        const auto place = [&](const Words& words) {
            // A wrong kernel may reach further than the guards of the last row.
            OwnedArray array{bench.allocate(words.size() * sizeof(std::int32_t) + (1 << 16), "the inputs")};
            bench.upload(words, array.buffer);
            return array;
        };
        const OwnedData data{place(rows), values.empty() ? OwnedArray{} : place(values)};
        if (plan_) {
            launch_on_all_rows(bench, data, rows.size() / blank_.size());
        }
        // bitonic-fused has local arrays, so no other kernel may call it. It sorts each row in a launch of its own.
        // Groups of one have tiles of 8 keys, so that so few keys reach both of its kernels.
        for (std::size_t at = 0; !plan_ && at < rows.size(); at += blank_.size()) {
            call_enqueue(*sorter_, {algorithm_, 1}, request_, {{data.keys.buffer, at}});
        }
        bench.download(data.keys.buffer, rows);
        if (!values.empty()) {
            bench.download(data.values.buffer, values);
        }
    }

    void launch_on_all_rows(Workbench& bench, const OwnedData& data, std::uint64_t rows) const {
        const char* file =
            info(algorithm_).quadratic ? "ProveOddEven.cl" : (plan_->pairs ? "ProvePairs.cl" : "ProveBitonic.cl");
        for (const NetworkLaunch& launch : plan_->schedule) {
            const cl::Kernel kernel = bench.kernel(file, "", "rows_of_" + plan_->kernel_name(launch));
            const unsigned group = bench.group_for({kernel}, std::nullopt, proof_group);
            bench.launch_on(data, kernel, {{ceil_div(launch.items, group) * group, rows}, {group, 1}},
                            static_cast<cl_uint>(blank_.size()), plan_->arguments(launch));
        }
    }

    clsort_sorter* sorter_;
    Algorithm algorithm_;
    Request request_;
    bool zeros_and_ones_;
    std::optional<NetworkPlan> plan_;
    std::size_t length_;  ///< Of a row's keys and padding.
    Words blank_;
    Words expected_;
};

void try_zeros_and_ones(RowSorter& rows, unsigned count, Proof& proof) {
    const auto bit = [count](std::uint64_t input, unsigned index) {
        return static_cast<std::int32_t>(input >> (count - 1 - index) & 1);
    };
    const std::uint64_t inputs = std::uint64_t{1} << count;
    for (std::uint64_t first = 0; first < inputs; first += rows_at_once) {
        rows.test(first, std::min(rows_at_once, inputs), bit, proof);
    }
    proof.inputs += inputs;
}

/// The first inputs have keys of two bits, so that a failure is easy to read, and the last half of all 32.
void try_random_keys(RowSorter& rows, Proof& proof) {
    const auto random = [](std::uint64_t input, unsigned index) {
        const std::uint64_t bits = input < random_inputs / 2 ? 2 + input / 16 : 32;
        return static_cast<std::int32_t>(mix_bits(input * 64 + index + 1) >> (64 - bits));
    };
    rows.test(0, random_inputs, random, proof);
}

}  // namespace

void check_provable(const Method& method) {
    if (!is_network(info(method.algorithm))) {
        throw Refusal{Fault::usage,
                      "{} is not a network of comparators, so the 0-1 principle says nothing of it; choose from {}",
                      method.name(), list_names(algorithms, is_network)};
    }
}

Proof prove(clsort_sorter* sorter, Algorithm algorithm, unsigned most_keys, bool pairs) {
    pairs ? check_has_pairs({algorithm}) : check_provable({algorithm});
    Proof proof;
    for (const bool zeros_and_ones : {true, false}) {
        for (unsigned count = 2; count <= most_keys && !proof.counterexample; ++count) {
            for (const bool descending : {false, true}) {
                RowSorter rows{sorter, algorithm, Request{i32, count, descending}.as_pairs(pairs ? 4 : 0),
                               zeros_and_ones};
                zeros_and_ones ? try_zeros_and_ones(rows, count, proof) : try_random_keys(rows, proof);
            }
        }
    }
    return proof;
}

}  // namespace clsort
