# Most sources would spend longer on these headers, and on the variant of all kernels, than on themselves.

# gda_precompile(NAME HEADER...) compiles the usual headers and those named, with this folder's options.
function(gda_precompile name)
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
  add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  target_link_libraries(${name} PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
  target_precompile_headers(${name} PRIVATE
    <algorithm> <cmath> <filesystem> <map> <numeric> <optional> <ranges> <set> <fmt/format.h>
    ${PROJECT_SOURCE_DIR}/core/population.hpp ${ARGN})
  add_dependencies(precompiled ${name})
endfunction()
add_custom_target(precompiled)

# gda_use_precompiled(NAME TARGET...)
function(gda_use_precompiled name)
  foreach(target ${ARGN})
    target_precompile_headers(${target} REUSE_FROM ${name})
    # A program would get -fPIE, with which the headers were not compiled.
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
    target_compile_options(${target} PRIVATE ${CMAKE_CXX_COMPILE_OPTIONS_PIC})
  endforeach()
endfunction()
