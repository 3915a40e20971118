#include "core/regime.hpp"

namespace gda {

ScoreTerms Workshop::validate(Tape& tape) const {
  return score(tape, network.record(tape, {rules}, node_features(tape, task.features)).logits, task.val, task.scoring);
}

// Only accuracy is served by favouring the commoner classes.
Value Workshop::learn(Tape& tape, Value features, Value sample) const {
  const Value logits = network.record(tape, {rules, true, sample}, features).logits;
  cross_entropy(tape, logits, task.train, task.scoring.metric != Metric::kAccuracy);
  return logits;
}

Course Regime::plan(const Workshop& workshop) const {
  Tape tape = workshop.new_tape();
  const ScoreTerms score = workshop.validate(tape);
  workshop.learn(tape, node_features(tape, workshop.task.features));
  return {tape.compile(), score};
}

}  // namespace gda
