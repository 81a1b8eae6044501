# What `cmake --install` and CPack deliver.
include(CMakePackageConfigHelpers)
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/clsort")
set(pkgconfig_dir "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

install(TARGETS clsort EXPORT clsort)
install(DIRECTORY src/include/clsort TYPE INCLUDE)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)
# The manual links to these.
install(FILES kernels/BitonicSort.cl kernels/OddEvenSort.cl kernels/RadixSort.cl DESTINATION "${CMAKE_INSTALL_DOCDIR}/kernels")
install(DIRECTORY src/sample DESTINATION "${CMAKE_INSTALL_DOCDIR}/src")
install(DIRECTORY kernels/classroom DESTINATION "${CMAKE_INSTALL_DOCDIR}/kernels")
if(CLSORT_BUILD_PROGRAM)
  install(TARGETS clsort_program)
endif()
if(TARGET clsort_access_log)
  install(TARGETS clsort_access_log LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}/clsort")
endif()

# The program writes its own man page and completions.
function(install_output folder name)
  set(file "${PROJECT_BINARY_DIR}/share/${name}")
  add_custom_command(OUTPUT "${file}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${PROJECT_BINARY_DIR}/share"
    COMMAND clsort_program ${ARGN} > "${file}"
    DEPENDS clsort_program
    VERBATIM)
  target_sources(clsort_installed PRIVATE "${file}")
  install(FILES "${file}" DESTINATION "${folder}")
endfunction()
add_custom_target(clsort_installed ALL DEPENDS clsort)
if(CLSORT_BUILD_PROGRAM AND NOT CMAKE_CROSSCOMPILING AND NOT WIN32)
  install_output("${CMAKE_INSTALL_MANDIR}/man1" clsort.1 manual)
  install_output("${CMAKE_INSTALL_DATADIR}/bash-completion/completions" clsort completion bash)
  install_output("${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions" _clsort completion zsh)
  install_output("${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d" clsort.fish completion fish)
endif()

install(EXPORT clsort NAMESPACE clsort:: FILE clsort-targets.cmake DESTINATION "${package_dir}")
write_basic_package_version_file(clsort-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/clsort-config.cmake "${PROJECT_BINARY_DIR}/clsort-config-version.cmake" DESTINATION "${package_dir}")

# Paths run from the file's own folder, so that the installed tree can be moved.
file(RELATIVE_PATH include_from_pkgconfig "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
get_property(static_flags TARGET clsort PROPERTY CLSORT_STATIC_FLAGS)
configure_file(cmake/clsort.pc.in clsort.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/clsort.pc" DESTINATION "${pkgconfig_dir}")

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    list(APPEND CPACK_GENERATOR DEB)
  endif()
  set(CPACK_PACKAGE_CONTACT "The clsort project")
  set(CPACK_PACKAGE_VENDOR clsort)
  set(CPACK_PACKAGE_DESCRIPTION
    "A console program and a C and C++ library that sort numbers on any OpenCL device.")
  set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION math)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd, ocl-icd-opencl-dev | opencl-dev")
  include(CPack)
endif()
