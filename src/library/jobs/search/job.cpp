// Where queries belong among sorted keys, and where each possible key starts.
#include <array>

#include "jobs/common.hpp"
#include "jobs/plain_order.hpp"
#include "jobs/search/search.hpp"
#include "model/rejection.hpp"

namespace clsort {
namespace {

void read_search(const clsort_request& given, Request& request) {
    read_index_size(given, false, request);
    require_argument(given.value_size == 8 || given.count <= 0xFFFFFFFF, "4-byte places cannot number {} keys",
                     given.count);
    require_argument(given.top == 0, "a search takes a query_count, and no top");
    request.job =
        job::Search{read_result_count(given, request, given.query_count), (given.flags & CLSORT_INCLUSIVE) != 0};
}

void read_starts(const clsort_request& given, Request& request) {
    read_search(given, request);
    request.job = job::Starts{given.query_count};
    require_argument(!request.type.is_float(), "dense starts are found in integer keys, not {}", request.type.name);
}

Operands<Use> search_operands(const Request& request) {
    Operands<Use> uses = input_operands(request);
    uses.values = {request.is<job::Search>() ? "places" : "starts", search_in(request).queries, request.value_bytes,
                   false, true};
    if (request.is<job::Search>()) {
        uses.queries = {"queries", search_in(request).queries, request.type.bytes, true};
    }
    return uses;
}

void search_plainly(const Request& request, const HostData& input, HostData& result) {
    for (std::uint64_t i = 0; i < search_in(request).queries; ++i) {
        const std::uint64_t query = plain_place(request.type, request.descending, request.floats, input.queries[i]);
        result.values.set(i, first_where(0, request.count, [&](std::uint64_t at) {
                              const std::uint64_t key = placed_key(request, input, at).place;
                              return key > query || (key == query && !search_in(request).inclusive);
                          }));
    }
}

void starts_plainly(const Request& request, const HostData& input, HostData& result) {
    const std::uint64_t negative = request.type.kind == KeyKind::signed_integer ? request.type.sign() : 0;
    for (std::uint64_t key = 0, at = 0; key < search_in(request).queries; ++key) {
        while (at < request.count && ((input.keys[at] & negative) != 0 || input.keys[at] < key)) {
            ++at;
        }
        result.values.set(key, at);
    }
}

/// The queries are keys, their neighbours, and any bits.
void fit_search(const Request& request, HostData& data) {
    put_keys_in_order(request, data);
    for (std::uint64_t i = 0; i < search_in(request).queries; ++i) {
        const std::uint64_t bits = mix_bits(i + 1);
        data.queries.set(i, request.count > 0 && i % 4 < 3 ? data.keys[bits % request.count] + i % 4 - 1 : bits);
    }
}

/// Most keys come to lie among the starts, and a few beyond. Those just below zero stay.
void fit_starts(const Request& request, HostData& data) {
    for (std::uint64_t i = 0; i < request.count; ++i) {
        if (data.keys[i] < request.type.mask() - request.type.mask() / 64) {
            data.keys.set(i, data.keys[i] % (search_in(request).queries + 3));
        }
    }
    put_keys_in_order(request, data);
}

void draw_search(Dice& dice, bool wide, Request& request) {
    request.value_bytes = wide ? 8 : 4;
    request.job = job::Search{dice.any_scale(1 << 17), dice.one_in(2)};
}

void draw_starts(Dice& dice, bool wide, Request& request) {
    request.type = request.type.is_float() ? u32 : request.type;
    request.value_bytes = wide ? 8 : 4;
    request.job = job::Starts{dice.any_scale(1 << 17)};
}

constexpr std::array search_operations{&search_operation};
constexpr std::array starts_operations{&starts_operation, &search_operation};

constexpr std::array<Request, 2> search_examples{{
    {.job = job::Search{70000}, .value_bytes = 4},
    {.type = f64, .job = job::Search{999, true}, .value_bytes = 8, .floats = FloatOrder::numpy},
}};

constexpr std::array<Request, 2> starts_examples{{
    {.job = job::Starts{30000}, .value_bytes = 4},
    {.type = u8, .job = job::Starts{300}, .value_bytes = 4},
}};

}  // namespace

extern const JobKind search_job{
    .name = "bound search",
    .flags = CLSORT_NUMPY_ORDER | CLSORT_INCLUSIVE,
    .queries = &clsort_request::queries,
    .read = read_search,
    .operands = search_operands,
    .on_host = search_on_host,
    .operations = search_operations,
    .is_empty = [](const Request& request) { return search_in(request).queries == 0; },
    .reference = search_plainly,
    .fit_input = fit_search,
    .draw = draw_search,
    .examples = search_examples,
};

extern const JobKind starts_job{
    .name = "dense starts",
    .takes_direction = false,
    .read = read_starts,
    .operands = search_operands,
    .on_host = search_on_host,
    .operations = starts_operations,
    .is_empty = [](const Request& request) { return search_in(request).queries == 0; },
    .reference = starts_plainly,
    .fit_input = fit_starts,
    .draw = draw_starts,
    .examples = starts_examples,
};

}  // namespace clsort
