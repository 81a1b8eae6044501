#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clsort {

struct Flag {
    char letter;  ///< 0 if it has only a long name.
    std::string_view name;
    std::string_view value;  ///< What the help calls its value; empty for a switch.
    std::string help;        ///< With choices, "{}" stands for them.
    std::string choices{};   ///< The words that it takes, joined by ", ".

    [[nodiscard]] std::string explanation() const;
};

std::vector<Flag> join_flags(const std::vector<std::vector<Flag>>& lists);

/// A parsed command line. Flags are looked up by their long names.
class Arguments {
public:
    Arguments(const std::vector<Flag>& flags, const std::vector<std::string>& words);

    [[nodiscard]] bool has(const std::string& name) const;

    void add_switch(const std::string& name) { values_.emplace_back(name, ""); }

    /// The value given last.
    [[nodiscard]] std::optional<std::string> get(const std::string& name) const;

    /// Every value given, in order.
    [[nodiscard]] std::vector<std::string> all(const std::string& name) const;

    /// Every value given, or else `fallback`, cut at commas.
    [[nodiscard]] std::vector<std::string> list(const std::string& name, const std::string& fallback) const;

    /// A whole number from `least` to `most`.
    [[nodiscard]] std::optional<std::uint64_t> number(const std::string& name, std::uint64_t least,
                                                      std::uint64_t most) const;

    /// Each flag's name and value.
    [[nodiscard]] const std::vector<std::pair<std::string, std::string>>& in_order() const { return values_; }

    /// All that it was made from.
    [[nodiscard]] const std::vector<std::string>& words() const { return words_; }

    /// The words that are not flags.
    [[nodiscard]] const std::vector<std::string>& operands() const { return operands_; }
    /// For operands that name files: see os::expand_wildcards().
    void expand_wildcards();

private:
    std::vector<std::string> words_;
    std::vector<std::pair<std::string, std::string>> values_;
    std::vector<std::string> operands_;
};

/// -p, -t and -d.
std::vector<Flag> device_flags();
bool names_device(const Arguments& arguments);

Flag reverse_flag();

/// The flags and their help, in two columns.
std::string describe(const std::vector<Flag>& flags);

}  // namespace clsort
