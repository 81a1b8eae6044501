#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "api/inspect.hpp"

namespace clsort {

/// Checks results for one input.
class Checker {
public:
    static constexpr std::uint64_t default_exact_limit = std::uint64_t{1} << 24;

    /// Above `exact_limit` keys, an audit of order and a checksum stands in for the reference sort.
    /// Any job but a plain sort of one range is always checked exactly.
    Checker(const Request& request, const HostData& input, std::uint64_t exact_limit = default_exact_limit);

    [[nodiscard]] bool exact() const { return expected_.has_value(); }

    /// What is wrong with the result, if anything.
    [[nodiscard]] std::optional<std::string> find_fault(const HostData& result) const;

private:
    [[nodiscard]] std::optional<std::string> find_difference(const HostData& result) const;

    Request request_;
    std::optional<HostData> expected_;
    std::optional<Audit> audit_;
};

}  // namespace clsort
