// What a policy makes of a training, edges aside, and the settings by which it does so for the whole graph.
#pragma once

#include <set>

#include "augment/policy.hpp"
#include "core/feature_scaling.hpp"
#include "core/trainer.hpp"

namespace gda {

// How to train if a policy says nothing.
struct Basis {
  TrainingSettings training;
  std::set<std::string, std::less<>> fixed;  // the settings that the user chose, which no policy changes
};

struct Plan {
  TrainingSettings training;
  float epoch_factor = 1;  // which the training's epochs already have
  ScalingChoices scaling;
  Knobs knobs{.temperature = 0.3F};
  Rules rules;
};

struct Setting {
  std::string_view name;
  float least = 0;
  float most = 0;
  float& (*field)(Plan&) = nullptr;
  std::vector<float> tried;           // ascending
  std::vector<NamedValues> openings;  // see Operation
  bool needs_features = false;
  std::string_view serves;  // the operation without which it means nothing, if there is one

  // Or else it is one that `tuned` searches too.
  bool augments() const { return !serves.empty(); }
};

const std::vector<Setting>& policy_settings();
// Null if there is none.
const Setting* find_setting(std::string_view name);

Plan plan_of(const Policy& policy, const Basis& basis);
Policy without_augmentation(const Policy& policy);
inline bool augments(const Policy& policy) { return policy != without_augmentation(policy); }

}  // namespace gda
