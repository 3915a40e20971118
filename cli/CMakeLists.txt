add_executable(gdarun main.cpp options.cpp progress_bar.cpp tables.cpp)
target_link_libraries(gdarun PRIVATE gda_api CLI11::CLI11)
target_compile_definitions(gdarun PRIVATE GDA_VERSION="${PROJECT_VERSION}")
