find_package(doctest REQUIRED)

# Optimising doctest's macros takes longer than the tests would gain. Sources that do repay it say so.
add_compile_options(-Og)

add_library(gda_test_main OBJECT support/main.cpp)
target_link_libraries(gda_test_main PUBLIC doctest::doctest)

# gda_add_test(NAME SOURCES ... LIBRARIES ... [REAL_DATA]) builds build/tests/NAME_test.
# REAL_DATA registers its "real_data" suite as a second test, which is skipped without $GDA_DATA.
function(gda_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "REAL_DATA" "" "SOURCES;LIBRARIES")
  add_executable(${name}_test ${arg_SOURCES})
  target_link_libraries(${name}_test PRIVATE gda_test_main ${arg_LIBRARIES})
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test(NAME ${name} COMMAND ${name}_test --test-suite-exclude=real_data)
  if(arg_REAL_DATA)
    add_test(NAME ${name}_real_data COMMAND ${name}_test --test-suite=real_data)
    set_tests_properties(${name}_real_data PROPERTIES SKIP_RETURN_CODE 77)
  endif()
endfunction()

# Each of these implements support/devices.hpp.
add_library(gda_test_cpu STATIC support/devices.cpu.cpp)
target_link_libraries(gda_test_cpu PUBLIC gda_cpu doctest::doctest)
add_library(gda_test_emulated STATIC support/devices.emulated.cpp)
target_link_libraries(gda_test_emulated PUBLIC gda_cuda_emulated gda_core doctest::doctest)
if(TARGET gda_cuda)
  add_library(gda_test_gpu STATIC support/devices.gpu.cpp)
  target_link_libraries(gda_test_gpu PUBLIC gda_core doctest::doctest ${CMAKE_DL_LIBS})
  list(APPEND CMAKE_BUILD_RPATH "$ORIGIN/..")  # where the tests below find the module
  add_dependencies(gda_test_gpu gda_cuda)
endif()

add_subdirectory(emulator)
add_subdirectory(engine)
add_subdirectory(communities)
add_subdirectory(datasets)
add_subdirectory(augment)
add_subdirectory(search)
add_subdirectory(programs)

gda_precompile(gda_test_headers <doctest/doctest.h> <nlohmann/json.hpp>)
gda_use_precompiled(gda_test_headers gda_engine_cases datasets_test augment_test search_test programs_test)
