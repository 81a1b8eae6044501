#include "classroom/exercises/effort.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace clsort {
namespace {

/// A work-item's or a group's id: y, then x.
using Id = std::pair<std::uint64_t, std::uint64_t>;
using Addresses = std::set<std::uint64_t>;

struct ItemAccesses {
    Addresses read;
    Addresses written;
    Addresses local;
    bool narrow = false;
};

struct GroupAccesses {
    std::uint64_t barriers = 0;
    std::uint64_t writes = 0;
};

/// Whether each address is the int after one of the neighbour's.
bool follows(const Addresses& own, const Addresses& neighbours) {
    return std::ranges::all_of(own, [&](std::uint64_t address) { return neighbours.contains(address - 4); });
}

std::string find_wrong_pattern(std::map<Id, ItemAccesses>& items, std::uint32_t width, const Budget& budget) {
    for (const auto& [id, item] : items) {
        if (budget.vectors && item.narrow) {
            return fmt::format("Work-item {} moves less than an int4 at a time.", id.second);
        }
        if (budget.coalesced && id.second % width > 0) {
            const ItemAccesses& neighbour = items[{id.first, id.second - 1}];
            if (!follows(item.read, neighbour.read) || !follows(item.written, neighbour.written)) {
                return fmt::format(
                    "Work-items ({}, {}) and ({}, {}) touch ints that are not neighbours, so their accesses do not "
                    "coalesce.",
                    id.second - 1, id.first, id.second, id.first);
            }
        }
    }
    return {};
}

}  // namespace

Accesses judge_accesses(std::istream& log, const Assignment& assignment, const Budget& budget) {
    std::map<Id, ItemAccesses> items;
    std::map<Id, GroupAccesses> groups;
    char kind = 0;
    Id id;
    std::uint64_t address = 0;
    std::uint64_t size = 0;
    while (log >> kind >> id.second >> id.first >> address >> size) {
        if (kind == 'B') {
            ++groups[id].barriers;
            continue;
        }
        ItemAccesses& item = items[id];
        item.narrow = item.narrow || (kind != 'L' && size < 16);
        Addresses& shared = kind == 'R' ? item.read : item.written;
        for (std::uint64_t at = address / 4 * 4; at < address + size; at += 4) {
            (kind == 'L' ? item.local : shared).insert(at);
            groups[{id.first / assignment.group[1], id.second / assignment.group[0]}].writes += kind == 'W' ? 1 : 0;
        }
    }
    Accesses seen;
    for (const auto& each : items) {
        seen.most.raise({each.second.read.size(), each.second.written.size(), each.second.local.size(), 0, 0});
    }
    for (const auto& each : groups) {
        seen.most.raise({0, 0, 0, each.second.barriers, each.second.writes});
    }
    for (const auto& [name, words, field] : effort_measures) {
        if (seen.most.*field > budget.most.*field) {
            seen.excess = fmt::format("It takes {} {}, and the budget is {}. Is the work shared as the task says?",
                                      seen.most.*field, words, budget.most.*field);
            return seen;
        }
    }
    seen.excess = find_wrong_pattern(items, assignment.group[0], budget);
    return seen;
}

}  // namespace clsort
