// What a search finds: how strongly to apply each operation to each community, and the settings to train with.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "augment/communities/communities.hpp"

namespace gda {

// A share is a whole percentage.
inline constexpr int kMagnitudes = 100;

// By the operation's name. One that is left out is zero.
class Magnitudes {
 public:
  using Values = std::map<std::string, int, std::less<>>;

  Magnitudes() = default;
  Magnitudes(std::initializer_list<Values::value_type> values) : values_(values) {}

  int& operator[](std::string_view name) { return values_[std::string(name)]; }
  int operator[](std::string_view name) const {
    const auto found = values_.find(name);
    return found == values_.end() ? 0 : found->second;
  }
  Values used() const {
    Values values = values_;
    std::erase_if(values, [](const auto& value) { return value.second == 0; });
    return values;
  }
  bool operator==(const Magnitudes& other) const { return used() == other.used(); }

 private:
  Values values_;
};

using NamedValues = std::map<std::string, float, std::less<>>;

struct Policy {
  Communities communities;
  std::vector<Magnitudes> magnitudes;  // one for each community
  Magnitudes between;                  // for the edges that join communities
  std::uint64_t edge_seed = 0;         // of the models that rank edges
  NamedValues settings;                // see augment/plan.hpp; one that is left out stays as it is

  // The policy that changes nothing.
  static Policy none(Communities communities, std::uint64_t edge_seed = 0) {
    const std::vector<Magnitudes> zeros(communities.count);
    return {std::move(communities), zeros, {}, edge_seed};
  }
  // One community of all the nodes.
  static Policy uniform(int nodes, const Magnitudes& magnitudes = {}) {
    Policy policy = none({1, std::vector<int>(nodes)});
    policy.magnitudes.front() = magnitudes;
    return policy;
  }

  // The edges between communities count as one more community, the last.
  const Magnitudes& of(int community) const { return community < communities.count ? magnitudes[community] : between; }
  bool is_global() const { return std::ranges::count(magnitudes, magnitudes.front()) == communities.count; }
  bool uses(std::string_view operation) const {
    return between[operation] > 0 ||
           std::ranges::any_of(magnitudes, [&](const Magnitudes& own) { return own[operation] > 0; });
  }
  void set_everywhere(std::string_view operation, int magnitude, bool between_too) {
    for (Magnitudes& own : magnitudes) own[operation] = magnitude;
    between[operation] = between_too ? magnitude : 0;
  }
  bool operator==(const Policy&) const = default;
};

inline bool changes_nothing(const Policy& policy) {
  return policy == Policy::none(policy.communities, policy.edge_seed);
}

}  // namespace gda
