#include "tests/engine/reference_networks.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace gda::test {
namespace {

// A row without a whole edge stays empty.
Dense row_means(Dense links) {
  for (int node = 0; node < links.rows; ++node) {
    const double degree = total(links.row(node));
    for (int other = 0; other < links.columns; ++other) links(node, other) *= degree < 0.5 ? 0 : 1 / degree;
  }
  return links;
}

// A symmetric matrix with an empty diagonal, from its upper triangle.
Dense mirrored(int nodes, const std::function<double(int, int)>& upper) {
  Dense matrix(nodes, nodes);
  for (int row = 0; row < nodes; ++row) {
    for (int column = row + 1; column < nodes; ++column) matrix(row, column) = matrix(column, row) = upper(row, column);
  }
  return matrix;
}

using NodeAndRelation = std::pair<int, int>;

class Forward {
 public:
  Forward(const TrainingSettings& settings, const Relations& relations, const Matrices& weights, Scene scene)
      : settings_(settings), relations_(relations), next_(weights.begin()), scene_(std::move(scene)) {}

  Dense logits() {
    const bool is_gat = settings_.backbone == Backbone::kGat;
    Dense values = is_gat ? dropped(scene_.features, 1) : scene_.features;
    for (int index = 0; index + 1 < settings_.layers; ++index) {
      const int heads = is_gat ? settings_.heads : 1;
      values = dropped(activated(is_gat ? Activation::kElu : Activation::kRelu, layer(values, index, heads)), heads);
    }
    return layer(values, settings_.layers - 1, 1);
  }

 private:
  // Columns are numbered as if each head filled whole chunks.
  Dense dropped(const Dense& values, int heads) {
    if (!scene_.draws) return values;
    const int width = values.columns / heads;
    const int stride = (width + 15) / 16 * 16;
    const Dense factors = scene_.draws->dropout_factors(scene_.stream++, values.rows, heads * stride, scene_.dropout);
    return {values.rows, values.columns, [&](int node, int column) {
              return values(node, column) * factors(node, column / width * stride + column % width);
            }};
  }

  Dense layer(const Dense& input, int index, int heads) {
    const Dense& weights = *next_++;
    const Dense& adjacency = scene_.adjacency;
    Dense sums;
    switch (settings_.backbone) {
      case Backbone::kGcn:
        sums = symmetric_mean(adjacency) * (input * weights);
        break;
      case Backbone::kSage:
        sums = row_means(with_loops(adjacency, 2)) * (input * weights);
        break;
      case Backbone::kSageMean:
        sums = row_means(adjacency) * (input * weights) + input * *next_++;
        break;
      case Backbone::kGat:
        return attended(input * weights, *next_++, heads);
      case Backbone::kRgcn:
        sums = relational(index == 0 ? nullptr : &input, weights);
        break;
      default:
        throw std::logic_error("its reference is in elastic_test.cpp or torch_graphs.py");
    }
    return sums + *next_++;
  }

  Dense attended(const Dense& input, const Dense& vectors, int heads) {
    const Dense links = with_loops(scene_.adjacency, 1);
    const int width = input.columns / heads;
    Dense output(input.rows, input.columns);
    for (int head = 0; head < heads; ++head) {
      const Dense own = columns_of(input, head * width, width);
      const Dense scores = columns_of(vectors, head * width, width) * transposed(own);
      Dense weights = attention_matrix(links, scores.row(0), scores.row(1));
      if (scene_.draws) drop_attention(weights, *scene_.draws, scene_.stream, head, scene_.dropout);
      const Dense sums = weights * own;
      for (int node = 0; node < sums.rows; ++node) std::ranges::copy(sums.row(node), &output(node, head * width));
    }
    ++scene_.stream;
    return output;
  }

  int named_relations() const { return static_cast<int>(relations_.names.size()); }

  // Each node's live sources under each relation.
  std::map<NodeAndRelation, std::vector<int>> inboxes() const {
    std::map<NodeAndRelation, std::vector<int>> sources;
    Dense untyped = scene_.adjacency;
    for (const auto [source, relation, target] : relations_.edges) {
      if (source != target && scene_.adjacency(source, target) == 0) continue;
      sources[{target, relation}].push_back(source);
      sources[{source, named_relations() + relation}].push_back(target);
      untyped(source, target) = untyped(target, source) = 0;
    }
    for (int target = 0; target < untyped.rows; ++target) {
      for (int source = 0; source < untyped.rows; ++source) {
        if (untyped(target, source) != 0) sources[{target, 2 * named_relations()}].push_back(source);
      }
    }
    return sources;
  }

  // The first layer's matrices, with a row for each node, from the rows that are stored.
  Matrices tables_of(const Dense& stored) const {
    const int nodes = scene_.adjacency.rows;
    std::set<NodeAndRelation> senders;
    for (const auto [source, relation, target] : relations_.edges)
      senders.insert({{source, relation}, {target, named_relations() + relation}});
    for (int node = 0; node < nodes; ++node) senders.emplace(node, 2 * named_relations());
    ensure(std::ssize(senders) == stored.rows, "a row is stored for each sender");
    Matrices tables(2 * named_relations() + 1, Dense(nodes, stored.columns));
    int row = 0;
    for (const auto& [node, relation] : senders) std::ranges::copy(stored.row(row++), &tables[relation](node, 0));
    return tables;
  }

