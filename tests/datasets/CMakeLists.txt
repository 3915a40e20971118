find_package(LibArchive REQUIRED)
find_package(ZLIB REQUIRED)

gda_add_test(datasets REAL_DATA
  SOURCES binary_formats_test.cpp collections_test.cpp csv_test.cpp fetch_test.cpp load_test.cpp rdf_test.cpp
  LIBRARIES gda_datasets LibArchive::LibArchive ZLIB::ZLIB)
