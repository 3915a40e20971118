add_library(gda_rl STATIC
  actor_critic.cpp augmentation_environment.cpp autogda.cpp evolution.cpp graph_search.cpp grid_searcher.cpp
  policy_searcher.cpp policy_space.cpp ppo.cpp tuning.cpp
  best/climb.cpp best/credits.cpp best/judge.cpp best/optimise.cpp best/recipe.cpp best/regions.cpp best/space.cpp)
target_link_libraries(gda_rl PUBLIC gda_augment)
