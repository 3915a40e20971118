#include "core/batches/node_encoding.hpp"

#include <cmath>
#include <set>

#include "core/hash.hpp"
#include "core/kernels/member.hpp"

namespace gda {
namespace {

constexpr int kDegreeClasses = 32;
constexpr int kGraphClDegrees = 101;
constexpr int kHops = 3;

// Each degree below 16 is a class, and from there on each doubling has two.
int degree_class(int degree) {
  constexpr int kExact = 16;
  if (degree < kExact) return degree;
  return std::min(kDegreeClasses - 1, kExact + static_cast<int>(2 * std::log2(1.0 * degree / kExact)));
}

// The normalised adjacency, without loops, times `values`. Sums are doubles so that twins, whose terms come in another
// order, round alike.
Matrix one_hop(const Graph& graph, const Matrix& values) {
  Matrix result = Matrix::zeros(values.rows, values.columns);
  std::vector<double> sums;
  for (int node = 0; node < values.rows; ++node) {
    sums.assign(values.columns, 0);
    for (const int other : graph.neighbours(node)) {
      const double weight = 1 / std::sqrt(static_cast<double>(graph.degree(node)) * graph.degree(other));
      for (int column = 0; column < values.columns; ++column) sums[column] += weight * values.row(other)[column];
    }
    std::ranges::copy(sums, result.row(node).begin());
  }
  return result;
}

}  // namespace

int NodeEncoding::own_columns() const {
  auto count = static_cast<int>(centres.size());
  for (const std::vector<float>& values : label_values) count += static_cast<int>(values.size());
  return count;
}

int NodeEncoding::dense_columns() const {
  return static_cast<int>(centres.size()) + (graphcl ? 1 + kHops * std::max(own_columns(), 1) : 0);
}

int NodeEncoding::columns() const {
  const int degrees = graphcl ? kGraphClDegrees : is_blank() ? kDegreeClasses : 0;
  return dense_columns() + own_columns() - static_cast<int>(centres.size()) + degrees;
}

NodeEncoding fit_encoding(const Collection& collection, bool uses_attributes, bool graphcl) {
  const int labels = collection.node_label_columns;
  const int attributes = uses_attributes ? collection.node_attribute_columns() : 0;
  std::vector<std::set<float>> seen(labels);
  std::vector<double> means(attributes);
  std::vector<double> squares(attributes);
  double nodes = 0;
  for (const int graph : collection.originals()) {
    const Matrix& values = collection.graphs[graph].node_values;
    for (int node = 0; node < values.rows; ++node) {
      ++nodes;
      for (int label = 0; label < labels; ++label) seen[label].insert(values.row(node)[label]);
      for (int column = 0; column < attributes; ++column) {
        const double value = values.row(node)[labels + column];
        const double distance = value - means[column];
        means[column] += distance / nodes;
        squares[column] += distance * (value - means[column]);
      }
    }
  }
  NodeEncoding encoding{graphcl};
  for (const std::set<float>& values : seen)
    encoding.label_values.emplace_back(values.size() > 1 ? values.begin() : values.end(), values.end());
  if (std::ranges::count(squares, 0.0) == attributes) return encoding;
  encoding.centres.assign(means.begin(), means.end());
  for (const double sum : squares) {
    const double deviation = std::sqrt(sum / nodes);
    encoding.factors.push_back(deviation > 1e-37 ? static_cast<float>(1 / deviation) : 0);
  }
  return encoding;
}

void EncodedNodes::add(const SmallGraph& graph, const NodeEncoding& encoding) {
  const int nodes = graph.graph.node_count();
  const auto labels = static_cast<int>(encoding.label_values.size());
  const auto standardised = static_cast<int>(encoding.centres.size());
  const int dense = encoding.dense_columns();
  const bool is_blank = encoding.is_blank();
  const std::size_t first = attributes.size();
  attributes.resize(first + place(nodes, padded(dense)));
  const auto row_of = [&](int node) { return attributes.data() + first + place(node, padded(dense)); };

  Matrix own = Matrix::zeros(encoding.graphcl ? nodes : 0, std::max(encoding.own_columns(), 1));
  for (int node = 0; node < nodes; ++node) {
    const auto values = graph.node_values.row(node);
    for (int column = 0; column < standardised; ++column) {
      row_of(node)[column] =
          static_cast<float>((double{values[labels + column]} - encoding.centres[column]) * encoding.factors[column]);
    }
    int block = dense;
    for (int label = 0; label < labels; ++label) {
      const std::vector<float>& known = encoding.label_values[label];
      const auto found = std::ranges::equal_range(known, values[label]);
      hot.push_back(found.empty() ? -1 : block + static_cast<int>(found.begin() - known.begin()));
      block += static_cast<int>(known.size());
      if (encoding.graphcl && !found.empty()) own.row(node)[hot.back() - dense + standardised] = 1;
    }
    const int degree = graph.graph.degree(node);
    if (!encoding.graphcl) {
      if (is_blank) hot.push_back(block + degree_class(degree));
      continue;
    }
    hot.push_back(block + std::min(degree, kGraphClDegrees - 1));
    row_of(node)[standardised] = static_cast<float>(degree);
    std::copy_n(row_of(node), standardised, own.row(node).begin());
    if (is_blank) own.row(node)[0] = 1;
  }
  for (int hop = 0; hop < kHops && encoding.graphcl; ++hop) {
    own = one_hop(graph.graph, own);
    for (int node = 0; node < nodes; ++node)
      std::ranges::copy(own.row(node), row_of(node) + standardised + 1 + place(hop, own.columns));
  }
  for (int node = 0; node < nodes; ++node) {
    std::uint64_t hash = hash_of({row_of(node), row_of(node) + dense});
    for (const int column : std::span(hot).subspan(hashes.size() * encoding.hot_count(), encoding.hot_count()))
      hash = mixed(hash + column);
    hashes.push_back(hash);
  }
}

}  // namespace gda
