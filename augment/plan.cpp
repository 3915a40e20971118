#include "augment/plan.hpp"

#include "augment/ranked_graph.hpp"

namespace gda {
namespace {

template <auto kPart, auto kField>
float& field(Plan& plan) {
  return plan.*kPart.*kField;
}

}  // namespace

const std::vector<Setting>& policy_settings() {
  static const std::vector<Setting> all{
      {"feature_idf",
       0,
       4,
       field<&Plan::scaling, &ScalingChoices::idf>,
       {0, 0.5F, 1, 1.5F, 2},
       {{{"feature_idf", 1}}},
       true},
      {"feature_power",
       0,
       2,
       field<&Plan::scaling, &ScalingChoices::power>,
       {0, 0.5F, 1},
       {{{"feature_power", 0}}},
       true},
      {"feature_length",
       1e-3F,
       1e3F,
       field<&Plan::scaling, &ScalingChoices::length>,
       {0.06F, 0.12F, 0.25F, 0.5F, 0.7F, 1, 1.4F, 2, 4},
       {{{"feature_length", 0.25F}}, {{"feature_length", 2}}},
       true},
      {"weight_decay",
       0,
       10,
       field<&Plan::training, &TrainingSettings::weight_decay>,
       {0, 1e-5F, 5e-5F, 2e-4F, 5e-4F, 1e-3F, 2e-3F, 5e-3F, 1e-2F},
       {{{"weight_decay", 5e-3F}}, {{"weight_decay", 1e-3F}}, {{"weight_decay", 1e-5F}}}},
      {"dropout",
       0,
       0.99F,
       field<&Plan::training, &TrainingSettings::dropout>,
       {0, 0.2F, 0.35F, 0.5F, 0.6F, 0.7F, 0.8F, 0.9F},
       {{{"dropout", 0.8F}}, {{"dropout", 0.2F}}}},
      {"learning_rate",
       1e-9F,
       10,
       field<&Plan::training, &TrainingSettings::learning_rate>,
       {0.002F, 0.005F, 0.01F, 0.02F, 0.05F},
       {{{"learning_rate", 0.02F}}}},
      {"epoch_factor", 1, 100, [](Plan& plan) -> float& { return plan.epoch_factor; }, {1, 2}, {{{"epoch_factor", 2}}}},
      {"mask_feature",
       0,
       0.99F,
       field<&Plan::training, &TrainingSettings::feature_mask>,
       {0, 0.2F, 0.35F, 0.5F, 0.6F, 0.7F, 0.8F, 0.9F},
       {{{"mask_feature", 0.6F}}},
       true,
       true},
      {"temperature",
       0.01F,
       10,
       field<&Plan::knobs, &Knobs::temperature>,
       {0.1F, 0.2F, 0.3F, 0.5F, 0.7F},
       {},
       false,
       true,
       "consistency"}};
  return all;
}

const Setting* find_setting(std::string_view name) {
  const auto found = std::ranges::find(policy_settings(), name, &Setting::name);
  return found == policy_settings().end() ? nullptr : &*found;
}

Plan plan_of(const Policy& policy, const Basis& basis) {
  Plan plan{.training = basis.training, .rules = chances_for(policy)};
  for (const auto& [name, value] : policy.settings) {
    if (!basis.fixed.contains(name)) find_setting(name)->field(plan) = value;
  }
  plan.training.epochs = static_cast<int>(std::lround(double{plan.epoch_factor} * plan.training.epochs));
  return plan;
}

Policy without_augmentation(const Policy& policy) {
  Policy bare = Policy::none(policy.communities, policy.edge_seed);
  bare.settings = policy.settings;
  std::erase_if(bare.settings, [](const auto& setting) { return find_setting(setting.first)->augments; });
  return bare;
}

}  // namespace gda
