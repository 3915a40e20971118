#pragma once

#include "core/dataset.hpp"

namespace gda {

// Nodes keep their order and their ids. Of components of equal size, the one with the earliest node is kept.
void keep_largest_component(Dataset& dataset);

}  // namespace gda
