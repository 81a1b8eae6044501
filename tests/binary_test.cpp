#include "formats/binary.hpp"

#include "rig.hpp"

namespace clsort::test {
namespace {

using namespace std::string_literals;

std::string npy(const std::string& descr, const std::string& shape, const std::string& data, char version = 1) {
    const std::string header = "{'descr': " + descr + ", 'fortran_order': False, 'shape': " + shape + ", }\n";
    std::string size{static_cast<char>(header.size())};
    size.resize(version == 1 ? 2 : 4);
    return "\x93NUMPY"s + version + '\0' + size + header + data;
}

std::string npy_error(const std::string& bytes) {
    return error_from([&] { read_npy(bytes); });
}

TEST(Npy, VersionsAndByteOrders) {
    for (const char version : {'\1', '\2', '\3'}) {
        EXPECT_EQ(elements_of(read_npy(npy("'<u2'", "(2,)", "\1\2\3\4", version)).keys), (Bits{0x0201, 0x0403}));
        EXPECT_EQ(elements_of(read_npy(npy("'>u2'", "(2L,)", "\1\2\3\4", version)).keys), (Bits{0x0102, 0x0304}));
    }
    EXPECT_EQ(read_npy(npy("'|i1'", "(0,)", "")).layout.type, i8);
    EXPECT_EQ(read_npy(npy("'<f2'", "(1,)", "ab")).layout.type, f16);
}

TEST(Npy, RefusalsNameTheCause) {
    EXPECT_TRUE(contains(npy_error(npy("'|O'", "(1,)", "x")), "pickled"));
    EXPECT_TRUE(contains(npy_error(npy("[('a', '<i4')]", "(1,)", "abcd")), "structured"));
    EXPECT_TRUE(contains(npy_error(npy("'<c8'", "(0,)", "")), "dtype '<c8'"));
    EXPECT_TRUE(contains(npy_error(npy("'<i4'", "(2, 2)", "")), "2 dimensions"));
    EXPECT_TRUE(contains(npy_error(npy("'<i4'", "(-1,)", "")), "shape cannot be read"));
    EXPECT_TRUE(contains(npy_error(npy("'<i8'", "(2305843009213693952,)", "")), "cut short"));
    EXPECT_TRUE(contains(npy_error(npy("'|u1'", "(1,)", "ab")), "too long"));
    EXPECT_TRUE(contains(npy_error(npy("'|u1'", "(1,)", "a", 4)), "version 4"));
}

TEST(Npy, EveryTruncationAndDamagedByteIsHandled) {
    const std::string whole = npy("'<i4'", "(2,)", "abcdefgh");
    for (std::size_t at = 0; at < whole.size(); ++at) {
        EXPECT_FALSE(npy_error(whole.substr(0, at)).empty());
        for (const char damage : "\xFF':(,) 9") {
            std::string damaged = whole;
            damaged[at] = damage;
            try {
                EXPECT_EQ(read_npy(damaged).keys.bytes(), 8);
            } catch (const Error& error) {
                EXPECT_EQ(error.fault(), Fault::usage);
            }
        }
    }
}

TEST(Raw, NeedsWholeKeys) {
    EXPECT_EQ(elements_of(read_raw("\1\2", u16).keys), Bits{0x0201});
    EXPECT_TRUE(contains(error_from([] { read_raw("abcde", i32); }), "5 bytes"));
}

}  // namespace
}  // namespace clsort::test
