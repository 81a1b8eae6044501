#include "selftest/guarded_sort.hpp"

#include <algorithm>

#include "api/inspect.hpp"
#include "devices/calls.hpp"

namespace clsort {
namespace {

constexpr std::uint64_t guards_after = 300;

/// No two neighbours are alike, so guards that a sort rearranges do not look untouched.
std::byte guard_at(std::uint64_t position) {
    return static_cast<std::byte>(position * 151 % 251 + 2);
}

/// An array with its guards.
struct Fenced {
    HostArray whole;
    std::uint64_t offset = 0;

    [[nodiscard]] std::byte* begin() { return whole.data() + offset * whole.element_bytes(); }

    /// Calls visit(byte, guard) for each byte outside an array of this size.
    template <class Visit>
    void for_guards(std::uint64_t array_bytes, Visit visit) {
        const std::uint64_t first = offset * whole.element_bytes();
        for (std::uint64_t at = first > 0 ? 0 : array_bytes; at < whole.bytes();
             at += at + 1 == first ? array_bytes + 1 : 1) {
            visit(whole.data()[at], guard_at(at));
        }
    }
};

void sort_in_buffers(clsort_sorter& sorter, const Method& method, const Request& request, Operands<Fenced>& arrays) {
    Memory& memory = sorter.engine().memory();
    OwnedData data;
    const auto upload = [&](const Fenced& from, OwnedArray& to) {
        to = {memory.allocate(from.whole.bytes()), from.offset};
        memory.upload({from.whole.span()}, to.buffer);
    };
    for_operands(upload, arrays, data);
    call_enqueue(sorter, method, request, data);
    for_operands([&](const OwnedArray& from, Fenced& to) { memory.download(from.buffer, to.whole.span()); }, data,
                 arrays);
}

}  // namespace

GuardedResult sort_guarded(clsort_sorter& sorter, const Method& method, const Request& request, const HostData& input,
                           Placement placement) {
    if (!placement.on_host) {
        sorter.engine().check(request, method);
    }
    Operands<Fenced> arrays;
    const auto fence = [&](const Use& use, const HostArray& from, Fenced& to) {
        if (use.size > 0) {
            to = {{placement.offset + from.size() + guards_after, from.element_bytes()}, placement.offset};
            to.for_guards(from.bytes(), [](std::byte& byte, std::byte guard) { byte = guard; });
            copy_bytes(to.begin(), from.data(), from.bytes());
            placement.offset += 2;
        }
    };
    for_operands(fence, operands_of(request), input, arrays);
    if (placement.on_host) {
        HostPointers pointers;
        for_operands([](std::byte*& to, Fenced& from) { to = from.begin(); }, pointers, arrays);
        call_sort_host(sorter, method, request, pointers);
    } else {
        sort_in_buffers(sorter, method, request, arrays);
    }
    GuardedResult result{clone(input)};
    const auto unfence = [&](const Use& use, Fenced& from, HostArray& to) {
        if (use.size > 0) {
            copy_bytes(to.data(), from.begin(), to.bytes());
            from.for_guards(to.bytes(), [&](const std::byte& byte, std::byte guard) {
                if (byte != guard && !result.trespass) {
                    result.trespass =
                        fmt::format("it wrote {} the {}", &byte < from.begin() ? "before" : "after", use.name);
                }
            });
        }
    };
    for_operands(unfence, operands_of(request), arrays, result.data);
    return result;
}

}  // namespace clsort
