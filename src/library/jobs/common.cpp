#include "jobs/common.hpp"

#include "model/rejection.hpp"

namespace clsort {

std::uint64_t read_result_count(const clsort_request& given, const Request& request, std::uint64_t wanted) {
    // Offsets of no segments are not one empty range, which would have results.
    const std::uint64_t count = given.offset_size > 0 && given.segment_count == 0 ? 0 : wanted;
    require_argument(count <= most_elements / std::max<std::uint64_t>(request.segment_count(), 1),
                     "{} results for each segment are too many", count);
    return count;
}

void read_index_size(const clsort_request& given, bool optional, Request& request) {
    require_argument(given.value_size == 4 || given.value_size == 8 ||
                         (given.value_size == 0 && optional && !is_given(given.values)),
                     "the value_size is {}, and indices have 4 or 8 bytes", given.value_size);
    request.value_bytes = given.value_size;
}

Operands<Use> input_operands(const Request& request) {
    Operands<Use> uses;
    uses.keys = request.has_records() ? Use{"records", request.count, request.records.bytes, true}
                                      : Use{"keys", request.count, request.type.bytes, true};
    uses.offsets = {"offsets", request.has_offsets() ? request.segments.ragged + 1 : 0, request.segments.offset_bytes,
                    true};
    if (request.live_bytes > 0) {
        uses.live_count = {"bytes of the live count", 1, request.live_bytes, true};
    }
    for (std::size_t i = 0; !request.has_records() && i < request.more_count(); ++i) {
        uses.more_keys[i] = {"further keys", request.count, request.more[i].key_type().bytes, true};
    }
    return uses;
}

void add_further_outputs(const Request& request, Operands<Use>& uses) {
    for (std::size_t i = 0; !request.has_records() && i < request.more_count(); ++i) {
        Use& use = uses.more_out_keys[i] = uses.out_keys;
        use.name = "results of further keys";
        use.element_bytes = request.more[i].key_type().bytes;
        use.optional = true;
    }
}

void draw_more_keys(Dice& dice, Request& request) {
    std::generate_n(request.more.begin(), dice.up_to(2) + 1, [&] {
        return MoreKeys{static_cast<std::uint8_t>(dice.up_to(key_types.size() - 1) + 1), dice.one_in(2)};
    });
}

}  // namespace clsort
