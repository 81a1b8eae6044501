#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace clsort {

enum class KeyKind { signed_integer, unsigned_integer, floating };

/// A type of key. Keys are handled as bit patterns, zero-extended to 64 bits.
struct KeyType {
    std::string_view name;
    unsigned bytes;
    KeyKind kind;
    unsigned mantissa_bits = 0;  ///< Tells floats of one size apart. 0 for integers.

    [[nodiscard]] constexpr unsigned bits() const { return 8 * bytes; }
    [[nodiscard]] constexpr bool is_float() const { return kind == KeyKind::floating; }
    [[nodiscard]] constexpr std::uint64_t mask() const { return ~std::uint64_t{0} >> (64 - bits()); }
    [[nodiscard]] constexpr std::uint64_t sign() const { return std::uint64_t{1} << (bits() - 1); }

    /// For floats.

    [[nodiscard]] constexpr std::uint64_t mantissa_mask() const { return (std::uint64_t{1} << mantissa_bits) - 1; }
    [[nodiscard]] constexpr std::uint64_t infinity() const { return sign() - 1 - mantissa_mask(); }

    /// +0 for either zero, and the positive quiet NaN for any NaN.
    [[nodiscard]] constexpr std::uint64_t standard_form(std::uint64_t key) const {
        const std::uint64_t magnitude = key & (sign() - 1);
        return magnitude > infinity() ? sign() - 1 - mantissa_mask() / 2 : (magnitude == 0 ? 0 : key);
    }

    constexpr bool operator==(const KeyType& other) const {
        return bytes == other.bytes && kind == other.kind && mantissa_bits == other.mantissa_bits;
    }
};

inline constexpr KeyType i8{"i8", 1, KeyKind::signed_integer};
inline constexpr KeyType u8{"u8", 1, KeyKind::unsigned_integer};
inline constexpr KeyType i16{"i16", 2, KeyKind::signed_integer};
inline constexpr KeyType u16{"u16", 2, KeyKind::unsigned_integer};
inline constexpr KeyType f16{"f16", 2, KeyKind::floating, 10};
inline constexpr KeyType i32{"i32", 4, KeyKind::signed_integer};
inline constexpr KeyType u32{"u32", 4, KeyKind::unsigned_integer};
inline constexpr KeyType f32{"f32", 4, KeyKind::floating, 23};
inline constexpr KeyType i64{"i64", 8, KeyKind::signed_integer};
inline constexpr KeyType u64{"u64", 8, KeyKind::unsigned_integer};
inline constexpr KeyType f64{"f64", 8, KeyKind::floating, 52};

inline constexpr KeyType bf16{"bf16", 2, KeyKind::floating, 7};

/// In the order of their numbers in clsort.h.
inline constexpr std::array key_types{i32, u32, f32, i64, u64, f64, i16, u16, f16, i8, u8, bf16};

constexpr std::uint8_t key_type_number(KeyType type) {
    return static_cast<std::uint8_t>(std::ranges::find(key_types, type) - key_types.begin() + 1);
}

enum class FloatOrder {
    total,        ///< -0 comes before +0, and descending is the exact reverse.
    numpy,        ///< Both zeros are equal, and so are all NaNs, which come last in both directions.
    numpy_lossy,  ///< The same, for keys whose zeros and NaNs may come out in their standard form.
    nans_last,    ///< NaNs come last in both directions, but no two bit patterns are equal.
};

/// The map between keys and codes: unsigned integers whose ascending order is the wanted order. It is one to one, but
/// for NumPy's order.
/// kernels/core/Keys.h is its twin on the device.
class KeyOrder {
public:
    constexpr KeyOrder(KeyType type, bool descending, FloatOrder floats = FloatOrder::total)
        : type_{type},
          floats_{type.is_float() ? floats : FloatOrder::total},
          flip_{(type.kind == KeyKind::signed_integer ? type.sign() : 0) ^ (descending ? type.mask() : 0)} {}

    /// The bits that are inverted last; kernels take them as an argument.
    [[nodiscard]] constexpr std::uint64_t flip() const { return flip_; }

    [[nodiscard]] constexpr std::uint64_t code(std::uint64_t key) const {
        if (floats_ != FloatOrder::total) {
            key = (floats_ == FloatOrder::nans_last ? key : type_.standard_form(key)) ^ (flip_ & type_.sign());
        }
        if (type_.is_float()) {
            key ^= (key & type_.sign()) != 0 ? type_.mask() : type_.sign();
            key = (key - type_.mantissa_mask()) & type_.mask();
        }
        return floats_ == FloatOrder::total ? key ^ flip_ : key;
    }

    [[nodiscard]] constexpr std::uint64_t key(std::uint64_t code) const {
        code ^= floats_ == FloatOrder::total ? flip_ : 0;
        if (type_.is_float()) {
            code = (code + type_.mantissa_mask()) & type_.mask();
            code ^= (code & type_.sign()) != 0 ? type_.sign() : type_.mask();
        }
        return floats_ == FloatOrder::total ? code : code ^ (flip_ & type_.sign());
    }

private:
    KeyType type_;
    FloatOrder floats_;
    std::uint64_t flip_;
};

/// In a static build for debugging, the linker could give std::isnan the body that a caller compiled with -ffast-math.
constexpr bool is_nan(double number) {
    return number != number;
}

/// The float of this type nearest to `number`; infinity if it is too large.
std::uint64_t float_key(KeyType type, double number);

/// The value of a float key.
double float_value(KeyType type, std::uint64_t key);

/// A key as people write it.
std::string format_key(KeyType type, std::uint64_t key);

}  // namespace clsort
