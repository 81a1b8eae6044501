#include "formats/table.hpp"

#include <algorithm>

#include "data/text.hpp"
#include "formats/numbers.hpp"
#include "formats/records.hpp"

namespace clsort {
namespace {

struct Cell {
    std::string_view text;
    std::uint64_t line;
    Number number;
};

std::string_view take_byte_order_mark(std::string_view& text) {
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
        throw Error{Fault::usage, "the text is UTF-16; convert it to UTF-8 first, as with iconv -f utf-16 -t utf-8"};
    }
    if (text.find('\0') != std::string_view::npos) {
        throw Error{Fault::usage,
                    "it holds zero bytes, so it is not UTF-8 text; for binary keys use --format raw and -k"};
    }
    const std::string_view mark = text.substr(0, text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    text.remove_prefix(mark.size());
    return mark;
}

std::string_view line_end(std::string_view row) {
    for (const std::string_view end : {"\r\n", "\n", "\r"}) {
        if (row.ends_with(end)) {
            return end;
        }
    }
    return {};
}

std::string list_cells(const Record& record) {
    std::string cells;
    for (const std::string_view cell : record.cells) {
        cells += (cells.empty() ? "" : ", ") + quote(trim(cell));
    }
    return cells;
}

/// The column with this name: as written if there is one, and otherwise in any letter case.
std::optional<std::size_t> find_name(const Record& header, std::string_view name) {
    for (const bool exact : {true, false}) {
        const auto matches = [&](std::string_view cell) {
            return exact ? trim(cell) == trim(name) : lower(trim(cell)) == lower(trim(name));
        };
        const auto found = std::find_if(header.cells.begin(), header.cells.end(), matches);
        if (found != header.cells.end()) {
            if (std::any_of(found + 1, header.cells.end(), matches)) {
                throw Error{Fault::usage, "several columns are named {}; choose one by its number", quote(name)};
            }
            return found - header.cells.begin();
        }
    }
    return std::nullopt;
}

/// Whether the first record has a word in the key's column, or above a number in any other.
bool looks_like_header(const Record& first, std::size_t column, RecordReader rest) {
    Record second;
    rest.next(second);
    for (std::size_t i = 0; i < first.cells.size(); ++i) {
        const auto below = i < second.cells.size() ? parse_number(second.cells[i]) : std::nullopt;
        if (!parse_number(first.cells[i]) && (i == column || (below && below->kind != Number::Kind::missing))) {
            return true;
        }
    }
    return false;
}

struct Column {
    std::size_t index = 0;
    bool has_header = false;
};

Column choose_column(const Record& first, const std::optional<std::string>& wanted, const RecordReader& rest) {
    if (!wanted && first.cells.size() > 1) {
        throw Error{Fault::usage, "choose a column with --column, by name or number; line {} has {}", first.line,
                    list_cells(first)};
    }
    const auto number = parse_unsigned(wanted.value_or("1"));
    if (number && *number >= 1 && *number <= first.cells.size()) {
        return {*number - 1, looks_like_header(first, *number - 1, rest)};
    }
    if (const auto index = find_name(first, *wanted)) {
        return {*index, true};
    }
    throw Error{Fault::usage,   "there is no column {}; numbers run from 1 to {}, and line {} has {}",
                quote(*wanted), first.cells.size(),
                first.line,     list_cells(first)};
}

/// Where semicolons part the cells, 1.234 is often a thousand. Any other use of the point settles it.
void check_points(const std::vector<Cell>& cells) {
    const Cell* doubtful = nullptr;
    for (const Cell& cell : cells) {
        const std::string_view digits = trim(cell.text).substr(trim(cell.text).find_first_not_of("+-"));
        if (const auto point = digits.find('.'); point != std::string_view::npos) {
            if (point == 0 || point > 3 || digits.front() == '0' || digits.size() != point + 4 ||
                !parse_unsigned(digits.substr(point + 1))) {
                return;
            }
            doubtful = doubtful != nullptr ? doubtful : &cell;
        }
    }
    if (doubtful != nullptr) {
        throw Error{Fault::usage,
                    "line {}: the point in {} may mark thousands or decimals; -k f64 reads it as decimals",
                    doubtful->line, quote(doubtful->text)};
    }
}

KeyType infer_type(const std::vector<Cell>& cells) {
    for (const KeyType type : {i32, i64, u64}) {
        if (std::all_of(cells.begin(), cells.end(), [&](const Cell& cell) {
                return cell.number.kind == Number::Kind::integer && cell.number.key(type);
            })) {
            return type;
        }
    }
    for (const Cell& cell : cells) {
        if (!cell.number.fits_double()) {
            throw Error{
                Fault::usage,
                "line {}: no key type holds both {} and the other numbers exactly; -k f64 rounds them to 16 digits",
                cell.line, quote(cell.text)};
        }
    }
    return f64;
}

HostArray make_keys(const std::vector<Cell>& cells, KeyType type) {
    HostArray keys{cells.size(), type.bytes};
    for (std::size_t i = 0; i < cells.size(); ++i) {
        const auto key = cells[i].number.key(type);
        if (!key) {
            throw Error{Fault::usage, "line {}: {} does not fit the key type {}", cells[i].line, quote(cells[i].text),
                        type.name};
        }
        keys.set(i, *key);
    }
    return keys;
}

}  // namespace

Table read_table(std::string_view text, const TableOptions& options) {
    Table table;
    table.mark = take_byte_order_mark(text);
    char delimiter = RecordReader::no_delimiter;
    if (options.delimited) {
        delimiter = options.delimiter ? *options.delimiter : guess_delimiter(text);
    }
    RecordReader reader{text, delimiter};
    Record record;
    bool more = reader.next(record);
    table.newline = line_end(record.bytes).empty() ? "\n" : line_end(record.bytes);
    const std::size_t columns = record.cells.size();
    const Column column = more && options.delimited ? choose_column(record, options.column, reader) : Column{};
    if (column.has_header) {
        table.header = record.bytes;
        more = reader.next(record);
    }

    std::vector<Cell> cells;
    for (; more; more = reader.next(record)) {
        // An unquoted delimiter inside a cell would shift the key's column unnoticed.
        if (record.cells.size() > columns) {
            throw Error{
                Fault::usage,
                "line {} has {} cells, and the first row has {}; the delimiter is {}, which --delimiter changes",
                record.line,
                record.cells.size(),
                columns,
                quote(std::string{delimiter})};
        }
        const std::string_view cell = column.index < record.cells.size() ? record.cells[column.index] : "";
        const auto number = parse_number(cell);
        if (!number) {
            throw Error{Fault::usage, "line {}: {} is not a number that clsort reads, such as 12, -1.5 or 1e3{}",
                        record.line, quote(cell),
                        options.delimited ? "" : "; for a file with a header or columns use --column"};
        }
        if (number->kind == Number::Kind::missing) {
            table.missing.push_back(table.rows.size());
        } else {
            table.keyed.push_back(table.rows.size());
            cells.push_back({cell, record.line, *number});
        }
        table.rows.push_back(record.bytes);
    }
    if (delimiter == ';' && !options.type) {
        check_points(cells);
    }
    table.type = options.type ? *options.type : infer_type(cells);
    table.keys = make_keys(cells, table.type);
    return table;
}

void write_rows(const Table& table, const std::vector<std::uint64_t>& rows, Output& output) {
    const auto write_line = [&](std::string_view line) {
        output.write(line);
        if (!line.empty() && line_end(line).empty()) {
            output.write(table.newline);
        }
    };
    output.write(table.mark);
    write_line(table.header);
    for (const std::uint64_t row : rows) {
        write_line(table.rows[row]);
    }
}

}  // namespace clsort
