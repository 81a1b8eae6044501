#include "cli/device_sorter.hpp"

#include <algorithm>
#include <array>

#include "caller/calls.hpp"
#include "cli/shared_flags.hpp"
#include "host/kept_scratch.hpp"
#include "ops/operation.hpp"
#include "trial/audit.hpp"
#include "verify/check.hpp"

namespace clsort {
namespace {

/// Arrays that the caller did not give come out as zeros.
HostData copy_of(const Request& request, const HostPointers& data, bool written_too) {
    HostData copy = allocate_operands(request);
    const auto fill = [&](const Use& use, HostArray& to, const std::byte* from) {
        if (from != nullptr && (use.read || written_too)) {
            copy_bytes(to.data(), from, to.bytes());
        } else {
            std::ranges::fill(to.span(), std::byte{});
        }
    };
    for_operands(fill, operands_of(request), copy, data);
    return copy;
}

[[noreturn]] void report_wrong(const std::string& fault) {
    throw DeviceFailure{Fault::failure, "the sort gave a wrong result, so nothing was written: {}", fault};
}

/// Finds each key, in input order, among the sorted ones, and gives it the first free place there.
std::vector<std::uint64_t> match_keys(const Request& request, const HostArray& keys, const HostArray& sorted) {
    const KeyOrder key_order = request.order();
    std::vector<std::uint64_t> taken(request.count + 1);
    std::vector<std::uint64_t> order(request.count);
    for (std::uint64_t i = 0; i < request.count; ++i) {
        const std::uint64_t first = first_where(0, request.count, [&](std::uint64_t place) {
            return key_order.rank(sorted[place]) >= key_order.rank(keys[i]);
        });
        const std::uint64_t place = first + taken[first]++;
        if (place >= request.count || sorted[place] != keys[i]) {
            report_wrong(fmt::format("key {} is not where it belongs", i));
        }
        order[place] = i;
    }
    return order;
}

}  // namespace

DeviceSorter::DeviceSorter(const Arguments& arguments, Method method, bool verify, bool on_device)
    : method_{std::move(method)}, verify_{verify} {
    if (on_device) {
        opening_ = std::async([&arguments, method = method_] { return open_sorter(arguments, {method}); });
    }
}

void DeviceSorter::sort(const Request& request, const HostPointers& data) {
    const HostData input = verify_ ? copy_of(request, data, false) : HostData{};
    const Audit audit{request, data};
    if (info(method_.algorithm).stable || request.payload == Payload::none) {
        call(request, data);
    } else {
        sort_by_network(request, data);
    }
    if (verify_) {
        HostData result = copy_of(request, data, true);
        for (std::uint64_t place = 0; data.out_keys == nullptr && place < request.top; ++place) {
            result.out_keys.set(place, input.keys[std::min(result.values[place], request.count - 1)]);
        }
        if (const auto fault = Checker{request, input, request.count}.find_fault(result)) {
            report_wrong(*fault);
        }
    } else if (const auto fault = audit.find_fault()) {
        report_wrong(fmt::format("{}, on {}", *fault, describe_device(device())));
    }
}

void DeviceSorter::call(const Request& request, const HostPointers& data) {
    if (device() == nullptr) {
        sort_without_device(info(method_.algorithm).on_host ? method_.algorithm : Algorithm::host, request, data);
        // Kept scratch would add to the peak of what follows.
        KeptScratch::release();
        return;
    }
    call_sort_host(*device(), method_, request, data);
    check_status(clsort_release_memory(device()));
}

// A network sorts keys alone, so the order is found afterwards.
void DeviceSorter::sort_by_network(const Request& request, const HostPointers& data) {
    const HostData input = copy_of(request, data, false);
    HostArray sorted = input.keys.clone();
    call({request.type, request.count, request.descending, Payload::none, 0, request.segments}, {sorted.data()});
    const std::vector<std::uint64_t> order = match_keys(request, input.keys, sorted);
    const bool pairs = request.payload == Payload::values;
    for (std::uint64_t place = 0; place < input.values.size(); ++place) {
        store_element(data.values, request.value_bytes, place, pairs ? input.values[order[place]] : order[place]);
    }
    if (std::byte* keys = pairs ? data.keys : data.out_keys; keys != nullptr) {
        copy_bytes(keys, sorted.data(), input.values.size() * request.type.bytes);
    }
}

}  // namespace clsort
