#include "core/regime.hpp"

namespace gda {

ScoreTerms Workshop::validate(Tape& tape) const {
  return score(tape, network.record(tape, {rules}, node_features(tape, task.features)).logits, task.val, task.scoring);
}

// Only accuracy is served by favouring the commoner classes.
void Workshop::learn(Tape& tape, Value features, Value sample) const {
  cross_entropy(tape, network.record(tape, {rules, true, sample}, features).logits, task.train,
                task.scoring.metric != Metric::kAccuracy);
}

Course Regime::plan(const Workshop& workshop) const {
  Tape tape = workshop.new_tape();
  const ScoreTerms score = workshop.validate(tape);
  workshop.learn(tape, node_features(tape, workshop.task.features));
  return {tape.compile(), score};
}

}  // namespace gda
