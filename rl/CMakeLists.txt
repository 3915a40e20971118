add_library(gda_rl STATIC
  actor_critic.cpp augmentation_environment.cpp autogda.cpp grid_searcher.cpp policy_searcher.cpp policy_space.cpp
  ppo.cpp tuning.cpp)
target_link_libraries(gda_rl PUBLIC gda_augment)
