# It links nothing: Oclgrind, which loads it, has the symbols.
add_library(clsort_access_log MODULE access_log.cpp)
target_link_libraries(clsort_access_log PRIVATE clsort_flags)
target_include_directories(clsort_access_log SYSTEM PRIVATE "${CLSORT_OCLGRIND_INCLUDE}" ${OpenCL_INCLUDE_DIRS})
# Oclgrind is built without run-time types, and runs without a sanitizer.
target_compile_options(clsort_access_log PRIVATE -fno-rtti -fno-sanitize=all)
target_link_options(clsort_access_log PRIVATE -fno-sanitize=all)
set_target_properties(clsort_access_log PROPERTIES
  PREFIX "" OUTPUT_NAME clsort-oclgrind LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
add_dependencies(clsort_program clsort_access_log)
