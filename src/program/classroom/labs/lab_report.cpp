#include "classroom/labs/lab_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"
#include "devices/measure/text_table.hpp"
#include "terminal/terminal.hpp"

namespace clsort {
namespace {

Json cell_json(const Cell& cell) {
    const auto convert = []<class T>(const T& value) -> Json {
        if constexpr (std::is_same_v<T, std::monostate>) {
            return nullptr;
        } else {
            return value;
        }
    };
    return std::visit(convert, cell.value);
}

std::string sheet_rows(const Sheet& sheet) {
    TextTable table;
    const auto add = [&](std::size_t column, const std::string& text) {
        const bool words = std::ranges::any_of(sheet.rows, [&](const std::vector<Cell>& row) {
            return std::holds_alternative<std::string>(row[column].value) ||
                   std::holds_alternative<bool>(row[column].value);
        });
        words ? table.add_words(text) : table.add_number(text);
    };
    for (std::size_t column = 0; column < sheet.columns.size(); ++column) {
        add(column, sheet.columns[column].heading);
    }
    for (const std::vector<Cell>& row : sheet.rows) {
        table.start_row();
        for (std::size_t column = 0; column < row.size(); ++column) {
            add(column, row[column].text);
        }
    }
    return table.text();
}

}  // namespace

std::string sheet_text(const Sheet& sheet) {
    return fmt::format("\n== {}\n\n{}\n{}", sheet.title, sheet.layout.empty() ? sheet_rows(sheet) : sheet.layout,
                       wrap("", sheet.reading, 0));
}

Json sheets_json(const std::vector<Sheet>& sheets) {
    Json tables = Json::object();
    for (const Sheet& sheet : sheets) {
        for (const std::vector<Cell>& row : sheet.rows) {
            Json& entry = tables[sheet.key].emplace_back();
            for (std::size_t column = 0; column < row.size(); ++column) {
                entry[sheet.columns[column].key] = cell_json(row[column]);
            }
        }
    }
    return tables;
}

std::string sheets_csv(const std::vector<Sheet>& sheets) {
    std::vector<std::string_view> keys{"table"};
    for (const Sheet& sheet : sheets) {
        for (const Sheet::Column& column : sheet.columns) {
            if (std::ranges::find(keys, column.key) == keys.end()) {
                keys.emplace_back(column.key);
            }
        }
    }
    std::string csv = fmt::format("{}\n", fmt::join(keys, ","));
    for (const Sheet& sheet : sheets) {
        for (const std::vector<Cell>& row : sheet.rows) {
            std::vector<std::string> cells(keys.size());
            cells.front() = sheet.key;
            for (std::size_t column = 0; column < row.size(); ++column) {
                const Json value = cell_json(row[column]);
                const std::string text = value.is_string() ? csv_cell(value.get<std::string>()) : value.dump();
                cells[std::ranges::find(keys, sheet.columns[column].key) - keys.begin()] = text == "null" ? "" : text;
            }
            csv += fmt::format("{}\n", fmt::join(cells, ","));
        }
    }
    return csv;
}

}  // namespace clsort
