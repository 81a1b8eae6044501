// What the library's search cannot take as it is: queries of another dtype, and keys that do not lie in a row.
#include "Numbers.h"

// The nearest key at or above a number, or at or below it. Where there is none, the nearest, and `beyond` is set.
ulong round_to_key(Number number, bool up, Format format, bool* beyond) {
    const bool away = up != number.negative;
    const int top = number.magnitude == 0 ? -2000 : number.exponent + 64 - (int)clz(number.magnitude);
    const int unit = unit_below(top, format);
    const int dropped = unit - number.exponent;
    ulong units = dropped >= 64 || dropped <= -64 ? 0
                  : dropped > 0                   ? number.magnitude >> dropped
                                                  : number.magnitude << -dropped;
    units += away && dropped > 0 && units << dropped % 64 != number.magnitude;
    ulong key = magnitude_key(units, unit, format);
    if (format.mantissa > 0) {
        key = number.infinite ? infinity_of(format) : min(key, infinity_of(format) - !away);
    } else {
        const ulong sign = sign_of(format);
        const ulong most = format.is_signed ? sign - !number.negative : number.negative ? 0 : 2 * sign - 1;
        const bool outside = number.infinite || top > 64 || key > most;
        key = outside ? most : key;
        *beyond = outside && away;
    }
    return with_sign(key, number.negative, format);
}

typedef struct {
    Long queries, keys;  // formats
    Long descending, right;
} Fitting;

// Gives each query a key that has the same place. `beyond` marks those whose place is an end of the keys instead.
kernel void fit(Long size, ARRAY(const Long, table), ARRAY(const uchar, queries), ARRAY(uchar, fitted),
                ARRAY(uchar, beyond)) {
    const Fitting plan = *(global const Fitting*)START(table);
    const Format from = format_of(plan.queries), to = format_of(plan.keys);
    const Number last = {1, 0, plan.descending != 0, true};
    FOR_MY(index) {
        const ulong query = load_key(START(queries), index, from);
        const bool missing = is_missing(query, from);
        bool outside = false;
        const ulong key = missing && to.mantissa > 0 ? missing_key(to)
                                                     : round_to_key(missing ? last : number_of(query, from),
                                                                    plan.descending == plan.right, to, &outside);
        store_key(key, START(fitted), index, to);
        AT(beyond, index) = outside;
    }
}

// An array with any stride, alignment and byte order.
typedef struct {
    Long format, stride, big_endian;
} Layout;

ulong load_at(global const uchar* array, Long index, Layout layout) {
    const int bits = format_of(layout.format).bits;
    ulong key = 0;
    for (int byte = 0; 8 * byte < bits; ++byte) {
        key = key << 8 | array[index * layout.stride + (layout.big_endian ? byte : (bits - 1) / 8 - byte)];
    }
    return bits == 1 ? key != 0 : key;
}

// Rises with the key, and is the same for both zeros.
ulong rank_of(ulong key, Format format) {
    const ulong sign = format.is_signed ? sign_of(format) : 0;
    return format.mantissa > 0 && key >= sign ? 2 * sign - key : key ^ sign;
}

bool comes_before(ulong a, ulong b, Format format, bool descending) {
    if (is_missing(a, format) || is_missing(b, format)) {
        return !is_missing(a, format);
    }
    return descending ? rank_of(b, format) < rank_of(a, format) : rank_of(a, format) < rank_of(b, format);
}

typedef struct {
    Layout keys, sorter;  // Without a sorter, its format is 0.
    Long stored, count;   // of keys, and of those that take part
    Long descending, right;
} Bisection;

// A search that meets an index out of range gives 0, and leaves that index in `bad`.
kernel void bisect(Long size, ARRAY(const Long, table), ARRAY(const uchar, keys), ARRAY(const uchar, sorter),
                   ARRAY(const uchar, queries), ARRAY(Long, places), ARRAY(Long, bad)) {
    const Bisection plan = *(global const Bisection*)START(table);
    const Format format = format_of(plan.keys.format);
    FOR_MY(index) {
        const ulong query = load_key(START(queries), index, format);
        Long begin = 0;
        for (Long end = plan.count; begin < end;) {
            const Long middle = begin + (end - begin) / 2;
            Long at = middle;
            if (plan.sorter.format != 0) {
                const Number stored =
                    number_of(load_at(START(sorter), middle, plan.sorter), format_of(plan.sorter.format));
                at = (Long)(stored.negative ? 0 - stored.magnitude : stored.magnitude);
            }
            if (at < 0 || at >= plan.stored) {
                AT(bad, 0) = at;
                begin = end = 0;
            } else if (plan.right ? !comes_before(query, load_at(START(keys), at, plan.keys), format, plan.descending)
                                  : comes_before(load_at(START(keys), at, plan.keys), query, format, plan.descending)) {
                begin = middle + 1;
            } else {
                end = middle;
            }
        }
        AT(places, index) = begin;
    }
}
