// Where data enters and leaves a tape.
#include "core/tape/sources.hpp"

#include <algorithm>

#include "core/tape/ops.hpp"
#include "core/tape/sink.hpp"

namespace gda {
namespace {

class NodeFeatures final : public Op {
 public:
  explicit NodeFeatures(const Features& source, std::optional<FeatureDropout> own_dropout = {})
      : Op({std::visit([](const auto& matrix) { return matrix.rows; }, source), column_count(source)}),
        features(source),
        dropout(own_dropout) {}

  bool repeats(const Op& earlier) const override {
    const auto& other = static_cast<const NodeFeatures&>(earlier);
    return &features == &other.features && !dropout && !other.dropout;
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
  std::optional<FeatureDropout> dropout;
};

class DroppedFeatures final : public Op {
 public:
  DroppedFeatures(const OpSpec& description, const FeatureDropout& dropout) : Op(description), dropout_(dropout) {}

  void forward(Lowering& lowering, Value self) const override {
    lowering.emit(
        DropFeatures{lowering.grid(self), dropout_.draw, lowering.value(spec.input), lowering.device_nodes(self),
                     dropout_.share_groups(lowering.population(), lowering.nodes(self)), lowering.output(self)});
  }

 private:
  FeatureDropout dropout_;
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

const std::uint32_t* FeatureDropout::share_groups(Population& population, std::span<const int> nodes) const {
  if (!draw.rules) return nullptr;
  std::vector<std::uint32_t> groups;
  for (const int node : nodes) groups.push_back(view->node_groups[node]);
  return population.share(groups);
}

Value drop_features(Tape& tape, const GraphView& view, const Pass& pass, Value features, bool with_dropout) {
  if (!with_dropout && !view.masks_features) return features;
  const Features* source = features_of(tape, features);
  if (source == nullptr) {
    ensure(!view.masks_features, "only features that get no gradient are masked");
    return dropout(tape, features);
  }
  const FeatureDropout own{
      {tape.new_stream(), with_dropout, view.masks_features ? pass.rules : Buffer<const GroupRule>{}}, &view};
  if (std::holds_alternative<Csr>(*source)) return tape.record(std::make_unique<NodeFeatures>(*source, own));
  const OpSpec& shape = tape.spec(features);
  return tape.record(std::make_unique<DroppedFeatures>(
      OpSpec{.nodes = shape.nodes, .columns = shape.columns, .input = features, .changes = true}, own));
}

const FeatureDropout* feature_dropout_of(const Tape& tape, Value features) {
  const auto& own = dynamic_cast<const NodeFeatures&>(tape.op(features)).dropout;
  return own ? &*own : nullptr;
}

bool stands_for_features(const Tape& tape, Value value) {
  return features_of(tape, value) != nullptr || dynamic_cast<const DroppedFeatures*>(&tape.op(value)) != nullptr;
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
