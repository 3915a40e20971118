// Mini-batches of small graphs. The graphs stay where they are stored, and a batch is a run of slots that name them.
// Its matrices have the rows of its nodes, graph after graph, or a row for each of its graphs.
//
// Twins, which have the same inputs and neighbours, stay equal in every layer, so they share a row. It holds the value
// of each, and the sum of their gradients.
//
// The host plans a whole pass, and each step moves on by itself, so a step is the same program for every batch.
// All outputs are overwritten, and every sum has a fixed order.
#pragma once

#include "core/kernels/activate.hpp"

namespace gda {

struct BatchSlot {
  int first_stored = 0;
  int first_row = 0;
  int rows = 0;
  int nodes_so_far = 0;  // in the batch, with its own
  int position = 0;      // in the pass
  int label = 0;
  float weight = 0;      // of its loss
  int batch_graphs = 0;  // zero in the first slot of an empty batch
};

// All but `neighbours` are indexed by row.
struct GraphStore {
  Buffer<const int> offsets;
  Buffer<const int> neighbours;  // numbered within their graph; an edge is listed from both ends
  Buffer<const int> sources;     // its row of the inputs, or below zero for zeros
  Input counts;                  // of its nodes
  Input own_divisors;            // 1 if they are linked. Else their count, as each then sums over itself alone.
  Input scales;
  Input counted_scales;
  Input pool_weights;
};

struct Batch {
  GraphStore store;
  Buffer<const BatchSlot> slots;
  Buffer<int> slot_of_row;
  Output count_of_row;
  int most_rows = 0;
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

// A row is a graph. It fills `slot_of_row` and `count_of_row`.
struct PlaceRows : PerRow {
  Batch batch;
};

struct GatherInputs : PerChunk {
  Batch batch;
  NodeInputs inputs;
  Output output;
};

// output[i] = epilogue(outer[i] * sum of inner[j] * input[j], over i's neighbours j and its own share of i). With the
// store's two kinds of scale exchanged, it is its transpose.
struct SumNeighbours : PerRow {
  Batch batch;
  Input outer_scales;
  Input inner_scales;
  int width = 0;
  Input input;
  Epilogue epilogue;
  Output output;
};

// For each graph, the sum of its rows times their pool weights.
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
