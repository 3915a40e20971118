// Lets communities differ.
//
// An operation acts mostly on the nodes near it, so one training with a magnitude changed everywhere shows what that
// change does in every community, through the credits of its own validation nodes. The cost is the same for any
// number of communities.
#pragma once

#include "rl/best/climb.hpp"

namespace gda {

// Each group's gain, drawn towards the gain of all by as much as the groups' differences could be chance.
std::vector<Gain> shrunk_gains(std::span<const double> differences, std::span<const int> groups, int group_count);

// `val` are the validation nodes. It ends when the judge has spent that share.
Policy let_communities_differ(const Contest& contest, const Space& space, const Policy& global,
                              std::span<const int> val, double until);

}  // namespace gda
