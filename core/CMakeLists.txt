add_library(gda_core STATIC graph.cpp matrix.cpp)
target_link_libraries(gda_core PUBLIC fmt::fmt)
