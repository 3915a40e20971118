add_executable(gdarun collection_tables.cpp main.cpp options.cpp progress_bar.cpp score_rows.cpp tables.cpp)
target_link_libraries(gdarun PRIVATE gda_api CLI11::CLI11)
target_compile_definitions(gdarun PRIVATE GDA_VERSION="${PROJECT_VERSION}")
