find_package(Eigen3 3.4 REQUIRED NO_MODULE)

gda_add_test(augment
  SOURCES feature_scaling_test.cpp operations_test.cpp ranked_graph_test.cpp swap_parts_test.cpp swapper_test.cpp
          vgae_test.cpp
  LIBRARIES gda_augment gda_cpu gda_datasets Eigen3::Eigen)
