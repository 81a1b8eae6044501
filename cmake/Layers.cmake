# Makes the library clsort_NAME of all the sources under the folder NAME. It links the layers and libraries that it
# USES, and may include only its own headers, those of the layers below it, and the folders or headers that it READS.
# WITHOUT names a folder within it to leave out.
function(add_layer folder)
  string(REPLACE "/" "_" name ${folder})
  cmake_parse_arguments(PARSE_ARGV 1 layer "OBJECT" "" "USES;READS;WITHOUT")
  set(allowed ${name} ${layer_READS})
  set(layers clsort_${name})
  foreach(used IN LISTS layer_USES)
    get_property(below GLOBAL PROPERTY ${used}_may_include)
    list(APPEND allowed ${below})
    get_property(below GLOBAL PROPERTY ${used}_layers)
    list(APPEND layers ${below})
  endforeach()
  list(REMOVE_DUPLICATES allowed)
  set_property(GLOBAL PROPERTY clsort_${name}_may_include ${allowed})
  list(REMOVE_DUPLICATES layers)
  set_property(GLOBAL PROPERTY clsort_${name}_layers ${layers})

  file(GLOB_RECURSE files CONFIGURE_DEPENDS "${folder}/*.cpp" "${folder}/*.hpp")
  if(layer_WITHOUT)
    list(FILTER files EXCLUDE REGEX "/${name}/${layer_WITHOUT}/[^/]*$")
  endif()
  set(script "${PROJECT_SOURCE_DIR}/cmake/CheckIncludes.cmake")
  add_custom_command(OUTPUT ${name}.checked
    COMMAND "${CMAKE_COMMAND}" "-DFILES=${files}" "-DALLOWED=${allowed}" -P "${script}"
    COMMAND "${CMAKE_COMMAND}" -E touch ${name}.checked
    DEPENDS ${files} "${script}"
    COMMENT "Checking the includes of ${name}"
    VERBATIM)
  set(kind STATIC)
  if(layer_OBJECT)
    set(kind OBJECT)
  endif()
  add_library(clsort_${name} ${kind} ${files} ${name}.checked)
  target_include_directories(clsort_${name} PUBLIC .)
  target_link_libraries(clsort_${name} PUBLIC ${layer_USES})
endfunction()

# Gives a target a function that lists the files of a folder that match some patterns.
function(embed_files target function folder)
  list(TRANSFORM ARGN PREPEND "${folder}/" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE names RELATIVE "${folder}" CONFIGURE_DEPENDS ${patterns})
  list(TRANSFORM names PREPEND "${folder}/" OUTPUT_VARIABLE paths)
  set(script "${PROJECT_SOURCE_DIR}/cmake/EmbedFiles.cmake")
  add_custom_command(OUTPUT ${function}.cpp
    COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${folder}" "-DNAMES=${names}" -DFUNCTION=${function} -DOUTPUT=${function}.cpp
            -P "${script}"
    DEPENDS ${paths} "${script}"
    VERBATIM)
  target_sources(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp")
endfunction()
