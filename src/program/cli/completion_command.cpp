// clsort completion: a script for a shell, from the same tables as --help.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"
#include "cli/command.hpp"

namespace clsort {
namespace {

/// What can stand for a flag's value or a command's operand.
struct Offer {
    enum { nothing, words, files, folders } kind = nothing;
    std::string list{};  ///< Parted by spaces.
};

Offer offer_for(std::string_view placeholder, const std::string& choices) {
    if (!choices.empty()) {
        return {Offer::words, fmt::format("{}", fmt::join(split(choices, ","), " "))};
    }
    if (placeholder.find("FILE") != std::string_view::npos) {
        return {Offer::files};
    }
    return {placeholder == "DIR" ? Offer::folders : Offer::nothing};
}

/// A place on the command line: after a command's name, or after the first word of one.
struct Context {
    std::string name;
    std::vector<Flag> flags;
    Offer operand;
};

/// Longer names come first, so that a script can take the first that matches.
std::vector<Context> contexts_of(const std::vector<Command>& commands) {
    std::vector<Context> contexts;
    contexts.reserve(commands.size());
    for (const Command& command : commands) {
        contexts.push_back({std::string{command.name}, join_flags({command.flags, universal_flags()}),
                            offer_for(command.operands, command.choices)});
    }
    for (const Command& command : commands) {
        std::string before;
        for (const std::string& word : command.name.empty() ? std::vector<std::string>{} : split(command.name, " ")) {
            auto context = std::ranges::find(contexts, before, &Context::name);
            Offer& offer =
                (context != contexts.end() ? *context : contexts.emplace_back(Context{before, {}, {}})).operand;
            if (const auto known = split(offer.list, " "); std::ranges::find(known, word) == known.end()) {
                offer = {Offer::words, std::string{trim(fmt::format("{} {}", offer.list, word))}};
            }
            before = word;
        }
    }
    std::ranges::stable_sort(contexts, std::greater{}, [](const Context& context) { return context.name.size(); });
    return contexts;
}

/// A pattern for the words so far, each followed by a space.
std::string context_pattern(const Context& context) {
    return context.name.empty() ? "*" : fmt::format("'{} '*", context.name);
}

/// The flag's first sentence, without what shells would need escaped.
std::string hint(const Flag& flag) {
    std::string text = flag.explanation();
    text = text.substr(0, std::min(text.find(". "), text.size() - 1));
    std::erase_if(text, [](char c) { return std::string_view{"'[]\\"}.find(c) != std::string_view::npos; });
    return text;
}

std::string bash_script(const std::vector<Context>& contexts) {
    const auto action = [](const Offer& offer) -> std::string {
        constexpr std::array actions{"offer=()", "offer=(-W '{}')", "offer=(-f)", "offer=(-d)"};
        return fmt::format(fmt::runtime(actions[offer.kind]), offer.list);
    };
    std::string script = R"(_clsort() {
    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} done= flags= offer=()
    # Bash makes three words of --flag=value.
    [[ $word == = ]] && word=
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
    case "${COMP_WORDS[*]:1:COMP_CWORD-1} " in
)";
    for (const Context& context : contexts) {
        std::string names;
        std::string cases;
        for (const Flag& flag : context.flags) {
            names += fmt::format(" --{}", flag.name);
            if (!flag.value.empty()) {
                cases +=
                    fmt::format("        {}--{}) {} ;;\n", flag.letter != 0 ? fmt::format("-{} | ", flag.letter) : "",
                                flag.name, action(offer_for(flag.value, flag.choices)));
            }
        }
        script +=
            fmt::format("    {})\n        case $previous in\n{}        *) {} flags='{}' ;;\n        esac\n        ;;\n",
                        context_pattern(context), cases, action(context.operand), trim(names));
    }
    return script + R"(    esac
    [[ $word == -* ]] && offer=(-W "$flags")
    [[ ${offer[0]} == -W && $word == *,* ]] && done=${word%,*}, word=${word##*,}
    [[ ${offer[0]} == -[fd] ]] && compopt -o filenames 2>/dev/null
    COMPREPLY=()
    ((${#offer[@]} == 0)) || mapfile -t COMPREPLY < <(compgen -P "$done" "${offer[@]}" -- "$word")
}
complete -F _clsort clsort
)";
}

std::string zsh_script(const std::vector<Context>& contexts) {
    const auto action = [](const Offer& offer) -> std::string {
        constexpr std::array actions{" ", "({})", "_files", "_files -/"};
        return fmt::format(fmt::runtime(actions[offer.kind]), offer.list);
    };
    std::string script = "#compdef clsort\n_clsort() {\n    case \"${words[2,CURRENT-1]} \" in\n";
    for (const Context& context : contexts) {
        const std::size_t depth = context.name.empty() ? 0 : split(context.name, " ").size();
        script += fmt::format("    {})\n        shift {} words; ((CURRENT -= {}))\n        _arguments -s",
                              context_pattern(context), depth, depth);
        for (const Flag& flag : context.flags) {
            const bool plain = flag.value.empty();
            const std::string rest = fmt::format(
                "[{}]{}", hint(flag),
                plain ? "" : fmt::format(":{}:{}", flag.value, action(offer_for(flag.value, flag.choices))));
            script +=
                flag.letter != 0 ? fmt::format(" \\\n            '*-{}{}{}'", flag.letter, plain ? "" : "+", rest) : "";
            script += fmt::format(" \\\n            '*--{}{}{}'", flag.name, plain ? "" : "=", rest);
        }
        script += context.operand.kind != Offer::nothing
                      ? fmt::format(" \\\n            ':: :{}'", action(context.operand))
                      : "";
        script += "\n        ;;\n";
    }
    return script +
           "    esac\n}\n# Loaded from the function path, or sourced.\nif [[ $funcstack[1] == _clsort ]]; then "
           "_clsort; else compdef _clsort clsort; fi\n";
}

std::string fish_script(const std::vector<Context>& contexts) {
    const auto action = [](const Offer& offer) -> std::string {
        constexpr std::array actions{"-f", "-f -a '{}'", "-F", "-f -a '(__fish_complete_directories)'"};
        return fmt::format(fmt::runtime(actions[offer.kind]), offer.list);
    };
    std::string script = "function __clsort_in\n    switch (string join ' ' -- (commandline -opc)[2..] '' '')\n";
    std::string entries;
    for (const Context& context : contexts) {
        script += fmt::format("        case '{}*'\n            test \"$argv\" = '{}'\n",
                              context.name.empty() ? "" : context.name + " ", context.name);
        const std::string start = fmt::format("complete -c clsort -n '__clsort_in {}'", context.name);
        entries += fmt::format("{} {}\n", start, action(context.operand));
        for (const Flag& flag : context.flags) {
            entries += fmt::format(
                "{}{} -l {}{} -d '{}'\n", start, flag.letter != 0 ? fmt::format(" -s {}", flag.letter) : "", flag.name,
                flag.value.empty() ? "" : fmt::format(" -r {}", action(offer_for(flag.value, flag.choices))),
                hint(flag));
        }
    }
    return fmt::format("{}    end\nend\n{}", script, entries);
}

struct Shell {
    std::string_view name;
    std::string (*script)(const std::vector<Context>&);
};
constexpr std::array<Shell, 3> shells{{{"bash", bash_script}, {"zsh", zsh_script}, {"fish", fish_script}}};

}  // namespace

Command completion_command(const std::vector<Command>& commands) {
    const auto run = [&commands](const Arguments& arguments) {
        if (arguments.operands().empty()) {
            throw Failure{Fault::usage, "name a shell: {}", list_names(shells)};
        }
        fmt::print("{}", find_named(shells, arguments.operands().front(), "shell").script(contexts_of(commands)));
        return 0;
    };
    return {"completion", "SHELL", "Print a script that completes commands and flags in bash, zsh or fish.",
            {},           run,     list_names(shells)};
}

}  // namespace clsort
