#include "native/positions.hpp"

#include <cstring>
#include <string_view>

#include "base/arithmetic.hpp"
#include "base/host_array.hpp"

namespace clsort::python {
namespace {

/// How a method goes from where a quantile lies to a key, or to halfway between two.
enum class Jump { none, down, up, halfway, to_even, to_odd, up_or_halfway };

/// Hyndman and Fan's: among n keys, q lies at the rank (n + 1 - a - b) q + a - 1, where a and b are in units.
struct Method {
    const char* name;
    long long a, b, unit;
    Jump jump = Jump::none;
};

constexpr std::array<Method, 13> methods{{
    {"linear", 1, 1, 1},
    {"interpolated_inverted_cdf", 0, 1, 1},
    {"hazen", 1, 1, 2},
    {"weibull", 0, 0, 1},
    {"median_unbiased", 1, 1, 3},
    {"normal_unbiased", 3, 3, 8},
    {"lower", 1, 1, 1, Jump::down},
    {"higher", 1, 1, 1, Jump::up},
    {"nearest", 1, 1, 1, Jump::to_even},
    {"midpoint", 1, 1, 1, Jump::halfway},
    {"inverted_cdf", 0, 1, 1, Jump::up},
    {"averaged_inverted_cdf", 0, 1, 1, Jump::up_or_halfway},
    {"closest_observation", 0, 1, 1, Jump::to_odd},
}};

/// A rank, which may lie outside the keys, and the fraction of the way to the next.
struct Position {
    long long rank = 0;
    long long part = 0, whole = 1;
    /// If the terms need Python's integers. The short terms are then 0 to 3 quarters, which compare with 0 and
    /// with a half as these do.
    nb::object long_part{}, long_whole{};
};

Position position_of(nb::handle numerator, nb::handle denominator, long long slope, long long offset, long long unit) {
#ifdef __SIZEOF_INT128__
    long long top = 0;
    long long bottom = 0;
    if (nb::try_cast(denominator, bottom, false) && bottom < (1LL << 62) / unit && nb::try_cast(numerator, top)) {
        // The offset is at least minus a unit.
        const long long whole = unit * bottom;
        const kernels::Wide sum = kernels::Wide{slope} * top + offset * bottom + whole;
        return {static_cast<long long>(sum / whole) - 1, static_cast<long long>(sum % whole), whole};
    }
#endif
    const nb::object whole = nb::int_(unit) * denominator;
    const nb::object sum = nb::int_(slope) * numerator + nb::int_(offset) * denominator;
    const nb::object rank = sum.floor_div(whole);
    const nb::object part = sum - rank * whole;
    const nb::object twice = part + part;
    const long long quarters = part.equal(nb::int_(0)) ? 0 : (twice < whole ? 1 : (twice > whole ? 3 : 2));
    return {nb::cast<long long>(rank), quarters, 4, part, whole};
}

/// A key is meant if it lies among the values of q that round to this one.
Position position_among(long long count, const nb::tuple& meaning, long long scale, const Method& method) {
    const long long slope = (count + 1) * method.unit - method.a - method.b;
    const long long offset = method.a - method.unit;
    Position found = position_of(meaning[0], meaning[1], slope, offset, method.unit);
    const long long nearest = 2 * found.part <= found.whole ? 0 : 1;
    for (const long long rank : {found.rank + nearest, found.rank + 1 - nearest}) {
        const double q = static_cast<double>((rank * method.unit - offset) * scale) / static_cast<double>(slope);
        if (found.part > 0 && nb::cast<double>(meaning[2]) <= q && q <= nb::cast<double>(meaning[3])) {
            return {rank};
        }
    }
    return found;
}

Position after_jump(Position at, Jump jump) {
    const long long beyond = at.part > 0 ? 1 : 0;
    const auto rounded = [&](long long ties_up) {
        return Position{at.rank + (2 * at.part + ties_up > at.whole ? 1 : 0)};
    };
    switch (jump) {
        case Jump::none: return at;
        case Jump::down: return {at.rank};
        case Jump::up: return {at.rank + beyond};
        case Jump::halfway: return {at.rank, beyond, 2};
        case Jump::to_even: return rounded(at.rank & 1);
        case Jump::to_odd: return rounded(~at.rank & 1);
        default: return {at.rank + beyond, 1 - beyond, 2};
    }
}

}  // namespace

Selection::Selection(std::uint64_t count, const nb::list& meanings, long long scale, nb::handle method) {
    const Method& chosen = methods.at(nb::cast<std::size_t>(method));
    const auto last = static_cast<long long>(count - 1);
    places_.reserve(meanings.size());
    ranks.reserve(2 * meanings.size() + 1);
    ranks.push_back(last);
    for (const nb::handle meaning : meanings) {
        const Position at =
            after_jump(position_among(last + 1, nb::cast<nb::tuple>(meaning), scale, chosen), chosen.jump);
        if (at.rank < 0 || at.rank >= last || at.part == 0) {
            add(std::clamp(at.rank, 0LL, last), 0, 1);
        } else {
            at.long_part.is_valid() ? add(at.rank, at.long_part, at.long_whole) : add(at.rank, at.part, at.whole);
        }
        ranks.push_back(places_.back().rank);
        ranks.push_back(places_.back().rank + (places_.back().lies_between ? 1 : 0));
        digits_ = std::max(digits_, places_.back().digits);
    }
    std::ranges::sort(ranks);
    ranks.erase(std::unique(ranks.begin(), ranks.end()), ranks.end());
}

// The kernel wants the top bit of the sum set.
void Selection::add(std::uint64_t rank, std::uint64_t part, std::uint64_t whole) {
    const std::size_t digits = whole >> 32 == 0 ? 1 : 2;
    places_.push_back({rank, part > 0, terms_.size(), digits});
    for (const std::uint64_t term : {whole - part, part, whole}) {
        for (std::size_t digit = 2 - digits; digit < 2; ++digit) {
            terms_.push_back(static_cast<std::uint32_t>(term << std::countl_zero(whole) >> 32 * digit));
        }
    }
}

void Selection::add(std::uint64_t rank, nb::object part, nb::object whole) {
    auto bits = nb::cast<std::size_t>(whole.attr("bit_length")());
    if (bits > 32 * kernels::DIGITS) {
        // Thousands of bits on, the last one only has to show that more follow.
        bits = 32 * kernels::DIGITS;
        part = (part << nb::int_(bits - 1)).floor_div(whole) | nb::int_(1);
        whole = nb::int_(1) << nb::int_(bits - 1);
    }
    const std::size_t digits = ceil_div(bits, 32);
    places_.push_back({rank, true, terms_.size(), digits});
    for (const nb::object& term : {whole - part, part, whole}) {
        const auto bytes =
            nb::cast<nb::bytes>((term << nb::int_(32 * digits - bits)).attr("to_bytes")(4 * digits, "little"));
        terms_.resize(terms_.size() + digits);
        std::memcpy(&terms_[terms_.size() - digits], bytes.data(), bytes.size());
    }
}

std::vector<kernels::Long> Selection::table(const Dtype& found, const Dtype& results, std::uint64_t rows,
                                            std::size_t digits) const {
    using kernels::Long;
    std::vector<Long> table{kernels::format_code(found), kernels::format_code(results), static_cast<Long>(rows),
                            static_cast<Long>(ranks.size()), static_cast<Long>(digits)};
    const std::size_t head = table.size();
    table.resize(head + ceil_div(size() * (2 + 3 * digits), 2));
    auto* next = reinterpret_cast<std::byte*>(&table[head - 1] + 1);
    for (const Place& place : places_) {
        const std::uint64_t column = std::ranges::lower_bound(ranks, place.rank) - ranks.begin();
        store_element(next, 4, 0, column);
        store_element(next, 4, 1, column + (place.lies_between ? 1 : 0));
        next += 8;
        for (std::size_t term = 0; term < 3; ++term) {
            next += 4 * digits;
            std::memcpy(next - 4 * place.digits, &terms_[place.first_digit + term * place.digits], 4 * place.digits);
        }
    }
    return table;
}

void bind_positions(nb::module_& module) {
    nb::dict numbers;
    for (std::size_t i = 0; i < methods.size(); ++i) {
        numbers[methods[i].name] = i;
    }
    module.attr("METHODS") = numbers;
    nb::class_<Selection>(module, "Selection")
        .def(nb::init<std::uint64_t, const nb::list&, long long, nb::handle>())
        .def("__len__", &Selection::size)
        .def_prop_ro("digits", &Selection::digits)
        .def_prop_ro("ranks",
                     [](const Selection& self) {
                         const NdArray ranks = NdArray::empty(self.ranks.size(), Dtype{'i', 8});
                         std::memcpy(ranks.data, self.ranks.data(), 8 * ranks.size);
                         return ranks.object;
                     })
        .def("table", [](const Selection& self, nb::handle found, nb::handle results, std::uint64_t rows,
                         std::size_t digits) {
            const std::vector table = self.table(Dtype{found}, Dtype{results}, rows, std::max(digits, self.digits()));
            return nb::bytes(table.data(), table.size() * sizeof table[0]);
        });
}

}  // namespace clsort::python
