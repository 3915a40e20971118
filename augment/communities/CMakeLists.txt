find_path(METIS_INCLUDE_DIR metis.h REQUIRED)
find_library(METIS_LIBRARY metis REQUIRED)

add_library(gda_communities STATIC communities.cpp louvain.cpp merge.cpp split.cpp weighted_graph.cpp)
target_include_directories(gda_communities SYSTEM PRIVATE ${METIS_INCLUDE_DIR})
target_link_libraries(gda_communities PUBLIC gda_core PRIVATE ${METIS_LIBRARY})
