find_package(CURL 7.85 REQUIRED)
find_package(FastFloat REQUIRED)
find_package(LibArchive REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(ZLIB REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_library(MATIO_LIBRARY matio REQUIRED)
pkg_check_modules(Serd REQUIRED IMPORTED_TARGET serd-0)

add_library(gda_datasets STATIC
  array.cpp cache.cpp catalogue.cpp component.cpp csv.cpp csv_graph.cpp csv_numbers.cpp demo.cpp edges.cpp fetch.cpp
  gzip.cpp http.cpp input.cpp json.cpp label_table.cpp labels.cpp load.cpp locate.cpp mat.cpp mat_check.cpp npz.cpp
  npz_graph.cpp ntriples.cpp pickle.cpp planetoid.cpp rdf_graph.cpp split.cpp tar.cpp validate.cpp zip.cpp
  collections/dgcnn_text.cpp collections/load.cpp collections/number_lines.cpp collections/parents.cpp
  collections/text_files.cpp collections/tu_text.cpp collections/tu_writer.cpp)
gda_embed(gda_datasets catalogue.toml)
target_link_libraries(gda_datasets
  PUBLIC gda_core
  PRIVATE CURL::libcurl FastFloat::fast_float LibArchive::LibArchive nlohmann_json::nlohmann_json OpenSSL::Crypto
          PkgConfig::Serd tomlplusplus::tomlplusplus tsl::robin_map ZLIB::ZLIB ${CSV_LIBRARY} ${MATIO_LIBRARY})
