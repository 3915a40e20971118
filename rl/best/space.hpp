// The operations and settings that a search may change, each alike in all communities.
#pragma once

#include "augment/operations/operation.hpp"
#include "augment/plan.hpp"

namespace gda {

struct Axis {
  std::string_view name;
  std::vector<float> values;  // ascending, with the usual one among them
  float usual = 0;
  std::vector<NamedValues> openings;
  const Operation* operation = nullptr;  // it is one of these two
  const Setting* setting = nullptr;

  bool augments() const { return operation != nullptr || setting->augments(); }
};

struct Space {
  void add(const Operation& operation);
  void add(const Setting& setting, const Basis& basis);

  float value(const Policy& policy, const Axis& axis) const;
  // Names that are no axis are passed over. Whatever then has no effect is dropped.
  Policy moved(Policy policy, const NamedValues& values) const;
  // To the value that many places on, or the last before it.
  Policy stepped(const Policy& policy, const Axis& axis, int places) const;

  std::vector<Axis> axes;
  bool between_communities = true;
};

}  // namespace gda
