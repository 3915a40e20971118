// output = dropout(activation(input + bias)), alone or as the end of a sparse product.
//
// Dropout is drawn by node and column, so it does not depend on which rows a plan computes. The backward pass needs
// only the output, from which each activation's slope follows. Both kernels overwrite, and may work in place.
#pragma once

#include "core/kernels/member.hpp"

namespace gda {

enum class Activation { kNone, kRelu, kElu, kTanh };

struct Epilogue {
  Input bias;
  Activation activation = Activation::kNone;
  const int* dropout_nodes = nullptr;  // each row's node; null for no dropout
  std::uint32_t dropout_stream = 0;
};

struct Activate : PerChunk {
  Input input;
  Epilogue epilogue;
  Output output;
};

struct ActivateBackward : PerChunk {
  Input output;  // may be absent when there is no activation
  Input output_gradient;
  Epilogue epilogue;
  Output input_gradient;
};

// output[row] = epilogue(first[first_rows[row]] + second[second_rows[row]]). An absent input, or a row below zero,
// reads as zeros.
struct AddRows : PerChunk {
  Input first;
  const int* first_rows = nullptr;
  Input second;
  const int* second_rows = nullptr;
  Epilogue epilogue;
  Output output;
};

}  // namespace gda
