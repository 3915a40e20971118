cmake_minimum_required(VERSION 3.25)
project(gda VERSION 0.1.0 LANGUAGES C CXX)

option(GDA_CUDA "Build the CUDA module when the CUDA Toolkit is found" ON)
option(GDA_TESTS "Build the tests" ON)
option(GDA_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${GDA_WERROR})
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Indices are signed 32-bit integers throughout, and kernel descriptions leave unused fields at their defaults.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wno-sign-compare;-Wno-missing-field-initializers>")
include_directories(${PROJECT_SOURCE_DIR})

find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)

if(GDA_CUDA)
  include(cmake/Cuda.cmake)
endif()

add_subdirectory(core)
add_subdirectory(cpu)
add_subdirectory(cuda)
add_subdirectory(datasets)
add_subdirectory(augment/communities)

if(GDA_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
