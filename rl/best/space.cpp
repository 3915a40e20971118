#include "rl/best/space.hpp"

namespace gda {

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
  std::erase_if(policy.settings, [&](const auto& setting) {
    const std::string_view served = find_setting(setting.first)->serves;
    return !served.empty() && !policy.uses(served);
  });
  return policy;
}

Policy Space::stepped(const Policy& policy, const Axis& axis, int places) const {
  if (places == 0) return policy;
  const auto now = std::ranges::lower_bound(axis.values, value(policy, axis)) - axis.values.begin();
  const auto then = std::clamp<std::ptrdiff_t>(now + places, 0, std::ssize(axis.values) - 1);
  return moved(policy, {{std::string(axis.name), axis.values[then]}});
}

}  // namespace gda
