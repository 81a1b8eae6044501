#include "support/files.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "base/text.hpp"
#include "files/arrays/array.hpp"
#include "files/io/encoding.hpp"
#include "files/rows/text_sort.hpp"
#include "support/plain_order.hpp"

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

SortedText sort_text(std::string_view text, const TableOptions& options, SortOptions wanted, std::uint64_t memory) {
    PlainSorter sorter;
    return sort_text_with(sorter, text, options, wanted, memory);
}

SortedText sort_text_with(KeySorter& sorter, std::string_view text, const TableOptions& options, SortOptions wanted,
                          std::uint64_t memory) {
    Progress progress;
    const Text source{{}, {}, text};
    const Allowance allowed{memory, std::filesystem::temp_directory_path()};
    TextSort keyed{source, options, wanted, allowed, progress};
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
        if (const std::string encoding = name_encoding(bytes); needs_converting(encoding)) {
            require(Encoder{encoding}.encode(Decoder{encoding}.decode(bytes, true), true) == bytes,
                    "an encoding must come back whole");
        }
    });
    return is_accepted([&] { check_text(bytes, options); });
}

}  // namespace clsort::test
