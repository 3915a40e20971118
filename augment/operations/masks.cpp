// What sits out one training step at random.
#include "augment/operations/operation.hpp"

namespace gda {
namespace {

void mask_nodes_too(GroupRule& rule, float share) { rule.node_mask += (1 - rule.node_mask) * share; }

}  // namespace

Operation drop_edge_operation() {
  return {.name = "drop_edge",
          .tried = {0, 10, 25, 40, 60, 80},
          .openings = {{{"drop_edge", 40}}},
          .applies_between = true,
          .needs_features = false,
          .needs_edges = true,
          .set_rule = [](GroupRule& rule, float share) { rule.edge_drop = share; }};
}

Operation attr_mask_operation() {
  return {.name = "attr_mask", .tried = {0, 10, 25, 50}, .openings = {{{"attr_mask", 25}}}, .set_rule = mask_nodes_too};
}

// GRAND's DropNode (Feng et al., 2020): the nodes that stay are scaled up, so that sums keep their expectation.
Operation drop_node_operation() {
  return {.name = "drop_node",
          .tried = {0, 20, 35, 50, 60, 70, 80},
          .openings = {{{"drop_node", 50}}},
          .set_rule = [](GroupRule& rule, float share) {
            mask_nodes_too(rule, share);
            rule.node_scale = 1 / (1 - share);
          }};
}

Operation mask_feature_operation() {
  return {.name = "mask_feature",
          .tried = {0, 20, 35, 50, 60, 70, 80, 90},
          .openings = {{{"mask_feature", 60}}},
          .set_rule = [](GroupRule& rule, float share) { rule.feature_mask = share; }};
}

}  // namespace gda
