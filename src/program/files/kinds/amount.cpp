// Money in one currency, and counts in powers of 1000: $9.1M, USD 20.00, 2.5 bn, 40K.
#include "files/cells/letters.hpp"
#include "files/cells/missing.hpp"
#include "files/kinds/numeric.hpp"

namespace clsort {
namespace {

struct Amount {
    Number number;
    std::string_view currency;
    std::string_view scale;
};

bool is_currency(std::string_view text) {
    constexpr std::string_view names =
        " usd eur gbp jpy chf cad aud nzd cny rmb inr brl mxn sek nok dkk pln czk huf ron rub try zar krw sgd hkd twd "
        "thb idr myr php vnd aed sar ils ngn kes egp ars clp cop uah btc us$ a$ au$ c$ ca$ nz$ hk$ s$ r$ mx$ nt$ kr "
        "kr. rs rs. rp rm fr. zł kč ft lei ";
    return (!text.empty() && first_if_in(text, "Sc") == text) || is_listed(names, text);
}

/// The power of ten, or 0 if the word is no scale.
int power_of(std::string_view word) {
    constexpr std::array<std::string_view, 4> scales{" k thousand tsd. ", " m mm mn mil mio mio. million ",
                                                     " b bn mrd mrd. billion ", " t tn trillion "};
    const auto* const found = std::ranges::find_if(scales, [&](auto words) { return is_listed(words, word); });
    return found == scales.end() ? 0 : 3 * static_cast<int>(found - scales.begin() + 1);
}

/// Tells the scale and the currency apart in what follows the digits.
bool read_ending(std::string_view ending, Amount& amount) {
    for (std::size_t cut = 0; cut <= std::min<std::size_t>(ending.size(), 9); ++cut) {
        const std::string_view scale = ending.substr(0, cut);
        const std::string_view currency = unpadded(ending.substr(cut));
        if ((cut == 0 || power_of(scale) > 0) &&
            (currency.empty() || (amount.currency.empty() && is_currency(currency)))) {
            amount.scale = scale;
            amount.currency = currency.empty() ? amount.currency : currency;
            return true;
        }
    }
    return false;
}

std::optional<Amount> parse_amount(std::string_view cell, char mark) {
    const bool bracketed = cell.size() > 2 && cell.front() == '(' && cell.back() == ')';
    cell = bracketed ? unpadded(cell.substr(1, cell.size() - 2)) : cell;
    const std::size_t size = cell.size();
    const bool negative = take_sign(cell) || bracketed;
    const bool signed_first = cell.size() < size;
    Amount amount;
    const std::size_t symbol = first_if_in(cell, "Sc").size();
    const std::size_t begin = symbol > 0 ? symbol : std::min(cell.find_first_of("0123456789-("), cell.size());
    amount.currency = unpadded(cell.substr(0, begin));
    if (!amount.currency.empty() && !is_currency(amount.currency)) {
        return std::nullopt;
    }
    cell = unpadded(cell.substr(begin));
    // Accountants write a dash for nothing.
    if (cell.starts_with('-') && !has_digit(cell)) {
        return read_ending(unpadded(cell.substr(1)), amount) && !amount.currency.empty() ? std::optional{amount}
                                                                                         : std::nullopt;
    }
    const std::size_t end = cell.find_last_of("0123456789)") + 1;
    if (!read_ending(unpadded(cell.substr(end)), amount)) {
        return std::nullopt;
    }
    const auto number = parse_number(cell.substr(0, end), {mark, {}, power_of(amount.scale)});
    if (!number || (number->negative && (negative || signed_first))) {
        return std::nullopt;
    }
    amount.number = *number;
    amount.number.value = negative && number->value != 0 ? -number->value : number->value;
    return amount;
}

std::optional<Amount> parse_any_amount(std::string_view cell) {
    const auto amount = parse_amount(cell, '.');
    return amount ? amount : parse_amount(cell, ',');
}

bool recognises_amount(std::string_view cell) {
    const auto amount = parse_any_amount(cell);
    return amount && (!amount->currency.empty() || !amount->scale.empty());
}

/// Without a currency, 1010K is a size: a count would be written 1.01M.
bool is_like_a_size(const Amount& amount, std::string_view cell) {
    const int digits = Cursor{cell}.number().value;
    return amount.currency.empty() && amount.scale.size() == 1 && digits >= 1000 && digits < 1024;
}

std::vector<Reading> amount_readings(const Clues& clues) {
    std::string currency;
    bool shown = clues.named;
    for (const std::string_view cell : clues.cells) {
        const Amount amount = parse_any_amount(cell).value_or(Amount{});
        currency = currency.empty() ? amount.currency : currency;
        // Alone, these are as often metres, millimetres, tonnes and a footnote.
        const bool unit = amount.scale == lower(amount.scale) && is_listed(" m mm t b ", amount.scale);
        shown = shown || !currency.empty() || (!amount.scale.empty() && !unit);
    }
    std::vector<Reading> readings;
    for (const char mark : shown ? decimal_marks(clues.options) : "") {
        const auto key = [=, named = clues.named](std::string_view cell) -> std::optional<CellKey> {
            const auto amount = parse_amount(cell, mark);
            if (!amount || (!amount->currency.empty() && amount->currency != currency) ||
                (!named && is_like_a_size(*amount, cell))) {
                return std::nullopt;
            }
            return float_key_of(amount->number);
        };
        readings.push_back(reading_with_mark(mark, clues.options, key));
    }
    return readings;
}

}  // namespace

const Kind amount_kind{"amount", "an amount", "amounts", 1, recognises_amount, amount_readings};

}  // namespace clsort
