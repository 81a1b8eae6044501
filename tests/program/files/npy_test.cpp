#include "files/arrays/npy.hpp"

#include "helpers/files.hpp"
#include "helpers/rig.hpp"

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
    return error_from([&] { check_npy_data(read_npy_header(bytes), bytes.size() - npy_header_size(bytes)); });
}

TEST(Npy, ShapesAsOldAndNewPythonsWriteThem) {
    for (const char* shape : {"(2, 3)", "(2L, 3L)", "(2,3,)"}) {
        EXPECT_EQ(read_npy_header(npy("'<u2'", shape, "")).shape, (Bits{2, 3}));
    }
}

TEST(Npy, RefusalsNameTheCause) {
    EXPECT_TRUE(contains(npy_error(npy("'|O'", "(1,)", "x")), "pickled"));
    EXPECT_TRUE(contains(npy_error(npy("[('a', '<i4')]", "(1,)", "abcd")), "structured"));
    EXPECT_TRUE(contains(npy_error(npy("'<c8'", "(0,)", "")), "dtype '<c8'"));
    EXPECT_TRUE(contains(npy_error(npy("'<i4'", "(4294967296, 0, 4294967296)", "")), "limit of 2^48 keys"));
    EXPECT_TRUE(contains(npy_error(npy("'<i4'", "(-1,)", "")), "shape cannot be read"));
    EXPECT_TRUE(contains(npy_error(npy("'<i8'", "(1099511627776,)", "")), "cut short"));
    EXPECT_TRUE(contains(npy_error(npy("'|u1'", "(1,)", "ab")), "too long"));
    EXPECT_TRUE(contains(npy_error(npy("'|u1'", "(1,)", "a", 4)), "version 4"));
    EXPECT_TRUE(contains(npy_error("\x93NUMPY\2\0\xFF\xFF\xFF\xFF"s), "claims to be 4 GiB long"));
}

TEST(Npy, EveryTruncationAndDamagedByteIsHandled) {
    const std::string whole = npy("'<i4'", "(2,)", "abcdefgh");
    for (std::size_t at = 0; at < whole.size(); ++at) {
        EXPECT_FALSE(npy_error(whole.substr(0, at)).empty());
        for (const char damage : "\xFF':(,) 9") {
            std::string damaged = whole;
            damaged[at] = damage;
            EXPECT_NO_THROW(check_any_bytes("0"s + damaged));
        }
    }
}

}  // namespace
}  // namespace clsort::test
