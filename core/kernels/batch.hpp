// Mini-batches of small graphs. The graphs stay where they are stored, and a batch is a run of slots that name them.
// Its matrices have a row for each of its nodes, graph after graph, or one for each of its graphs.
//
// The host plans a whole pass, and each step moves on by itself, so a step is the same program for every batch.
// All outputs are overwritten, and every sum has a fixed order.
#pragma once

#include "core/kernels/activate.hpp"

namespace gda {

struct BatchSlot {
  int first_node = 0;  // in the store
  int first_row = 0;
  int nodes = 0;
  int position = 0;  // in the pass
  int label = 0;
  float weight = 0;      // of its loss
  int batch_graphs = 0;  // zero in the first slot of an empty batch
};

// All but `neighbours` are indexed by node.
struct GraphStore {
  Buffer<const int> offsets;
  Buffer<const int> neighbours;  // numbered within their graph; an edge is listed from both ends
  Input scales;
  Input pool_weights;
  Buffer<const int> sources;  // each node's row of the inputs, or below zero for zeros. If absent, its own.
};

struct Batch {
  GraphStore store;
  Buffer<const BatchSlot> slots;
  Buffer<int> slot_of_row;
  int most_nodes = 0;
  int most_graphs = 0;  // also the slots from one batch to the next
};

// A node's input is its attributes, and then ones in its hot columns. A hot column below zero is none.
struct NodeInputs {
  int columns = 0;
  const float* attributes = nullptr;
  int attribute_width = 0;
  const int* hot = nullptr;
  int hot_count = 0;
};

struct NextBatch : PerRow {
  Batch batch;
};

// A row is a graph. It fills `slot_of_row`.
struct PlaceRows : PerRow {
  Batch batch;
};

struct GatherInputs : PerChunk {
  Batch batch;
  NodeInputs inputs;
  Output output;
};

// output[i] = epilogue(scale[i] * sum of scale[j] * input[j], over i and its neighbours j). It is its own transpose.
struct SumNeighbours : PerRow {
  Batch batch;
  int width = 0;
  Input input;
  Epilogue epilogue;
  Output output;
};

// For each graph, the sum of its nodes' rows times their pool weights.
struct Pool : PerChunk {
  Batch batch;
  Input input;
  Output output;
};

struct PoolBackward : PerChunk {
  Batch batch;
  Input output_gradient;
  Output input_gradient;
};

// CrossEntropy, with the slots' labels and weights.
struct BatchCrossEntropy : PerRow {
  Batch batch;
  Input logits;
  int classes = 0;
  Output losses;
  Output gradient;
};

// Each graph's row goes to its position.
struct StoreRows : PerChunk {
  Batch batch;
  Input input;
  Output output;
};

}  // namespace gda
