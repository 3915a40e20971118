#include "augment/collections/graph_policy.hpp"

#include "augment/collections/views.hpp"
#include "augment/swap/swapper.hpp"

namespace gda {
namespace {

const Dial kGrow{"grow", 0, kMostGrowth, 1, {50, 100, 300}};
const Dial kMatchAttributes{"match_attributes", 0, 1, 1};
const Dial kMotifs{"motifs", 2, kMostMotifs, 1};
const Dial kPretrain{"pretrain", 2, kViewOperations.size(), 1, {2, 3, 4}};

Dial fixed_at(Dial dial, double value) {
  dial.tried = {value};
  return dial;
}

}  // namespace

const std::vector<Dial>& graph_operations() {
  static const std::vector<Dial> all = [] {
    std::vector<Dial> dials{kGrow, kMatchAttributes, kMotifs, kPretrain, {"remove_edges", 0, 1, 1}};
    for (const ViewOperation& operation : kViewOperations) dials.push_back({operation.name, 0, 99, 1, {5, 10, 25}});
    return dials;
  }();
  return all;
}

const std::vector<Dial>& graph_settings() {
  static const std::vector<Dial> all{{"layers", 1, 8, 1},
                                     {"hidden", 1, 4096, 1},
                                     {"learning_rate", 1e-9, 10},
                                     {"weight_decay", 0, 10},
                                     {"dropout", 0, 0.99}};
  return all;
}

int amount_of(const GraphPolicy& policy, std::string_view operation) {
  const auto found = policy.find(operation);
  return found == policy.end() ? 0 : static_cast<int>(std::lround(found->second));
}

bool augments(const GraphPolicy& policy) {
  return std::ranges::any_of(graph_operations(), [&](const Dial& dial) {
    return dial.name != kMatchAttributes.name && dial.name != kMotifs.name && amount_of(policy, dial.name) > 0;
  });
}

GraphPolicy merged(const GraphPolicy& policy, GraphPolicy changes) {
  changes.insert(policy.begin(), policy.end());
  return changes;
}

GraphSettings settings_of(const GraphPolicy& policy, GraphSettings settings) {
  for (const auto& [name, value] : policy) {
    if (name == "layers") settings.layers = amount_of(policy, name);
    if (name == "hidden") settings.hidden = amount_of(policy, name);
    if (name == "learning_rate") settings.learning_rate = static_cast<float>(value);
    if (name == "weight_decay") settings.weight_decay = static_cast<float>(value);
    if (name == "dropout") settings.dropout = static_cast<float>(value);
  }
  return settings;
}

int cost_of(const GraphPolicy& policy, const GraphSettings& settings) {
  const double passes = (1 + amount_of(policy, "grow") / 100.0) * (amount_of(policy, "pretrain") > 0 ? 3 : 1);
  return static_cast<int>(passes * settings.epochs);
}

const std::vector<Method>& graph_methods() {
  static const std::vector<Method> all{
      {.name = "gams", .dials = {kGrow, fixed_at(kMatchAttributes, 0), fixed_at(kMotifs, kUsualMotifs)}},
      {.name = "graphcl", .dials = {kPretrain}, .backbone = Backbone::kResGcn}};
  return all;
}

}  // namespace gda
