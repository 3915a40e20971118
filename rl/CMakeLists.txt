add_library(gda_rl STATIC actor_critic.cpp augmentation_environment.cpp autogda.cpp ppo.cpp)
target_link_libraries(gda_rl PUBLIC gda_augment)
