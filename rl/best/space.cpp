#include "rl/best/space.hpp"

namespace gda {
namespace {

// If one operation removes all the edges, this clears the other removals. It says whether any edges are left.
bool simplify_edits(Magnitudes& own) {
  const auto removes_all = [&](const Operation& operation) {
    return operation.score_edges != nullptr && !operation.spares_some && own[operation.name] == kMagnitudes;
  };
  const auto total = std::ranges::find_if(operations(), removes_all);
  if (total == operations().end()) return true;
  bool adds = false;
  for (const Operation& operation : operations()) {
    adds = adds || (operation.propose_edges != nullptr && own[operation.name] > 0);
    if (operation.score_edges != nullptr && operation != *total) own[operation.name] = 0;
  }
  return adds;
}

// Policies that train alike then compare equal, and the judge trains one of them.
Policy without_idle_parts(Policy policy) {
  bool has_edges = policy.communities.count > 1 && simplify_edits(policy.between);
  for (Magnitudes& own : policy.magnitudes) has_edges = simplify_edits(own) || has_edges;
  for (const Operation& operation : operations()) {
    if (operation.needs_edges && !has_edges) policy.set_everywhere(operation.name, 0, true);
  }
  std::erase_if(policy.settings, [&](const auto& setting) {
    const std::string_view served = find_setting(setting.first)->serves;
    return !served.empty() && !policy.uses(served);
  });
  return policy;
}

}  // namespace

void Space::add(const Operation& operation) {
  axes.push_back({operation.name,
                  {operation.tried.begin(), operation.tried.end()},
                  0,
                  operation.openings,
                  find_operation(operation.name)});
}

void Space::add(const Setting& setting, const Basis& basis) {
  Plan plan{basis.training};
  const float usual = setting.field(plan);
  std::set<float> values(setting.tried.begin(), setting.tried.end());
  values.insert(usual);
  axes.push_back({setting.name, {values.begin(), values.end()}, usual, setting.openings, nullptr, &setting});
}

float Space::value(const Policy& policy, const Axis& axis) const {
  if (axis.operation != nullptr) return static_cast<float>(policy.magnitudes.front()[axis.name]);
  const auto found = policy.settings.find(axis.name);
  return found == policy.settings.end() ? axis.usual : found->second;
}

Policy Space::moved(Policy policy, const NamedValues& values) const {
  for (const auto& [name, wanted] : values) {
    const auto axis = std::ranges::find(axes, name, &Axis::name);
    if (axis == axes.end()) continue;
    if (axis->operation != nullptr) {
      const bool between = between_communities && axis->operation->applies_between && policy.communities.count > 1;
      policy.set_everywhere(name, static_cast<int>(wanted), between);
    } else if (wanted == axis->usual) {
      policy.settings.erase(name);
    } else {
      policy.settings[name] = wanted;
    }
  }
  return without_idle_parts(std::move(policy));
}

Policy Space::stepped(const Policy& policy, const Axis& axis, int places) const {
  if (places == 0) return policy;
  const auto now = std::ranges::lower_bound(axis.values, value(policy, axis)) - axis.values.begin();
  const auto then = std::clamp<std::ptrdiff_t>(now + places, 0, std::ssize(axis.values) - 1);
  return moved(policy, {{std::string(axis.name), axis.values[then]}});
}

}  // namespace gda
