// The flags of GNU sort that mean something else here, or nothing.
#include "files/command/sort_flags.hpp"
#include "files/records/dialect.hpp"
#include "os/path.hpp"

namespace clsort {
namespace {

bool is_file(const std::string& name) {
    std::error_code ignored;
    return std::filesystem::is_regular_file(os::path_of(name), ignored);
}

/// For the letters of a key. Empty if they name no kind.
std::string suffix_of(std::string_view letters) {
    const auto has = [&](const char* any) { return letters.find_first_of(any) != npos; };
    if (has("nghM")) {
        return has("h") ? ":size" : (has("M") ? ":month" : ":num");
    }
    return std::string{has("V") ? ":natural" : ""} + (has("f") ? ":nocase" : "");
}

/// The -c for a key such as 2,2nr. A key that has letters takes none from the flags.
std::string translate_key(const std::string& key, const Arguments& arguments) {
    std::string letters = key;
    std::erase_if(letters, [](char c) { return !is_letter(c); });
    std::string range = key;
    std::erase_if(range, is_letter);
    const std::vector<std::string> fields = split(range, ",");
    const std::string kind = letters.empty() ? suffix_of_gnu_flags(arguments) : suffix_of(letters);
    // A value ends within the first field, wherever the key does.
    const bool is_value = kind == ":num" || kind == ":size" || kind == ":month";
    const char* known = is_value || !arguments.has("type") ? "nghMVfrb" : "nghMVfr";
    if (parse_unsigned(fields[0]).value_or(0) == 0 || letters.find_first_not_of(known) != npos ||
        !parse_unsigned(fields.back()) || (!is_value && (fields.size() != 2 || fields[1] != fields[0]))) {
        throw Failure{Fault::usage,
                      "GNU sort's key {} has no equal here, where --column takes one whole cell as it stands; a key of "
                      "text without an end, as in 2,2, would run to the end of the line",
                      quote(key)};
    }
    const bool reversed = arguments.has("reverse-sort") || arguments.has("reverse");
    return fmt::format(" -c {}{}{}", fields[0], kind.empty() ? ":text" : kind,
                       (letters.empty() ? reversed : letters.find('r') != npos) ? ":desc" : (reversed ? ":asc" : ""));
}

}  // namespace

std::vector<Flag> gnu_flags() {
    return {{'b', "ignore-leading-blanks", "", "blanks around a value, or between cells, never count"},
            {'i', "ignore-nonprinting", "", "every character counts"},
            {'R', "random-sort", "", "shuf does that"},
            {'z', "zero-terminated", "", "a row ends at the end of a line"},
            {0, "dictionary-order", "", "every character counts"},
            {0, "parallel", "N", "it takes the cores that it is allowed"},
            {0, "key", "KEY", ""}};
}

void refuse_gnu_flags(const Arguments& arguments) {
    for (const Flag& flag : gnu_flags()) {
        if (!flag.help.empty() && arguments.has(std::string{flag.name})) {
            throw Failure{Fault::usage, "clsort has nothing like GNU sort's {}--{}; {}",
                          flag.letter != 0 ? fmt::format("-{} or ", flag.letter) : "", flag.name, flag.help};
        }
    }
    std::string columns;
    for (const auto& [flag, key] : arguments.in_order()) {
        columns += flag == "key" || (flag == "key-type" && is_digit(key[0])) ? translate_key(key, arguments) : "";
    }
    const std::string type = arguments.get("type").value_or("");
    const bool parts_cells = type.size() == 1 || type == "\\t";
    if (parts_cells || !columns.empty()) {
        const bool named = !parts_cells && (arguments.has("delimiter") || arguments.has("field-separator"));
        throw Failure{
            Fault::usage, "-k takes a key type here, and -t a type of device; for GNU sort's write{}{}",
            named ? ""
                  : " --delimiter " + describe_delimiter(!parts_cells ? blanks : (type.size() == 1 ? type[0] : '\t')),
            columns};
    }
}

void refuse_file_as_value(const Arguments& arguments) {
    if (const std::string device = arguments.get("device").value_or(""); is_file(device) || device.starts_with('-')) {
        throw Failure{Fault::usage,
                      "-d takes a device here, not {}; clsort has nothing like GNU sort's -d, the dictionary order",
                      quote(device)};
    }
    if (const std::string column = arguments.get("column").value_or("");
        arguments.operands().empty() && is_file(column)) {
        throw Failure{
            Fault::usage,
            "-c names a column here, and there is no input; to test whether a file is in order, write --check {}",
            column};
    }
}

std::string suffix_of_gnu_flags(const Arguments& arguments) {
    const auto letter = [&](const char* flag, const char* its) { return std::string{arguments.has(flag) ? its : ""}; };
    return suffix_of(letter("numeric-sort", "n") + letter("general-numeric-sort", "g") +
                     letter("human-numeric-sort", "h") + letter("month-sort", "M") + letter("version-sort", "V") +
                     letter("ignore-case", "f"));
}

}  // namespace clsort
