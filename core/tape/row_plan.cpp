#include "core/tape/row_plan.hpp"

#include <algorithm>
#include <span>

namespace gda {
namespace {

struct Demand {
  NodeSet by_any;
  NodeSet by_loss;
};

void unite(NodeSet& set, const NodeSet& more) {
  for (std::size_t node = 0; node < more.size(); ++node) {
    if (more[node]) set[node] = true;
  }
}

void add_neighbours(NodeSet& set, const Csr& pattern, std::span<const int> nodes) {
  for (const int node : nodes) {
    for (const int neighbour : pattern.row(node)) set[neighbour] = true;
  }
}

std::shared_ptr<RowOrder> order_for(const Demand& demand) {
  auto order = std::make_shared<RowOrder>();
  const int nodes = static_cast<int>(demand.by_any.size());
  for (int node = 0; node < nodes; ++node) {
    if (demand.by_loss[node]) order->nodes.push_back(node);
  }
  order->loss_rows = static_cast<int>(order->nodes.size());
  for (int node = 0; node < nodes; ++node) {
    if (demand.by_any[node] && !demand.by_loss[node]) order->nodes.push_back(node);
  }
  order->row_of.assign(nodes, -1);
  for (std::size_t row = 0; row < order->nodes.size(); ++row) order->row_of[order->nodes[row]] = static_cast<int>(row);
  return order;
}

bool holds_any(const NodeSet& set, std::span<const int> nodes) {
  return std::ranges::any_of(nodes, [&](int node) { return set[node]; });
}

}  // namespace

std::vector<RowPlan> plan_rows(const Tape& tape) {
  std::vector<Demand> demands;
  for (int id = 0; id < tape.size(); ++id) {
    const NodeSet none(tape.spec({id}).nodes);
    demands.push_back({none, none});
  }

  // Readers come after what they read, so going backwards each op's demand is complete when it is reached.
  std::vector<RowPlan> plans(tape.size());
  for (int id = tape.size() - 1; id >= 0; --id) {
    const Op& op = tape.op({id});
    Demand& demand = demands[id];
    unite(demand.by_any, op.wanted());
    if (op.is_loss()) unite(demand.by_loss, op.wanted());
    if (op.needs_all_rows()) {
      demand.by_any.assign(op.spec.nodes, true);
      demand.by_loss.assign(op.spec.nodes, true);
    }

    // It pools a mini-batch, all of whose rows are wanted if any is.
    if (op.spec.input && op.spec.extent != tape.spec(op.spec.input).extent) {
      Demand& pooled = demands[op.spec.input.id];
      if (demand.by_any.front()) pooled.by_any.assign(pooled.by_any.size(), true);
      if (demand.by_loss.front()) pooled.by_loss.assign(pooled.by_loss.size(), true);
      plans[id].order = order_for(demand);
      continue;
    }
    if (op.spec.input && op.gathers() == nullptr) {
      unite(demands[op.spec.input.id].by_any, demand.by_any);
      unite(demands[op.spec.input.id].by_loss, demand.by_loss);
      continue;
    }
    plans[id].order = order_for(demand);
    if (!op.spec.input) continue;
    const std::span<const int> nodes = plans[id].order->nodes;
    for (const Value input : {op.spec.input, op.spec.side}) {
      if (!input) continue;
      add_neighbours(demands[input.id].by_any, *op.gathers(), nodes);
      add_neighbours(demands[input.id].by_loss, *op.gathers(), nodes.first(plans[id].order->loss_rows));
    }
    if (op.spec.scales) unite(demands[op.spec.scales.id].by_any, demand.by_any);
    if (op.spec.scales && op.gathers_scales()) add_neighbours(demands[op.spec.scales.id].by_any, *op.gathers(), nodes);
  }

  for (int id = 0; id < tape.size(); ++id) {
    RowPlan& plan = plans[id];
    if (!plan.order) plan.order = plans[tape.spec({id}).input.id].order;
    const std::span<const int> nodes = plan.order->nodes;
    const int loss_rows = plan.order->loss_rows;
    if (holds_any(demands[id].by_any, nodes.first(loss_rows))) plan.rows = loss_rows;
    if (holds_any(demands[id].by_any, nodes.subspan(loss_rows))) plan.rows = static_cast<int>(nodes.size());
    if (holds_any(demands[id].by_loss, nodes.first(loss_rows))) plan.gradient_rows = loss_rows;
  }
  return plans;
}

}  // namespace gda
