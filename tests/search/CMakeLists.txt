gda_add_test(search REAL_DATA
  SOURCES accuracy_test.cpp attacks_test.cpp best_test.cpp collections_test.cpp evidence_test.cpp methods_test.cpp
          ppo_test.cpp search_test.cpp searchers_test.cpp
  LIBRARIES gda_api gda_cpu)

add_library(gda_device_search_cases OBJECT device_search_test.cpp)
target_link_libraries(gda_device_search_cases PUBLIC gda_api gda_cpu doctest::doctest)
gda_add_test(search_emulated LIBRARIES gda_device_search_cases gda_test_emulated)
if(TARGET gda_test_gpu)
  gda_add_test(search_gpu LIBRARIES gda_device_search_cases gda_test_gpu)
  set_tests_properties(search_gpu PROPERTIES SKIP_RETURN_CODE 77)
endif()
