#include "base/arithmetic.hpp"
#include "files/columns/scan.hpp"

namespace clsort {
namespace {

/// A row's place in both orders.
struct Places {
    std::uint64_t one;
    std::uint64_t other;
    std::uint64_t row;

    auto operator<=>(const Places&) const = default;
    [[nodiscard]] bool repeats(const Places& earlier) const { return one == earlier.one && other == earlier.other; }
};

}  // namespace

std::optional<Disagreement> find_disagreement(Parts& parts, const Column& one, const Column& other) {
    constexpr std::uint64_t least_room = 1 << 14;
    const KeyOrder one_order{one.type, false};
    const KeyOrder other_order{other.type, false};
    std::vector<Places> distinct;
    std::uint64_t room = least_room;
    bool keys_differ = false;
    for (std::size_t which = 0; which < parts.count(); ++which) {
        const Table& table = parts.part(which);
        std::array<Keys, 2> made;
        const Keys& a = one.look(table, made[0]);
        const Keys& b = other.look(table, made[1]);
        // Most such columns have few values, and this keeps their repeats out of the sort.
        std::vector<std::size_t> recent(std::min(least_room, table.size()), ~std::size_t{0});
        distinct.reserve(distinct.size() + table.size());
        for (std::uint64_t row = 0; row < table.size(); ++row) {
            if (a.is_missing(row) || b.is_missing(row)) {
                continue;
            }
            const Places places{one_order.code(a.keys[row]), other_order.code(b.keys[row]), table.first_row + row};
            keys_differ = keys_differ || places.one != places.other;
            std::size_t& slot = recent[mix_bits(places.one) % recent.size()];
            if (slot >= distinct.size() || !places.repeats(distinct[slot])) {
                slot = distinct.size();
                distinct.push_back(places);
            }
        }
        std::ranges::sort(distinct);
        distinct.erase(std::unique(distinct.begin(), distinct.end(), std::mem_fn(&Places::repeats)), distinct.end());
        const auto clash = std::ranges::adjacent_find(distinct, [](const Places& low, const Places& high) {
            return low.one == high.one || low.other >= high.other;
        });
        if (clash != distinct.end()) {
            return Disagreement{std::min(clash[0].row, clash[1].row), std::max(clash[0].row, clash[1].row), true};
        }
        room = std::max(room, table.size());
        if (distinct.size() > room && keys_differ) {
            return Disagreement{distinct.front().row, distinct.back().row, false};
        }
        distinct.resize(std::min<std::size_t>(distinct.size(), room));
    }
    return std::nullopt;
}

}  // namespace clsort
