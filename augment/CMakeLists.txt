add_subdirectory(communities)

add_library(gda_augment STATIC ranked_graph.cpp vgae.cpp)
target_link_libraries(gda_augment PUBLIC gda_communities gda_core)
