#include "api/policy_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <unordered_map>

#include "datasets/input.hpp"

namespace gda {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kVersion = 1;
constexpr int kUnassigned = -1;

Json magnitudes_json(const Magnitudes& magnitudes, bool between) {
  Json object;
  for (const Operation& operation : kOperations) {
    if (!between || operation.applies_between) object[operation.name] = magnitudes.*operation.magnitude;
  }
  return object;
}

// An operation that is left out is zero, so a misspelt one must not pass.
Magnitudes read_magnitudes(const Json& object, bool between, const std::string& origin) {
  if (!object.is_object()) refuse(origin, "must be an object such as {}", magnitudes_json({}, between).dump());
  Magnitudes magnitudes;
  for (const auto& [key, value] : object.items()) {
    if (key == "nodes" && !between) continue;
    const auto* operation = std::ranges::find(kOperations, key, &Operation::name);
    if (operation == std::end(kOperations) || (between && !operation->applies_between)) {
      refuse(origin, "has the unknown operation {}; expected those of {}", excerpt(key),
             magnitudes_json({}, between).dump());
    }
    if (!value.is_number_unsigned() || value.get<std::uint64_t>() >= kMagnitudes) {
      refuse(origin, "{} must be a whole percentage from 0 to {}", key, kMagnitudes - 1);
    }
    magnitudes.*operation->magnitude = value.get<int>();
  }
  return magnitudes;
}

Policy policy_from(const Json& file, const Dataset& dataset, const std::string& origin) {
  if (!file.is_object() || file.value("format", "") != "gda-policy")
    refuse(origin, "is not a policy; give a policy.json that gda wrote");
  if (file.at("version") != kVersion)
    refuse(origin, "is not of version {}, which this gda reads; upgrade gda", kVersion);
  if (!file.at("edge_seed").is_number_unsigned()) refuse(origin, "edge_seed must be a whole number, 0 or more");
  const Json& communities = file.at("communities");
  if (!communities.is_array() || communities.size() > kMaxCommunities)
    refuse(origin, "communities must be a list of at most {}", kMaxCommunities);

  std::unordered_map<std::string, int> node_of;
  for (int node = 0; node < dataset.graph.node_count(); ++node) node_of[dataset.node_id(node)] = node;
  Policy policy{.communities = {0, std::vector<int>(node_of.size(), kUnassigned)},
                .between = read_magnitudes(file.at("between"), true, origin + ", between"),
                .edge_seed = file.at("edge_seed").get<std::uint64_t>()};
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

// A line for each community, so that the magnitudes can be read down the left edge.
std::string policy_json(const Policy& policy, const Dataset& dataset) {
  std::vector<Json> communities;
  for (const Magnitudes& magnitudes : policy.magnitudes) communities.push_back(magnitudes_json(magnitudes, false));
  for (int node = 0; node < dataset.graph.node_count(); ++node)
    communities[policy.communities.of_node[node]]["nodes"].push_back(dataset.node_id(node));
  std::vector<std::string> lines(communities.size());
  std::ranges::transform(communities, lines.begin(), [](const Json& community) { return community.dump(); });
  return fmt::format(R"({{
  "format": "gda-policy",
  "version": {},
  "edge_seed": {},
  "between": {},
  "communities": [
    {}
  ]
}}
)",
                     kVersion, policy.edge_seed, magnitudes_json(policy.between, true).dump(),
                     fmt::join(lines, ",\n    "));
}

Policy read_policy(std::filesystem::path path, const Dataset& dataset) {
  if (std::error_code error; std::filesystem::is_directory(path, error)) path /= "policy.json";
  const std::string text = read_file(path);
  const auto refuse_deep_nesting = [&](int depth, Json::parse_event_t /*event*/, const Json& /*parsed*/) {
    constexpr int kDeepest = 8;
    if (depth > kDeepest) refuse(path.string(), "is nested more deeply than a policy");
    return true;
  };
  try {
    return policy_from(Json::parse(text, refuse_deep_nesting), dataset, path.string());
  } catch (const Json::exception& error) {
    refuse(path.string(), "is not a valid policy: {}", error.what());
  }
}

}  // namespace gda
