add_library(gda_core STATIC
  feature_scaling.cpp graph.cpp graph_view.cpp matrix.cpp parameters.cpp population.cpp trainer.cpp
  tape/aggregate.cpp tape/classify.cpp tape/links.cpp tape/lowering.cpp tape/ppo_loss.cpp tape/project.cpp
  tape/row_plan.cpp tape/sources.cpp tape/tape.cpp)
target_link_libraries(gda_core PUBLIC fmt::fmt)
