# Compiled once, and linked with each kind of device.
add_library(gda_engine_cases OBJECT
  model.cpp reference.cpp reference_networks.cpp rig.cpp
  attack_test.cpp attention_test.cpp elastic_test.cpp graph_trainer_test.cpp losses_test.cpp maps_test.cpp
  metrics_test.cpp networks_test.cpp products_test.cpp regimes_test.cpp sample_test.cpp tape_test.cpp
  torch_networks_test.cpp trainer_test.cpp)
target_link_libraries(gda_engine_cases PUBLIC gda_augment gda_core doctest::doctest)
set_source_files_properties(reference.cpp reference_networks.cpp rig.cpp PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)

gda_add_test(engine_cpu SOURCES threads_test.cpp LIBRARIES gda_engine_cases gda_test_cpu)
gda_add_test(engine_emulated SOURCES bands_test.cpp LIBRARIES gda_engine_cases gda_test_emulated)
if(TARGET gda_test_gpu)
  gda_add_test(engine_gpu LIBRARIES gda_engine_cases gda_test_gpu)
  set_tests_properties(engine_gpu PROPERTIES SKIP_RETURN_CODE 77)
endif()
