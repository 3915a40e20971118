find_package(benchmark REQUIRED)

add_executable(gdabench kernels.cpp main.cpp)
target_link_libraries(gdabench PRIVATE gda_api benchmark::benchmark CLI11::CLI11)
