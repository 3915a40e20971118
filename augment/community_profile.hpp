// How communities differ.
#pragma once

#include <span>
#include <vector>

#include "augment/communities/communities.hpp"

namespace gda {

// The first three are means over its nodes, in the whole graph.
struct CommunityProfile {
  double degree = 0;
  double triangles = 0;
  double closeness = 0;  // harmonic: the mean inverse distance to other nodes, estimated from 256 of them
  double homophily = 0;  // the share of its own edges with two labelled ends whose labels agree
};

// A label below zero means none.
std::vector<CommunityProfile> profile_communities(const Graph& graph, const Communities& communities,
                                                  std::span<const int> labels);

}  // namespace gda
