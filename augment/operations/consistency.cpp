#include "augment/operations/consistency.hpp"

#include "augment/operations/operation.hpp"

namespace gda {

Course ConsistencyTraining::plan(const Workshop& workshop) const {
  constexpr float kKept = 0.8F;
  constexpr int kRampShare = 4;  // an untrained model's guesses are no target, so the weight grows over a quarter
  Tape tape = workshop.new_tape();
  const ScoreTerms validation = workshop.validate(tape);
  std::vector<std::uint16_t> groups = view_.node_groups;
  for (const int node : workshop.task.train.nodes) groups[node] = kAlwaysLive;
  consistency_loss(tape, workshop.learn(tape, node_features(tape, workshop.task.features)), workshop.rules, groups,
                   kKept, std::max(1, epochs_ / kRampShare));
  return {tape.compile(), validation};
}

Operation consistency_operation() {
  return {.name = "consistency",
          .most = 10 * kMagnitudes,
          .tried = {0, 25, 50, 100, 150, 200, 300, 500},
          // It needs views that differ. The second suits a graph whose edges are few or useless.
          .openings =
              {{{"consistency", 100}, {"drop_node", 70}, {"mask_feature", 50}, {"dropout", 0.8F}, {"epoch_factor", 2}},
               {{"consistency", 100}, {"mask_feature", 60}, {"temperature", 0.5F}, {"epoch_factor", 2}},
               {{"consistency", 200},
                {"drop_node", 50},
                {"mask_feature", 50},
                {"dropout", 0.8F},
                {"feature_length", 0.5F},
                {"epoch_factor", 2}},
               {{"consistency", 50}, {"drop_node", 50}}},
          .needs_features = false,
          .set_rule = [](GroupRule& rule, float share) { rule.consistency = share; }};
}

}  // namespace gda
