// What is decided about training on a collection: see docs/collections.md.
#pragma once

#include <map>
#include <string>

#include "augment/baselines/baseline.hpp"
#include "core/models/graph_networks.hpp"

namespace gda {

// By the names of the dials below. An operation that is left out is zero, and a setting is the model's own.
using GraphPolicy = std::map<std::string, double, std::less<>>;

// Their `tried` values are the amounts that a search goes on to, once it has taken the operation up.
const std::vector<Dial>& graph_operations();
const std::vector<Dial>& graph_settings();

int amount_of(const GraphPolicy& policy, std::string_view operation);
bool augments(const GraphPolicy& policy);
// `changes` win.
GraphPolicy merged(const GraphPolicy& policy, GraphPolicy changes);
GraphSettings settings_of(const GraphPolicy& policy, GraphSettings settings);
// In epochs over the original graphs.
int cost_of(const GraphPolicy& policy, const GraphSettings& settings);

// Each one's dials are some of the operations.
const std::vector<Method>& graph_methods();

}  // namespace gda
