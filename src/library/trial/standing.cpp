#include "trial/standing.hpp"

namespace clsort {
namespace {

/// How many bit patterns come before a key in ascending order. Floats run: negative numbers, positive
/// numbers, positive NaNs, negative NaNs; magnitudes fall where the sign is negative.
std::uint64_t patterns_before(KeyType type, std::uint64_t key) {
    if (type.kind == KeyKind::unsigned_integer) {
        return key;
    }
    const bool negative = (key & type.sign()) != 0;
    const std::uint64_t rest = key & ~type.sign();
    if (!type.is_float()) {
        return negative ? rest : type.sign() + rest;
    }
    const std::uint64_t negative_numbers = type.infinity() + 1;
    if (!negative) {
        return negative_numbers + rest;
    }
    return rest <= type.infinity() ? type.infinity() - rest : negative_numbers + type.sign() + (type.sign() - 1 - rest);
}

}  // namespace

std::uint64_t standing(KeyType type, bool descending, FloatOrder floats, std::uint64_t key) {
    if (type.is_float() && floats != FloatOrder::total) {
        const std::uint64_t magnitude = key & ~type.sign();
        if (magnitude > type.infinity()) {
            return type.mask();
        }
        // Without the NaNs, numbers leave room at the top in both directions.
        const std::uint64_t before = patterns_before(type, magnitude == 0 ? 0 : key);
        return descending ? patterns_before(type, type.infinity()) - before : before;
    }
    return descending ? type.mask() - patterns_before(type, key) : patterns_before(type, key);
}

}  // namespace clsort
