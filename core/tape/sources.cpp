// Where data enters and leaves a tape.
#include "core/tape/sources.hpp"

#include <algorithm>

#include "core/tape/ops.hpp"
#include "core/tape/sink.hpp"

namespace gda {
namespace {

class NodeFeatures final : public Op {
 public:
  explicit NodeFeatures(const Features& source, std::optional<std::uint32_t> stream = {})
      : Op({std::visit([](const auto& matrix) { return matrix.rows; }, source), column_count(source)}),
        features(source),
        dropout_stream(stream) {}

  bool repeats(const Op& earlier) const override {
    const auto& other = static_cast<const NodeFeatures&>(earlier);
    return &features == &other.features && dropout_stream == other.dropout_stream;
  }

  void forward(Lowering& lowering, Value self) const override {
    const auto* dense = std::get_if<Matrix>(&features);
    if (dense == nullptr) return;
    const auto nodes = lowering.nodes(self);
    Matrix rows = Matrix::zeros(static_cast<int>(nodes.size()), lowering.width(self));
    for (int row = 0; row < rows.rows; ++row) std::ranges::copy(dense->row(nodes[row]), rows.row(row).begin());
    lowering.use_as_output(self, {lowering.population().share(rows.values)});
  }

  const Features& features;
  std::optional<std::uint32_t> dropout_stream;
};

class HostInput final : public Op {
 public:
  HostInput(Input buffer, int rows, int columns)
      : Op({.nodes = rows, .columns = columns, .changes = true}), buffer_(buffer) {}

  void forward(Lowering& lowering, Value self) const override {
    lowering.expect_all_rows(self);
    lowering.use_as_output(self, buffer_);
  }

 private:
  Input buffer_;
};

}  // namespace

Value node_features(Tape& tape, const Features& features) {
  return tape.record(std::make_unique<NodeFeatures>(features));
}

const Features* features_of(const Tape& tape, Value value) {
  const auto* op = dynamic_cast<const NodeFeatures*>(&tape.op(value));
  return op == nullptr ? nullptr : &op->features;
}

Value drop_sparse_features(Tape& tape, Value features) {
  ensure(!feature_dropout_of(tape, features), "features take dropout once");
  return tape.record(std::make_unique<NodeFeatures>(*features_of(tape, features), tape.new_stream()));
}

std::optional<std::uint32_t> feature_dropout_of(const Tape& tape, Value features) {
  return dynamic_cast<const NodeFeatures&>(tape.op(features)).dropout_stream;
}

Value host_input(Tape& tape, Input buffer, int rows, int columns) {
  return tape.record(std::make_unique<HostInput>(buffer, rows, columns));
}

Output keep(Tape& tape, Value value) {
  const Output kept = tape.population().reserve<float>(place(tape.spec(value).nodes, padded(tape.spec(value).columns)));
  Sink::record_for_all(tape, Sink::Kind::kOutput, value, [=](Lowering& lowering, Value, Value input) {
    lowering.emit(Copy{lowering.grid(input), lowering.value(input), kept});
  });
  return kept;
}

}  // namespace gda
