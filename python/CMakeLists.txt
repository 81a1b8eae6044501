# The package's kernels that the host runs too. OpenCL C converts numbers more freely than our warnings allow.
add_library(clsort_kernels SHARED native/kernels.cpp)
target_include_directories(clsort_kernels SYSTEM PRIVATE clsort/kernels)
target_link_libraries(clsort_kernels PRIVATE clsort_flags)
set_target_properties(clsort_kernels PROPERTIES PREFIX lib CXX_VISIBILITY_PRESET hidden)
if(MINGW)
  target_link_options(clsort_kernels PRIVATE -static)
endif()

# The package has its own copy of the library, under a name without a version.
set(copy "libclsort${CMAKE_SHARED_LIBRARY_SUFFIX}")
if(SKBUILD)
  install(FILES "$<TARGET_FILE:clsort>" DESTINATION clsort RENAME ${copy})
  install(FILES "$<TARGET_FILE:clsort_kernels>" DESTINATION clsort)
  return()
endif()

# For the tests: with this folder on PYTHONPATH, the package needs no installing.
set(staged "${PROJECT_BINARY_DIR}/package/clsort")
add_custom_target(clsort_python
  COMMAND "${CMAKE_COMMAND}" -E rm -rf "${staged}"
  COMMAND "${CMAKE_COMMAND}" -E copy_directory "${CMAKE_CURRENT_SOURCE_DIR}/clsort" "${staged}"
  COMMAND "${CMAKE_COMMAND}" -E copy "$<TARGET_FILE:clsort>" "${staged}/${copy}"
  COMMAND "${CMAKE_COMMAND}" -E copy "$<TARGET_FILE:clsort_kernels>" "${staged}"
  VERBATIM)
add_dependencies(clsort_python clsort clsort_kernels)
