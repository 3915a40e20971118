gda_add_test(programs REAL_DATA
  SOURCES attack_test.cpp collection_test.cpp gdabench_test.cpp gdarun_test.cpp policy_file_test.cpp
          reproduce_test.cpp
  LIBRARIES gda_datasets nlohmann_json::nlohmann_json)
target_compile_definitions(programs_test PRIVATE GDA_PROGRAMS="$<TARGET_FILE_DIR:gdarun>")
add_dependencies(programs_test gdabench gdarun)