  // What each node sends under each relation. Without an input, a node is its one-hot id.
  Matrices messages(const Dense* input, const Dense& weights) {
    const int relations = 2 * named_relations() + 1;
    const int bases = settings_.bases < relations ? settings_.bases : 0;
    if (input == nullptr && bases == 0) return tables_of(weights);
    const int inputs = input == nullptr ? weights.rows : input->columns;
    const int outputs = weights.columns / (input == nullptr ? bases : inputs);
    Dense stack = input != nullptr ? weights : Dense(bases, inputs * outputs, [&](int basis, int at) {
      return weights(at / outputs, basis * outputs + at % outputs);
    });
    if (bases > 0) stack = *next_++ * stack;
    Matrices sent;
    for (int relation = 0; relation < relations; ++relation) {
      const Dense matrix(inputs, outputs, [&](int row, int column) { return stack(relation, row * outputs + column); });
      sent.push_back(input == nullptr ? matrix : *input * matrix);
    }
    return sent;
  }

  Dense relational(const Dense* input, const Dense& weights) {
    const Matrices sent = messages(input, weights);
    Dense sums(sent[0].rows, sent[0].columns);
    for (const auto& [inbox, sources] : inboxes()) {
      for (const int source : sources) {
        for (int column = 0; column < sums.columns; ++column)
          sums(inbox.first, column) += sent[inbox.second](source, column) / static_cast<double>(sources.size());
      }
    }
    return sums;
  }

  const TrainingSettings& settings_;
  const Relations& relations_;
  Matrices::const_iterator next_;
  Scene scene_;
};

}  // namespace

Dense network_logits(const TrainingSettings& settings, const Relations& relations, const Matrices& weights,
                     Scene scene) {
  return Forward(settings, relations, weights, std::move(scene)).logits();
}

Dense attention_matrix(const Dense& links, Row as_source, Row as_target) {
  Dense weights(links.rows, links.columns);
  for (int target = 0; target < links.rows; ++target) {
    std::vector<int> sources;
    std::vector<double> scores;
    for (int source = 0; source < links.columns; ++source) {
      if (links(target, source) == 0) continue;
      const double score = as_source[source] + as_target[target];
      sources.push_back(source);
      scores.push_back(score > 0 ? score : 0.2 * score);
    }
    if (sources.empty()) continue;
    const double largest = std::ranges::max(scores);
    for (double& score : scores) score = std::exp(score - largest);
    const double sum = total(scores);
    for (std::size_t index = 0; index < sources.size(); ++index) weights(target, sources[index]) = scores[index] / sum;
  }
  return weights;
}

void drop_attention(Dense& weights, const Draws& draws, std::uint32_t stream, int head, double rate) {
  for (int target = 0; target < weights.rows; ++target) {
    for (int source = 0; source < weights.columns; ++source) {
      double& weight = weights(target, source);
      if (weight == 0) continue;
      weight *= draws.uniform(stream, (target * 0x9E3779B1U + source) * 16 + head) < rate ? 0 : 1 / (1 - rate);
    }
  }
}

double link_loss_of(const Dense& embeddings, const Dense& adjacency, const Draws& draws, std::uint32_t stream) {
  const Dense links = with_loops(adjacency, 1);
  double positives = 0;
  double negatives = 0;
  for (int node = 0; node < links.rows; ++node) {
    negatives += negative_links(embeddings, node, draws, stream);
    for (int other = 0; other < links.rows; ++other) {
      if (links(node, other) != 0) positives += softplus(-dot(embeddings.row(node), embeddings.row(other)));
    }
  }
  return 0.5 * positives / total(links.values) + 0.5 * negatives / (16 * links.rows);
}

DrawnGraph::DrawnGraph(const Dense& embeddings, Dense original, const Knobs& knobs, const Draws& draws,
                       std::uint32_t stream)
    : original_(std::move(original)),
      knobs_(knobs),
      uniforms_(draws.uniform(stream, embeddings.rows, embeddings.rows)),
      relaxation_(relaxation(embeddings)) {
  const Dense all = chances(embeddings);
  edges_ = mirrored(all.rows, [&](int row, int column) { return uniforms_(row, column) < all(row, column); });
}

Dense DrawnGraph::moved_to(const Dense& embeddings) const {
  Dense moved = relaxation(embeddings);
  for (std::size_t at = 0; at < moved.values.size(); ++at)
    moved.values[at] = edges_.values[at] + (moved.values[at] - relaxation_.values[at]);
  return moved;
}

Dense DrawnGraph::chances(const Dense& embeddings) const {
  Dense products = embeddings * transposed(embeddings);
  const double largest = std::ranges::max(products.values);
  for (std::size_t at = 0; at < products.values.size(); ++at)
    products.values[at] = knobs_.blend * products.values[at] / largest + (1.0 - knobs_.blend) * original_.values[at];
  return products;
}

// PyTorch's RelaxedBernoulli, with the sign of its noise such that it rounds to the drawn edges.
Dense DrawnGraph::relaxation(const Dense& embeddings) const {
  const auto odds = [](double chance) { return 1 / (1 / std::clamp(chance, 0x1p-23, 1 - 0x1p-23) - 1); };
  const Dense all = chances(embeddings);
  return mirrored(all.rows, [&](int row, int column) {
    return 1 / (1 + std::pow(odds(uniforms_(row, column)) / odds(all(row, column)), 1.0 / knobs_.temperature));
  });
}

}  // namespace gda::test
