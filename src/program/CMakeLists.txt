add_layer(verify USES clsort_trial)

add_layer(caller USES clsort_api)
# It takes those objects in, so unlike the other layers it must wait for them.
add_dependencies(clsort_caller clsort_api)

add_layer(files USES clsort_model Iconv::Iconv ZLIB::ZLIB "${CLSORT_ZSTD_LIBRARY}"
  "${CLSORT_UTF8PROC_LIBRARY}" "${CLSORT_UCHARDET_LIBRARY}")
if(CLSORT_UTF8PROC_LIBRARY MATCHES "libutf8proc\\.a$")
  target_compile_definitions(clsort_files PRIVATE UTF8PROC_STATIC)
endif()
# The layer is compiled as one file, which would use up GCC's allowance for inlining before the loops over rows.
target_compile_options(clsort_files PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=inline-unit-growth=200>)
target_include_directories(clsort_files SYSTEM PRIVATE
  "${CLSORT_ZSTD_INCLUDE}" "${CLSORT_UTF8PROC_INCLUDE}" "${CLSORT_UCHARDET_INCLUDE}" "${CLSORT_FAST_FLOAT_INCLUDE}")

add_layer(measure USES clsort_verify clsort_caller)
add_layer(selftest USES clsort_verify clsort_caller)

add_layer(classroom USES clsort_measure)
target_include_directories(clsort_classroom SYSTEM PUBLIC "${CLSORT_JSON_INCLUDE}")
embed_files(clsort_classroom embedded_page "${CMAKE_CURRENT_SOURCE_DIR}/classroom/page" *.html *.css *.js)
embed_files(clsort_classroom embedded_starters "${CMAKE_CURRENT_SOURCE_DIR}/classroom/starters" *.cl *.h)

add_layer(cli USES clsort_classroom clsort_selftest clsort_files)
target_include_directories(clsort_cli SYSTEM PRIVATE "${CLSORT_CXXOPTS_INCLUDE}")
# It has no hot loop, and would be the slowest layer to compile.
target_compile_options(clsort_cli PRIVATE $<$<AND:$<CONFIG:Release>,$<NOT:$<BOOL:${MSVC}>>>:-O1>)

add_executable(clsort_program main.cpp)
target_link_libraries(clsort_program PRIVATE clsort_cli)
if(MINGW)
  target_link_options(clsort_program PRIVATE -static)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT CMAKE_CXX_FLAGS MATCHES sanitize)
  # Loading the C++ runtime would be a quarter of the time that a small file takes.
  link_if_known(clsort_program -static-libstdc++)
  link_if_known(clsort_program -static-libgcc)
endif()
set_target_properties(clsort_program PROPERTIES OUTPUT_NAME clsort RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
