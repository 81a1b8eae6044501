#pragma once

#include <fmt/format.h>

#include <array>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>

namespace clsort {

/// The options that a kernel is built with. They become text only for a build, so that a plan takes little time.
class BuildOptions {
public:
    static constexpr std::uint64_t no_value = ~std::uint64_t{0};

    struct Option {
        const char* flag;  ///< A literal, such as "-DITEMS".
        std::uint64_t value;

        template <class Number = std::uint64_t>
        Option(const char* literal = nullptr, Number number = no_value)
            : flag{literal}, value{static_cast<std::uint64_t>(number)} {}
        bool operator==(const Option&) const = default;
    };

    BuildOptions() = default;
    BuildOptions(std::initializer_list<Option> options) { add(options); }

    bool operator==(const BuildOptions&) const = default;

    [[nodiscard]] BuildOptions with(const BuildOptions& more) const { return {*this, more.all()}; }
    [[nodiscard]] BuildOptions with(std::initializer_list<Option> more) const { return {*this, more}; }
    [[nodiscard]] std::span<const Option> all() const { return {options_.data(), size_}; }

    [[nodiscard]] std::string text() const {
        std::string text;
        for (const auto& [flag, value] : all()) {
            text += value == no_value ? fmt::format(" {}", flag) : fmt::format(" {}={}", flag, value);
        }
        return text.erase(0, 1);
    }

private:
    BuildOptions(const BuildOptions& first, std::span<const Option> more) : BuildOptions{first} { add(more); }

    void add(std::span<const Option> more) {
        for (const Option& option : more) {
            options_.at(size_++) = option;
        }
    }

    std::size_t size_ = 0;
    std::array<Option, 21> options_{};
};

}  // namespace clsort
