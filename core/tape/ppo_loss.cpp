#include "core/tape/ops.hpp"
#include "core/tape/sink.hpp"

namespace gda {

void ppo_policy_loss(Tape& tape, Value logits, ActionSpace space, Buffer<const int> actions,
                     Buffer<const PpoSample> samples, float clip) {
  ensure(tape.spec(logits).columns == space.heads * padded(space.choices), "each head's logits are padded");
  const int rows = tape.spec(logits).nodes;
  Sink::record_for_all(tape, Sink::Kind::kLoss, logits, [=](Lowering& lowering, Value, Value input) {
    lowering.emit(PpoPolicyLoss{{rows},
                                lowering.value(input),
                                space,
                                actions,
                                samples,
                                clip,
                                lowering.loss_terms(rows),
                                lowering.gradient_for(input)});
  });
}

void ppo_value_loss(Tape& tape, Value values, Buffer<const PpoSample> samples, float coefficient) {
  ensure(tape.spec(values).columns == 1, "a state has one value");
  const int rows = tape.spec(values).nodes;
  Sink::record_for_all(tape, Sink::Kind::kLoss, values, [=](Lowering& lowering, Value, Value input) {
    lowering.emit(PpoValueLoss{
        {rows}, lowering.value(input), samples, coefficient, lowering.loss_terms(rows), lowering.gradient_for(input)});
  });
}

}  // namespace gda
