#pragma once

#include "core/dataset.hpp"

namespace gda {

// A graph whose regions need different augmentation. In half of them edges join nodes of one class and features say
// little, so the edges must stay. In the other half edges are random and features say much, so the edges must go.
// It has a split, and is the same on every call.
Dataset demo_graph(int nodes = 1200);

}  // namespace gda
