find_package(FastFloat REQUIRED)
find_package(LibArchive REQUIRED)
find_package(tsl-robin-map REQUIRED)
find_package(ZLIB REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_library(MATIO_LIBRARY matio REQUIRED)
pkg_check_modules(Serd REQUIRED IMPORTED_TARGET serd-0)

add_library(gda_datasets STATIC
  array.cpp component.cpp csv.cpp csv_graph.cpp csv_numbers.cpp demo.cpp edges.cpp gzip.cpp input.cpp
  label_table.cpp labels.cpp load.cpp mat.cpp mat_check.cpp npz.cpp npz_graph.cpp ntriples.cpp pickle.cpp planetoid.cpp
  rdf_graph.cpp split.cpp validate.cpp)
target_link_libraries(gda_datasets
  PUBLIC gda_core
  PRIVATE FastFloat::fast_float LibArchive::LibArchive nlohmann_json::nlohmann_json tsl::robin_map ZLIB::ZLIB
          PkgConfig::Serd ${CSV_LIBRARY} ${MATIO_LIBRARY})
