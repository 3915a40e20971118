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
      {.name = "feature_idf",
       .least = 0,
       .most = 4,
       .field = field<&Plan::scaling, &ScalingChoices::idf>,
       .tried = {0, 0.5F, 1, 1.5F, 2},
       .openings = {{{"feature_idf", 1}}},
       .needs_features = true},
      {.name = "feature_power",
       .least = 0,
       .most = 2,
       .field = field<&Plan::scaling, &ScalingChoices::power>,
       .tried = {0, 0.5F, 1},
       .openings = {{{"feature_power", 0}}},
       .needs_features = true},
      {.name = "feature_length",
       .least = 1e-3F,
       .most = 1e3F,
       .field = field<&Plan::scaling, &ScalingChoices::length>,
       .tried = {0.06F, 0.12F, 0.25F, 0.5F, 0.7F, 1, 1.4F, 2, 4},
       .openings = {{{"feature_length", 0.25F}}, {{"feature_length", 2}}},
       .needs_features = true},
      {.name = "weight_decay",
       .least = 0,
       .most = 10,
       .field = field<&Plan::training, &TrainingSettings::weight_decay>,
       .tried = {0, 1e-5F, 5e-5F, 2e-4F, 5e-4F, 1e-3F, 2e-3F, 5e-3F, 1e-2F},
       .openings = {{{"weight_decay", 5e-3F}}, {{"weight_decay", 1e-3F}}, {{"weight_decay", 1e-5F}}}},
      {.name = "dropout",
       .least = 0,
       .most = 0.99F,
       .field = field<&Plan::training, &TrainingSettings::dropout>,
       .tried = {0, 0.2F, 0.35F, 0.5F, 0.6F, 0.7F, 0.8F, 0.9F},
       .openings = {{{"dropout", 0.8F}}, {{"dropout", 0.2F}}}},
      {.name = "learning_rate",
       .least = 1e-9F,
       .most = 10,
       .field = field<&Plan::training, &TrainingSettings::learning_rate>,
       .tried = {0.002F, 0.005F, 0.01F, 0.02F, 0.05F},
       .openings = {{{"learning_rate", 0.02F}}}},
      {.name = "epoch_factor",
       .least = 1,
       .most = 100,
       .field = [](Plan& plan) -> float& { return plan.epoch_factor; },
       .tried = {1, 2},
       .openings = {{{"epoch_factor", 2}}}},
      {.name = "temperature",
       .least = 0.01F,
       .most = 10,
       .field = field<&Plan::knobs, &Knobs::temperature>,
       .tried = {0.1F, 0.2F, 0.3F, 0.5F, 0.7F},
       .serves = "consistency"}};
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
  std::erase_if(bare.settings, [](const auto& setting) { return find_setting(setting.first)->augments(); });
  return bare;
}

}  // namespace gda
