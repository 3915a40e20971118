add_library(gda_core STATIC
  components.cpp feature_scaling.cpp graph.cpp graph_view.cpp labelling.cpp matrix.cpp metrics.cpp parameters.cpp
  population.cpp regime.cpp trainer.cpp twins.cpp typed_view.cpp
  batches/batch_plan.cpp batches/graph_trainer.cpp batches/node_encoding.cpp batches/packed_graphs.cpp
  models/elastic.cpp models/gat.cpp models/gcn.cpp models/graph_networks.cpp models/network.cpp models/rgcn.cpp
  models/sage.cpp
  tape/add.cpp tape/aggregate.cpp tape/attention.cpp tape/batch.cpp tape/batch_norm.cpp
  tape/block.cpp tape/classify.cpp tape/elastic.cpp tape/links.cpp
  tape/lowering.cpp tape/mix.cpp tape/perturb.cpp tape/ppo_loss.cpp tape/project.cpp tape/row_plan.cpp tape/sample.cpp
  tape/sources.cpp tape/tape.cpp)
target_link_libraries(gda_core PUBLIC fmt::fmt PRIVATE tsl::robin_map)
