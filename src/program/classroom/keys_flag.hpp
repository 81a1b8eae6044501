#pragma once

#include <cstdint>
#include <vector>

#include "base/text.hpp"
#include "cli/flags.hpp"
#include "files/cells/numbers.hpp"

namespace clsort {

/// The keys of --keys, which commas or spaces part. Each must fit so many bits, with its sign.
inline std::vector<std::int32_t> read_keys(const Arguments& arguments, unsigned bits) {
    const std::int64_t limit = std::int64_t{1} << (bits - 1);
    std::vector<std::int32_t> keys;
    for (const std::string& item : arguments.list("keys", "")) {
        for (const std::string& word : split(item, " \t\n")) {
            const auto number = parse_number(word);
            const auto key = number ? number->key(i32) : std::nullopt;
            if (const auto value = static_cast<std::int32_t>(key.value_or(0));
                key && value >= -limit && value < limit) {
                keys.push_back(value);
            } else if (!word.empty() || item.empty()) {
                throw Failure{Fault::usage, "--keys takes whole numbers of {} bits, such as 5,3,-8,1, not {}", bits,
                              quote(word)};
            }
        }
    }
    return keys;
}

}  // namespace clsort
