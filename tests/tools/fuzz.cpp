// The entry point for libFuzzer; tests/fuzz.sh builds and runs it.
#include "helpers/files.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    clsort::test::check_any_bytes({bytes, size});
    return 0;
}
