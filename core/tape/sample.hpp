// How other ops read the graph that sample_graph draws.
#pragma once

#include "core/tape/ops.hpp"

namespace gda {

Sample sample_of(const Tape& tape, Value sample, int loops);

// The view's kind of average over the sample. The gradient reaches the sample's embeddings too.
Value aggregate_sampled(Tape& tape, const GraphView& view, Value sample, Value input, const Finish& finish);

}  // namespace gda
