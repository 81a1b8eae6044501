# Layers without a hot loop compile in half the time so.
set(lightly_optimised $<$<AND:$<CONFIG:Release>,$<NOT:$<BOOL:${MSVC}>>>:-O1>)

add_layer(terminal USES clsort_base "${CLSORT_UTF8PROC_LIBRARY}")
target_include_directories(clsort_terminal SYSTEM PUBLIC "${CLSORT_UTF8PROC_INCLUDE}")
if(CLSORT_UTF8PROC_LIBRARY MATCHES "libutf8proc\\.a$")
  target_compile_definitions(clsort_terminal PUBLIC UTF8PROC_STATIC)
endif()

add_layer(cli USES clsort_terminal)
target_include_directories(clsort_cli SYSTEM PRIVATE "${CLSORT_CXXOPTS_INCLUDE}")
target_include_directories(clsort_cli PUBLIC "${PROJECT_SOURCE_DIR}/src/include")
target_include_directories(clsort_cli SYSTEM PRIVATE "${CLSORT_JSON_INCLUDE}")
target_compile_definitions(clsort_cli PRIVATE CLSORT_VERSION="${PROJECT_VERSION}")

add_layer(files WITHOUT command USES clsort_terminal Iconv::Iconv ZLIB::ZLIB "${CLSORT_ZSTD_LIBRARY}")
# The layer is compiled as one file, which would use up GCC's allowance for inlining before the loops over rows.
target_compile_options(clsort_files PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=inline-unit-growth=200>)
target_include_directories(clsort_files SYSTEM PRIVATE "${CLSORT_ZSTD_INCLUDE}" "${CLSORT_FAST_FLOAT_INCLUDE}")

# It sees the library through the public header alone.
add_layer(files/command USES clsort_files clsort_cli)

add_layer(devices USES clsort_cli clsort_files READS api/inspect.hpp)
target_link_libraries(clsort_devices PUBLIC clsort_api)
# It takes those objects in, so unlike the other layers it must wait for them.
add_dependencies(clsort_devices clsort_api)
target_include_directories(clsort_devices SYSTEM PUBLIC "${CLSORT_JSON_INCLUDE}")

add_layer(bench USES clsort_devices)
add_layer(tune USES clsort_devices)
add_layer(selftest USES clsort_devices)
add_layer(classroom USES clsort_devices)
file(RELATIVE_PATH plugin_folder "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}/clsort")
target_compile_definitions(clsort_classroom PRIVATE CLSORT_PLUGIN_FOLDER="${plugin_folder}")
embed_files(clsort_classroom embedded_page "${CMAKE_CURRENT_SOURCE_DIR}/classroom/traces/page" *.html *.css *.js)
embed_files(clsort_classroom embedded_starters "${CMAKE_CURRENT_SOURCE_DIR}/classroom/exercises/starters" *.cl *.h)

foreach(layer cli files_command bench tune selftest classroom)
  target_compile_options(clsort_${layer} PRIVATE ${lightly_optimised})
endforeach()

add_executable(clsort_program main.cpp)
target_link_libraries(clsort_program PRIVATE clsort_files_command clsort_bench clsort_tune clsort_selftest
  clsort_classroom)
if(MINGW)
  target_link_options(clsort_program PRIVATE -static)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT CMAKE_CXX_FLAGS MATCHES sanitize)
  # Loading the C++ runtime would be a quarter of the time that a small file takes.
  link_if_known(clsort_program -static-libstdc++)
  link_if_known(clsort_program -static-libgcc)
endif()
set_target_properties(clsort_program PROPERTIES OUTPUT_NAME clsort RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
