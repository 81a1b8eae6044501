#include "helpers/files.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "base/text.hpp"
#include "files/arrays/array.hpp"
#include "files/io/encoding.hpp"
#include "files/rows/text_sort.hpp"
#include "helpers/plain_order.hpp"

namespace clsort::test {
namespace {

void require(bool holds, const char* property) {
    if (!holds) {
        throw std::logic_error{property};
    }
}

/// Whether it succeeds. Only bad input may stop it.
template <class Work>
bool is_accepted(Work work) {
    try {
        work();
        return true;
    } catch (const Failure& error) {
        require(error.fault() == Fault::usage, error.what());
        return false;
    }
}

std::string sorted_without(std::string_view text, std::string_view dropped) {
    std::string kept{text};
    std::erase_if(kept, [&](char c) { return dropped.find(c) != std::string_view::npos; });
    std::ranges::sort(kept);
    return kept;
}

TableOptions options_from(unsigned bits) {
    TableOptions options;
    options.delimited = bits % 4 != 0;
    options.columns = std::vector<std::vector<std::string>>{{}, {"1"}, {"2", "1"}, {"a"}}[bits % 4];
    if (!options.columns.empty()) {
        options.columns.front() += std::array{"",        "",     "",      ":desc",       ":text",   ":natural:desc",
                                              ":nocase", ":num", ":date", ":alphabetic", ":version"}[bits % 11];
    }
    options.delimiter = (bits & 4) != 0 ? std::optional{(bits & 8) != 0 ? blanks : ','} : std::nullopt;
    options.values.decimal_mark = (bits & 16) != 0 ? std::optional{','} : std::nullopt;
    options.values.dates.order = (bits & 32) != 0 ? std::optional{DateOrder::ymd} : std::nullopt;
    options.header_lines = (bits & 64) != 0 ? std::optional{bits % 3} : std::nullopt;
    options.footer_lines = (bits & 128) != 0 ? std::optional{bits % 3} : std::nullopt;
    return options;
}

/// With the flags of one offer, as a user would change the command.
TableOptions following(TableOptions options, const std::vector<Offered>& flags) {
    std::vector<std::string> columns;
    for (const std::string& typed : options.columns) {
        const std::vector<std::string> parts = split(typed, typed.find(":date=") == npos ? "," : "");
        columns.insert(columns.end(), parts.begin(), parts.end());
    }
    for (const auto& [flag, value] : flags) {
        const auto name = [](std::string_view typed) { return typed.substr(0, typed.find(':')); };
        if (const auto old = std::ranges::find(columns, name(value), name); flag != "-c") {
            options.set(flag.substr(2), value);
        } else {
            (old == columns.end() ? columns.emplace_back() : *old) = value;
            options.columns = columns;
            options.delimited = options.delimited || !means_whole_line(value);
        }
    }
    return options;
}

/// Each flag that a stop offers must then get past it.
std::unique_ptr<TextSort> understand_or_check_advice(const Text& text, const TableOptions& options,
                                                     const SortOptions& wanted, const Allowance& allowed,
                                                     Progress& progress) {
    try {
        return understand(text, options, wanted, allowed, progress);
    } catch (const Failure& stop) {
        // A cell that the message cites must not pass for a flag.
        for (const auto& flags : offers_in(text.bytes.find(" -") == npos ? stop.what() : "")) {
            const TableOptions advised = following(options, flags);
            require(is_accepted([&] { understand(text, advised, wanted, allowed, progress); }), stop.what());
        }
        throw;
    }
}

void check_text(std::string_view text, const TableOptions& options) {
    const SortedText sorted = sort_text(text, options);
    const std::string_view spacing = sorted.is_list ? " \t\r\n,;" : " \t\r\n";
    require(sorted_without(sorted.text, spacing) == sorted_without(text, spacing), "only blank space may change");
    Progress progress;
    const Text source{{}, {}, text};
    const Allowance allowed;
    const SortOptions wanted;
    TextSort keyed{source, options, wanted, allowed, progress};
    require(is_in_plain_order(keyed, sorted.order), "the rows must be in order");
    if (!sorted.is_list && options.footer_lines) {
        require(sort_text(text, options, {}, 300).text == sorted.text, "runs on disk must give the same");
    }

    const auto starts = [&](std::size_t grain) {
        return index_records(text, 0, text.size(), {','}, progress, grain).starts;
    };
    require(std::ranges::equal(starts(1 << 20).span(), starts(text.size() / 5 + 1).span()),
            "chunks must find the same records");
}

void check_npy(std::string bytes) {
    const ArrayLayout layout = read_npy_header(bytes);
    const auto data = std::as_writable_bytes(std::span{bytes}).subspan(npy_header_size(bytes));
    check_npy_data(layout, data.size());
    PlainSorter sorter;
    const Array sorted = sort_array({layout, data}, resolve_axis(layout, 0), {}, sorter);
    require(sorted.data.size() == data.size() && read_npy_header(npy_header(sorted.layout)).shape == layout.shape,
            "an array keeps its shape");
}

}  // namespace

std::vector<std::vector<Offered>> offers_in(std::string_view message) {
    std::vector<std::vector<Offered>> offers;
    // The encoding is the user's to know, so its flag comes with a mere example.
    message = message.substr(0, message.find("is not UTF-8"));
    for (std::size_t at = 0, end = 0; (at = message.find(" -", end)) != npos;) {
        const bool joined = at == end && at > 0;
        const std::size_t blank = std::min(message.find_first_of(" ,;", at + 1), message.size());
        Offered offered{std::string{message.substr(at + 1, blank - at - 1)}, ""};
        bool quoted = false;
        for (end = blank + 1; end < message.size() && (quoted || (message[end] != ' ' && message[end] != ';')); ++end) {
            quoted = quoted != (message[end] == '\'');
            offered.value += message[end] == '\\' && !quoted ? std::string{message[++end]}
                                                             : std::string(message[end] == '\'' ? 0 : 1, message[end]);
        }
        // These only name what the user has set, or must choose.
        if (offered.flag != "--column" && offered.flag != "--memory") {
            (joined && !offers.empty() ? offers.back() : offers.emplace_back()).push_back(offered);
        }
    }
    return offers;
}

SortedText sort_text(std::string_view text, const TableOptions& options, SortOptions wanted, std::uint64_t memory) {
    PlainSorter sorter;
    return sort_text_with(sorter, text, options, wanted, memory);
}

SortedText sort_text_with(KeySorter& sorter, std::string_view text, const TableOptions& options, SortOptions wanted,
                          std::uint64_t memory) {
    Progress progress;
    const Text source{{}, {}, text};
    const Allowance allowed{memory, std::filesystem::temp_directory_path()};
    const std::unique_ptr<TextSort> understood = understand_or_check_advice(source, options, wanted, allowed, progress);
    TextSort& keyed = *understood;
    const auto written = [&] {
        const int file = memfd_create("sorted", 0);
        const std::string path = fmt::format("/proc/self/fd/{}", file);
        Output output{path};
        Input input{path};
        close(file);
        keyed.write_sorted(sorter, output, [] {});
        return std::string{input.head(16 * text.size() + 16)};
    };
    SortedText sorted{written(),
                      {},
                      {},
                      !keyed.parts.layout.list_separators.empty(),
                      keyed.parts.count(),
                      keyed.columns.front().type};
    wanted.argsort = true;
    for (const std::string& line : split(written(), "\n")) {
        if (const auto row = parse_unsigned(line)) {
            sorted.order.push_back(*row);
        }
    }
    for (const std::string& note : keyed.notes()) {
        sorted.notes += note;
    }
    return sorted;
}

bool check_any_bytes(std::string_view bytes) {
    const TableOptions options = options_from(bytes.empty() ? 0 : static_cast<unsigned char>(bytes.front()));
    bytes.remove_prefix(bytes.empty() ? 0 : 1);
    is_accepted([&] { check_npy(std::string{bytes}); });
    is_accepted([&] {
        if (const std::string encoding = name_encoding(bytes); encoding != utf8) {
            require(Converter{utf8, encoding}.convert(Converter{encoding, utf8}.convert(bytes, true), true) == bytes,
                    "an encoding must come back whole");
        }
    });
    return is_accepted([&] { check_text(bytes, options); });
}

}  // namespace clsort::test
