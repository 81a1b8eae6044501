#pragma once

#include "base/text.hpp"
#include "helpers/files.hpp"
#include "helpers/program.hpp"

namespace clsort::test {

/// For tables that must give the right order, or a stop whose flags settle it.
class Rule : public Program {
protected:
    /// Whether the lines come out in this order, in which each digit is a line's number from 0.
    testing::AssertionResult sorts(const std::string& name, const std::string& text, const std::string& flags,
                                   std::string_view order) {
        std::vector<std::string> lines;
        for (std::size_t at = 0; at < text.size(); at += lines.back().size()) {
            lines.push_back(text.substr(at, text.find('\n', at) + 1 - at));
        }
        std::string expected;
        for (const char line : order) {
            expected += lines.at(line - '0');
        }
        write(name, text);
        const Outcome outcome = shell(fmt::format("clsort sort {} {}", name, flags));
        return outcome.status == 0 && outcome.out == expected
                   ? testing::AssertionSuccess()
                   : testing::AssertionFailure() << outcome.out << outcome.err;
    }

    /// Whether it stops with these words, and then runs with each flag that it offers.
    testing::AssertionResult stops(const std::string& name, const std::string& text, const std::string& flags,
                                   const std::string& advice) {
        write(name, text);
        const std::string command = fmt::format("clsort sort {} {}", name, flags);
        for (const std::vector<Offered>& offer : offers_in(shell(command).err)) {
            std::string advised = command;
            for (const auto& [flag, value] : offer) {
                if (const std::size_t old = advised.find("-c " + value.substr(0, value.find(':')));
                    flag == "-c" && old != npos) {
                    advised.erase(old, advised.find(' ', old + 3) - old);
                }
                write("value" + flag + std::to_string(advised.size()), value);
                advised += fmt::format(R"x( {0} "$(cat value{0}{1})")x", flag, advised.size());
            }
            if (const Outcome outcome = shell(advised); outcome.status != 0) {
                return testing::AssertionFailure() << shell(command).err << "but then " << outcome.err;
            }
        }
        return fails(command, 2, advice);
    }

    static std::string table_of(const std::vector<std::string>& cells) {
        std::string text = "id,v\n";
        for (const std::string& cell : cells) {
            text += fmt::format("x,\"{}\"\n", cell);
        }
        return text;
    }

    /// Whether the cells, which rise, come out so from the reverse order.
    testing::AssertionResult rise(const std::vector<std::string>& cells, const std::string& suffix = "") {
        return sorts("t.csv", table_of({cells.rbegin(), cells.rend()}), "-c v" + suffix,
                     "0" + std::string{"987654321"}.substr(9 - cells.size()));
    }

    testing::AssertionResult doubts(const std::vector<std::string>& cells, const std::string& advice) {
        return stops("t.csv", table_of(cells), "-c v", advice);
    }
};

}  // namespace clsort::test
