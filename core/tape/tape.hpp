// A static tape. A model records its ops once (ops.hpp); compiling works out which rows each op must compute, derives
// the backward pass and lays out the buffers. What is left is lists of kernels, which replay without allocating.
//
// Recording the same op twice gives the same value, so a training pass and a validation pass share what they can.
// The tape refers to the features, views and matrices that its ops were given until it is compiled.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/parameters.hpp"

namespace gda {

class Lowering;

// A matrix with one row per node, of which only the rows that something needs are ever computed.
struct Value {
  int id = -1;
  explicit operator bool() const { return id >= 0; }
  bool operator==(const Value&) const = default;
};

// What follows a product, in this order.
struct Finish {
  Parameter bias;
  Activation activation = Activation::kNone;
  std::optional<std::uint32_t> dropout_stream;
  bool operator==(const Finish&) const = default;
};

using NodeSet = std::vector<bool>;

// What the tape knows of every op.
struct OpSpec {
  int nodes = 0;
  int columns = 0;  // zero for an op that gives no value
  Value input;
  Value side;    // a second input, read by the same pattern
  Value scales;  // a third, which is indexed by node and gets no gradient from the tape
  Parameter weights;
  Parameter coefficients;
  Finish finish;
  bool changes = false;          // whether it differs from step to step even when its inputs do not
  bool learns = false;           // whether it wants a gradient even though it depends on no parameter
  Extent extent = Extent::kAll;  // its input's, unless it says otherwise
  bool operator==(const OpSpec&) const = default;
};

class Op {
 public:
  explicit Op(const OpSpec& description) : spec(description) {}
  virtual ~Op() = default;

  // Whether it computes the same as `earlier`, which has the same type and spec.
  virtual bool repeats(const Op& /*earlier*/) const { return false; }
  // The pattern by which its rows read the input's rows, or null if each reads only its own.
  virtual const Csr* gathers() const { return nullptr; }
  virtual bool gathers_scales() const { return false; }
  // Whether it and its input have every row, in order, and so have their gradients.
  virtual bool needs_all_rows() const { return false; }
  // Losses and outputs name the nodes that they are about; all other rows are computed for their sake.
  virtual NodeSet wanted() const { return {}; }
  virtual bool is_loss() const { return false; }
  virtual bool backward_reads_input() const { return true; }
  virtual bool applies_finish() const { return false; }

  virtual void forward(Lowering& /*lowering*/, Value /*self*/) const {}
  // By now the gradient of `self` has been taken back through its finish.
  virtual void backward(Lowering& /*lowering*/, Value /*self*/) const {}

  OpSpec spec;
};

struct Optimiser {
  bool adam = true;        // without it, the backward pass leaves the gradients in Parameters::gradients
  float max_norm = 0;      // clips the joint norm of the gradients, unless zero
  std::uint32_t pass = 0;  // see Tick
};

struct LossTerms {
  Output terms;
  std::size_t count = 0;
};

struct Schedule {
  Kernels setup;     // what depends on a member's rules alone: run it once per trial
  Kernels forward;   // with the outputs; if anything is trained, it begins a new step
  Kernels backward;  // the losses, their gradients and the update
  std::vector<LossTerms> losses;
};

// The sum of the losses in each member's last backward pass.
std::vector<double> read_losses(Population& population, const std::vector<LossTerms>& losses, int members = 1);

class Tape {
 public:
  Tape(Population& population, const Parameters& parameters) : population_(population), parameters_(parameters) {}

  Value record(std::unique_ptr<Op> op);
  const Op& op(Value value) const { return *ops_[value.id]; }
  const OpSpec& spec(Value value) const { return op(value).spec; }
  int size() const { return static_cast<int>(ops_.size()); }
  std::uint32_t new_stream() { return next_stream_++; }
  Population& population() const { return population_; }
  const Parameters& parameters() const { return parameters_; }

  // Call once, before the population is allocated.
  Schedule compile(Optimiser optimiser = {});

 private:
  void fuse_dropout();

  Population& population_;
  const Parameters& parameters_;
  std::vector<std::unique_ptr<Op>> ops_;
  std::uint32_t next_stream_ = kFirstFreeStream;
};

}  // namespace gda
