# The package has its own copy of the library, under a name without a version.
set(copy "libclsort${CMAKE_SHARED_LIBRARY_SUFFIX}")
if(SKBUILD)
  install(FILES "$<TARGET_FILE:clsort>" DESTINATION clsort RENAME ${copy})
  return()
endif()

# For the tests: with this folder on PYTHONPATH, the package needs no installing.
set(staged "${PROJECT_BINARY_DIR}/package/clsort")
add_custom_target(clsort_python
  COMMAND "${CMAKE_COMMAND}" -E rm -rf "${staged}"
  COMMAND "${CMAKE_COMMAND}" -E copy_directory "${CMAKE_CURRENT_SOURCE_DIR}/clsort" "${staged}"
  COMMAND "${CMAKE_COMMAND}" -E copy "$<TARGET_FILE:clsort>" "${staged}/${copy}"
  VERBATIM)
add_dependencies(clsort_python clsort)
