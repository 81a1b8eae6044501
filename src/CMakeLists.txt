include("${PROJECT_SOURCE_DIR}/cmake/Layers.cmake")

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

add_library(clsort_flags INTERFACE)
# Generated keys must be the same on every machine, so no multiplication may fuse with an addition.
target_compile_options(clsort_flags INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wconversion;-Wno-sign-conversion;-ffp-contract=off>"
  "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${CLSORT_WERROR}>>:-Werror>")

add_subdirectory(library)
if(CLSORT_BUILD_PROGRAM)
  add_subdirectory(program)
endif()
