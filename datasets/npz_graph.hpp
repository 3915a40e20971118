#pragma once

#include "core/dataset.hpp"
#include "datasets/npz.hpp"

namespace gda {

// In gnn-benchmark's layout, with the names as JSON in `gda_names`. Only the types of edges are lost.
NpyArrays graph_arrays(const Dataset& dataset);

}  // namespace gda
