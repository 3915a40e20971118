#include "api/policy_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "augment/operations/operation.hpp"
#include "augment/plan.hpp"
#include "datasets/input.hpp"
#include "datasets/json.hpp"

namespace gda {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kVersion = 2;  // the first is the same, with the paper's operations alone and no settings
constexpr int kUnassigned = -1;

std::string operation_names(bool between) {
  std::vector<std::string_view> names;
  for (const Operation& operation : operations()) {
    if (!between || operation.applies_between) names.push_back(operation.name);
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

// An operation that is left out is zero, so a misspelt one must not pass.
Magnitudes read_magnitudes(const Json& object, bool between, const std::string& origin) {
  if (!object.is_object()) refuse(origin, R"(must be an object such as {{"drop_edge": 10}})");
  Magnitudes magnitudes;
  for (const auto& [key, value] : object.items()) {
    if (key == "nodes" && !between) continue;
    const Operation* operation = find_operation(key);
    if (operation == nullptr || (between && !operation->applies_between))
      refuse(origin, "has the unknown operation {}; expected some of {}", excerpt(key), operation_names(between));
    if (!value.is_number_unsigned() || value.get<std::uint64_t>() > operation->most) {
      refuse(origin, "{} must be a whole {} from 0 to {}", key,
             operation->most == kMostNeighbours ? "number" : "percentage", operation->most);
    }
    magnitudes[key] = value.get<int>();
  }
  return magnitudes;
}

NamedValues read_settings(const Json& object, const std::string& origin) {
  if (!object.is_object()) refuse(origin, R"(must be an object such as {{"dropout": 0.8}})");
  NamedValues values;
  for (const auto& [key, value] : object.items()) {
    const Setting* setting = find_setting(key);
    if (setting == nullptr) {
      std::vector<std::string_view> names;
      for (const Setting& known : policy_settings()) names.push_back(known.name);
      refuse(origin, "has the unknown setting {}; expected some of {}", excerpt(key), fmt::join(names, ", "));
    }
    if (!value.is_number() || value.get<float>() < setting->least || value.get<float>() > setting->most)
      refuse(origin, "{} must be a number from {} to {}", key, setting->least, setting->most);
    values[key] = value.get<float>();
  }
  return values;
}

Policy policy_from(const Json& file, const Dataset& dataset, const std::string& origin) {
  if (!file.is_object() || file.value("format", "") != "gda-policy")
    refuse(origin, "is not a policy; give a policy.json that gda wrote");
  if (file.at("version") != 1 && file.at("version") != kVersion)
    refuse(origin, "is not of version 1 or {}, which this gda reads; upgrade gda", kVersion);
  if (!file.at("edge_seed").is_number_unsigned()) refuse(origin, "edge_seed must be a whole number, 0 or more");
  const Json& communities = file.at("communities");
  if (!communities.is_array() || communities.size() > kMaxCommunities)
    refuse(origin, "communities must be a list of at most {}", kMaxCommunities);

  std::unordered_map<std::string, int> node_of;
  for (int node = 0; node < dataset.graph.node_count(); ++node) node_of[dataset.node_id(node)] = node;
  // Not one initialiser: if a later member's throws, GCC 12 destroys a nested aggregate twice.
  Policy policy{.communities = {0, std::vector<int>(node_of.size(), kUnassigned)}};
  policy.between = read_magnitudes(file.at("between"), true, origin + ", between");
  policy.edge_seed = file.at("edge_seed").get<std::uint64_t>();
  policy.settings = read_settings(file.value("settings", Json::object()), origin + ", settings");
  for (const Json& community : communities) {
    const std::string place = fmt::format("{}, community {}", origin, policy.communities.count);
    policy.magnitudes.push_back(read_magnitudes(community, false, place));
    if (community.at("nodes").empty()) refuse(place, "has no nodes");
    for (const std::string& id : community.at("nodes").get<std::vector<std::string>>()) {
      const auto found = node_of.find(id);
      if (found == node_of.end())
        refuse(place, "node {} is not in {}; a policy fits the graph that it was searched on", excerpt(id),
               dataset.name);
      int& assigned = policy.communities.of_node[found->second];
      if (assigned != kUnassigned) refuse(place, "node {} is already in community {}", excerpt(id), assigned);
      assigned = policy.communities.count;
    }
    ++policy.communities.count;
  }
  const std::vector<int>& of_node = policy.communities.of_node;
  if (const auto missing = std::ranges::find(of_node, kUnassigned); missing != of_node.end()) {
    refuse(origin, "node {} of {} is in no community; a policy fits the graph that it was searched on",
           excerpt(dataset.node_id(static_cast<int>(missing - of_node.begin()))), dataset.name);
  }
  return policy;
}

}  // namespace

// Through text, so that 0.01F is written as 0.01.
std::string settings_json(const NamedValues& settings) {
  std::vector<std::string> pairs;
  for (const auto& [name, value] : settings) pairs.push_back(fmt::format(R"("{}":{})", name, value));
  return fmt::format("{{{}}}", fmt::join(pairs, ","));
}

// A line for each community, so that the magnitudes can be read down the left edge.
std::string policy_json(const Policy& policy, const Dataset& dataset) {
  std::vector<Json> communities;
  for (const Magnitudes& magnitudes : policy.magnitudes) communities.emplace_back(magnitudes.used());
  for (int node = 0; node < dataset.graph.node_count(); ++node)
    communities[policy.communities.of_node[node]]["nodes"].push_back(dataset.node_id(node));
  std::vector<std::string> lines(communities.size());
  std::ranges::transform(communities, lines.begin(), [](const Json& community) { return community.dump(); });
  return fmt::format(R"({{
  "format": "gda-policy",
  "version": {},
  "edge_seed": {},
  "settings": {},
  "between": {},
  "communities": [
    {}
  ]
}}
)",
                     kVersion, policy.edge_seed, settings_json(policy.settings), Json(policy.between.used()).dump(),
                     fmt::join(lines, ",\n    "));
}

Policy read_policy(std::filesystem::path path, const Dataset& dataset) {
  if (std::error_code error; std::filesystem::is_directory(path, error)) path /= "policy.json";
  try {
    return policy_from(parse_json(read_file(path), path.string()), dataset, path.string());
  } catch (const Json::exception& error) {
    refuse(path.string(), "is not a valid policy: {}", error.what());
  }
}

}  // namespace gda
