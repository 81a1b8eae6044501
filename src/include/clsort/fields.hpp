// Part of clsort.hpp: keys that are fields of records.
#ifndef CLSORT_FIELDS_HPP
#define CLSORT_FIELDS_HPP

#include <array>
#include <clsort/arrays.hpp>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>

// NOLINTNEXTLINE(modernize-concat-nested-namespaces): C++17 cannot nest an inline namespace.
namespace clsort {
inline namespace api {
namespace detail {

template <class Record, class Key, class Owner>
std::size_t offset_of(Key Owner::*member) {
    static_assert(std::is_base_of_v<Owner, Record>, "the member is not one of these records'");
    if (member == nullptr) {
        throw Error{CLSORT_BAD_ARGUMENT, "the pointer to a member is null"};
    }
    alignas(Record) const std::array<char, sizeof(Record)> room{};
    // The conversion refuses a virtual base, which only a living record could find.
    Key std::remove_const_t<Record>::*const own = member;
    return static_cast<std::size_t>(
        reinterpret_cast<const char*>(std::addressof(reinterpret_cast<const Record*>(room.data())->*own)) -
        room.data());
}

}  // namespace detail

/// Records, and the fields that order them. It stands for keys in a sort, an argsort and top-k. by() makes one.
template <class Record, class Key>
class Fields {
public:
    static_assert(sizeof(Record) <= 256, "a record has up to 256 bytes");
    using Element = Key;
    using Whole = std::remove_const_t<Record>;
    static constexpr bool writable = !std::is_const_v<Record>;

    Fields(detail::Array<Record> records, std::size_t offset) : where{records.where}, size{records.size} {
        add<Key>(offset, false);
    }

    /// A further member, which orders what the earlier ones leave tied.
    template <class Next, class Owner>
    [[nodiscard]] Fields then_by(Next Owner::*member, bool descending = false) const {
        return then_by<Next>(detail::offset_of<Record>(member), descending);
    }

    /// The same for a key at so many bytes into each record.
    template <class Next>
    [[nodiscard]] Fields then_by(std::size_t offset, bool descending = false) const {
        Fields longer = *this;
        longer.template add<Next>(offset, descending);
        return longer;
    }

    clsort_array where;
    std::uint64_t size;
    std::array<clsort_keys, 8> fields{};
    std::size_t field_count = 0;

private:
    template <class Next>
    void add(std::size_t offset, bool descending) {
        if (field_count == fields.size() || offset >= sizeof(Record)) {
            throw Error{CLSORT_BAD_ARGUMENT,
                        field_count == fields.size()
                            ? "records are sorted by at most 8 fields"
                            : "a field at byte " + std::to_string(offset) + " lies outside its record"};
        }
        fields[field_count++] = {{},
                                 detail::key_type<std::remove_cv_t<Next>>(),
                                 descending ? 1U : 0U,
                                 {},
                                 static_cast<std::uint32_t>(offset)};
    }
};

/// The key of type Key at so many bytes into each record, as `offsetof` gives them. It needs no alignment.
template <class Key, class Records>
auto by(Records&& records, std::size_t offset) {
    using Array = detail::ArrayOf<Records>;
    using Record = std::conditional_t<Array::writable, typename Array::Element, const typename Array::Element>;
    return Fields<Record, std::remove_cv_t<Key>>{detail::array_of(records), offset};
}

/// A member of each of a View's or a contiguous range's records.
template <class Records, class Key, class Owner>
auto by(Records&& records, Key Owner::*member) {
    return by<Key>(records, detail::offset_of<typename detail::ArrayOf<Records>::Element>(member));
}

}  // namespace api
}  // namespace clsort

#endif
