add_subdirectory(communities)

add_library(gda_augment STATIC
  community_profile.cpp ranked_graph.cpp vgae.cpp
  baselines/adaedge.cpp baselines/baseline.cpp baselines/flag.cpp baselines/gaugo.cpp baselines/uniform_policy.cpp)
target_link_libraries(gda_augment PUBLIC gda_communities gda_core)
