#include "cli/flags.hpp"

#define CXXOPTS_NO_REGEX
#include <algorithm>
#include <cxxopts.hpp>
#include <utility>

#include "base/text.hpp"
#include "os/console.hpp"
#include "terminal/terminal.hpp"

namespace clsort {
namespace {

/// Only the flags that the words may name, since declaring all takes longer than sorting a small file.
cxxopts::Options declare(const std::vector<Flag>& flags, const std::vector<std::string>& words) {
    cxxopts::Options options{"clsort"};
    for (const Flag& flag : flags) {
        const auto may_name = [&](std::string_view word) {
            return word == std::string{'-', flag.letter} ||
                   (word.starts_with("--") && word.substr(2).starts_with(flag.name));
        };
        if (std::ranges::none_of(words, may_name)) {
            continue;
        }
        const std::string names = (flag.letter != 0 ? std::string{flag.letter} + "," : "") + std::string{flag.name};
        if (flag.value.empty()) {
            options.add_options()(names, flag.help);
        } else {
            options.add_options()(names, flag.help, cxxopts::value<std::string>());
        }
    }
    options.allow_unrecognised_options();
    return options;
}

/// Rewrites "-rs2^20" as "-r", "-s", "2^20": cxxopts takes only letters and digits in an attached value.
std::vector<std::string> detach_values(const std::vector<Flag>& flags, const std::vector<std::string>& words) {
    const auto takes_value = [&](const std::string& word) {
        return std::any_of(flags.begin(), flags.end(), [&](const Flag& flag) {
            return !flag.value.empty() &&
                   (word == std::string{'-', flag.letter} || word == "--" + std::string{flag.name});
        });
    };
    std::vector<std::string> detached;
    bool value_next = false;
    for (const std::string& word : words) {
        if (value_next || word.size() <= 2 || word[0] != '-' || word[1] == '-') {
            detached.push_back(word);
            value_next = !value_next && takes_value(word);
            continue;
        }
        std::size_t at = 1;
        for (; at < word.size() && !value_next; ++at) {
            detached.push_back({'-', word[at]});
            value_next = takes_value(detached.back());
        }
        if (at < word.size()) {
            detached.push_back(word.substr(word[at] == '=' ? at + 1 : at));
            value_next = false;
        }
    }
    if (value_next) {
        throw Failure{Fault::usage, "{} needs a value", detached.back()};
    }
    return detached;
}

}  // namespace

std::string Flag::explanation() const {
    return choices.empty() ? help : fmt::format(fmt::runtime(help), choices);
}

std::vector<Flag> join_flags(const std::vector<std::vector<Flag>>& lists) {
    std::vector<Flag> all;
    for (const std::vector<Flag>& list : lists) {
        all.insert(all.end(), list.begin(), list.end());
    }
    return all;
}

std::vector<Flag> device_flags() {
    return {{'p', "platform", "NUMBER|TEXT", "The platform, by index or part of its name. Default: all are searched."},
            {'t', "type", "TYPE", "The device type: {} or a CL_DEVICE_TYPE_* name, joined by + or |.",
             "all, cpu, gpu, acc, default"},
            {'d', "device", "NUMBER|TEXT",
             "The device, by index among those that match or part of its name. Default: the best."}};
}

Flag reverse_flag() {
    return {'r', "reverse-sort", "", "Sort in descending order."};
}

bool names_device(const Arguments& arguments) {
    return arguments.has("platform") || arguments.has("type") || arguments.has("device");
}

Arguments::Arguments(const std::vector<Flag>& flags, const std::vector<std::string>& words) : words_{words} {
    const auto end_of_flags = std::find(words.begin(), words.end(), "--");
    const std::vector<std::string> detached = detach_values(flags, {words.begin(), end_of_flags});
    std::vector<const char*> argv{"clsort"};
    for (const std::string& word : detached) {
        argv.push_back(word.c_str());
    }
    cxxopts::Options options = declare(flags, detached);
    try {
        const cxxopts::ParseResult parsed = options.parse(static_cast<int>(argv.size()), argv.data());
        for (const auto& argument : parsed.arguments()) {
            const bool is_switch = find_named(flags, argument.key(), "flag").value.empty();
            if (!is_switch || argument.as<bool>()) {
                values_.emplace_back(argument.key(), argument.value());
            }
        }
        operands_ = parsed.unmatched();
    } catch (const std::exception& error) {
        throw Failure{Fault::usage, "{}; --help lists the flags", error.what()};
    }
    for (const std::string& operand : operands_) {
        if (operand.size() > 1 && operand.front() == '-') {
            throw Failure{Fault::usage, "unknown flag {}; --help lists the flags", quote(operand)};
        }
    }
    operands_.insert(operands_.end(), end_of_flags == words.end() ? words.end() : end_of_flags + 1, words.end());
}

bool Arguments::has(const std::string& name) const {
    return std::ranges::any_of(values_, [&](const auto& given) { return given.first == name; });
}

std::optional<std::string> Arguments::get(const std::string& name) const {
    return has(name) ? std::optional{all(name).back()} : std::nullopt;
}

std::vector<std::string> Arguments::all(const std::string& name) const {
    std::vector<std::string> given;
    for (const auto& [flag, value] : values_) {
        if (flag == name) {
            given.push_back(value);
        }
    }
    return given;
}

std::vector<std::string> Arguments::list(const std::string& name, const std::string& fallback) const {
    std::vector<std::string> items;
    for (const std::string& value : has(name) ? all(name) : std::vector{fallback}) {
        const auto parts = split(value, ",");
        items.insert(items.end(), parts.begin(), parts.end());
    }
    return items;
}

std::optional<std::uint64_t> Arguments::number(const std::string& name, std::uint64_t least, std::uint64_t most) const {
    const auto text = get(name);
    return text ? std::optional{parse_number_flag(name, *text, least, most)} : std::nullopt;
}

void Arguments::expand_wildcards() {
    for (const std::string& operand : std::exchange(operands_, {})) {
        const std::vector<std::string> paths = os::expand_wildcards(operand);
        operands_.insert(operands_.end(), paths.begin(), paths.end());
    }
}

std::string describe(const std::vector<Flag>& flags) {
    std::string text;
    for (const Flag& flag : flags) {
        text += wrap(fmt::format("  {}--{} {} ", flag.letter != 0 ? fmt::format("-{}, ", flag.letter) : "    ",
                                 flag.name, flag.value),
                     flag.explanation(), 31);
    }
    return text;
}

}  // namespace clsort
