find_package(Eigen3 3.4 REQUIRED NO_MODULE)

add_subdirectory(communities)

add_library(gda_augment STATIC
  community_profile.cpp neighbours.cpp plan.cpp policy_trainer.cpp ranked_graph.cpp vgae.cpp
  attacks/dice.cpp attacks/flip_scan.cpp attacks/meta_gradient.cpp attacks/metattack.cpp attacks/unrolled_training.cpp
  baselines/adaedge.cpp baselines/baseline.cpp baselines/elastic.cpp baselines/flag.cpp baselines/gaugo.cpp
  baselines/jaccard.cpp baselines/uniform_policy.cpp
  collections/fold_trainer.cpp collections/graph_policy.cpp collections/views.cpp
  operations/autoencoder.cpp operations/consistency.cpp operations/diffusion.cpp operations/evidence.cpp
  operations/masks.cpp operations/prediction.cpp operations/registry.cpp operations/similarity.cpp
  swap/auction.cpp swap/block.cpp swap/graft.cpp swap/heat_signatures.cpp swap/motifs.cpp swap/spectrum.cpp
  swap/swapper.cpp swap/weisfeiler_lehman.cpp)
target_link_libraries(gda_augment PUBLIC gda_communities gda_core PRIVATE Eigen3::Eigen)
