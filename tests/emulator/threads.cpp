// Each CUDA thread is a fiber that runs until a barrier or a shuffle makes it wait. A missing barrier shows as a wrong
// result in one of the thread orders; a barrier or shuffle that some of its threads never reach shows as a deadlock.
#include <cuda_runtime.h>

#include <algorithm>
#include <array>
#include <boost/context/fiber.hpp>
#include <cstdio>
#include <numeric>
#include <vector>

#include "core/random.hpp"

dim3 threadIdx;
dim3 blockIdx;

namespace gda::emulator {
namespace {

namespace context = boost::context;
constexpr unsigned kWarp = 32;
constexpr unsigned kMostThreads = 1024;

struct Thread {
  context::fiber fiber;
  context::fiber scheduler;
  bool waiting = false;
  bool at_barrier = false;
  unsigned mask = 0;  // of the shuffle that it waits in
  unsigned source_lane = 0;
  std::uint32_t offered = 0;
  std::uint32_t received = 0;
};

// Stacks are reused, since a launch makes thousands of fibers.
struct ThreadStack {
  static constexpr std::size_t kBytes = std::size_t{128} << 10;
  unsigned thread;

  context::stack_context allocate() const {
    static std::array<std::vector<char>, kMostThreads> stacks;
    stacks[thread].resize(kBytes);
    // Staggered, or the tops of all stacks would share a few cache sets.
    const std::size_t size = kBytes - std::size_t{thread % 64} * 320;
    return {size, stacks[thread].data() + size};
  }
  void deallocate(context::stack_context& /*stack*/) const noexcept {}
};

Order current_order = Order::kForward;
std::vector<Thread> threads;
bool failed = false;

void fail(const char* cause) {
  if (!failed) std::fprintf(stderr, "emulator: %s in block (%u, %u, %u)\n", cause, blockIdx.x, blockIdx.y, blockIdx.z);
  failed = true;
}

// After a failure nothing waits, so that every fiber can run to its end.
void wait_for_release(Thread& thread) {
  while (thread.waiting && !failed) thread.scheduler = std::move(thread.scheduler).resume();
  thread.waiting = thread.at_barrier = false;
  thread.mask = 0;
}

std::vector<unsigned> in_order(unsigned count) {
  static Random random(0);
  std::vector<unsigned> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  if (current_order == Order::kBackward) std::ranges::reverse(indices);
  if (current_order == Order::kShuffled) random.shuffle(indices);
  return indices;
}

void run_block(const std::vector<unsigned>& turns, const std::function<void()>& body) {
  for (unsigned index = 0; index < threads.size(); ++index) {
    Thread& thread = threads[index];
    thread.fiber = context::fiber(std::allocator_arg, ThreadStack{index}, [&](context::fiber&& scheduler) {
      thread.scheduler = std::move(scheduler);
      body();
      return std::move(thread.scheduler);
    });
  }
  const auto alive = [](const Thread& thread) { return static_cast<bool>(thread.fiber); };
  while (std::ranges::any_of(threads, alive)) {
    bool moved = false;
    for (const unsigned index : turns) {
      Thread& thread = threads[index];
      if (!alive(thread) || (thread.waiting && !failed)) continue;
      threadIdx.x = index;
      thread.fiber = std::move(thread.fiber).resume();
      moved = true;
    }
    if (std::ranges::all_of(threads, &Thread::at_barrier)) {
      for (Thread& thread : threads) thread.waiting = thread.at_barrier = false;
    } else if (!moved) {
      fail("a barrier or shuffle that not all its threads reach");
    }
  }
}

}  // namespace

void set_order(Order order) { current_order = order; }

void block_barrier() {
  Thread& thread = threads[threadIdx.x];
  thread.waiting = thread.at_barrier = true;
  wait_for_release(thread);
}

std::uint32_t shuffle_bits(unsigned mask, std::uint32_t bits, unsigned source_lane) {
  Thread& thread = threads[threadIdx.x];
  const auto named = [&](unsigned lane) { return ((mask >> lane) & 1U) != 0; };
  if (!named(threadIdx.x % kWarp) || !named(source_lane)) fail("a shuffle whose mask leaves out its caller or source");
  thread.waiting = true;
  thread.mask = mask;
  thread.offered = bits;
  thread.source_lane = source_lane;

  // The last to arrive makes the exchange for all.
  Thread* warp = &threads[threadIdx.x - threadIdx.x % kWarp];
  bool complete = true;
  for (unsigned lane = 0; lane < kWarp && complete; ++lane) complete = !named(lane) || warp[lane].mask == mask;
  for (unsigned lane = 0; lane < kWarp && complete; ++lane) {
    if (!named(lane)) continue;
    warp[lane].received = warp[warp[lane].source_lane].offered;
    warp[lane].waiting = false;
    warp[lane].mask = 0;
  }
  wait_for_release(thread);
  return thread.received;
}

bool run_grid(dim3 grid, dim3 block, const std::function<void()>& thread) {
  failed = false;
  threads.resize(block.x);
  const std::vector<unsigned> turns = in_order(block.x);
  for (const unsigned index : in_order(grid.x * grid.y * grid.z)) {
    blockIdx = {index % grid.x, index / grid.x % grid.y, index / grid.x / grid.y};
    run_block(turns, thread);
  }
  return !failed;
}

cudaError_t enqueue_grid(const cudaLaunchConfig_t& config, std::function<void()> thread) {
  constexpr unsigned kMostBlocksYZ = 65535;
  const dim3 grid = config.gridDim;
  const dim3 block = config.blockDim;
  if (grid.x * grid.y * grid.z == 0 || std::max(grid.y, grid.z) > kMostBlocksYZ || block.x > kMostThreads ||
      block.x % kWarp != 0 || block.y * block.z != 1) {
    return cudaErrorInvalidConfiguration;
  }
  return enqueue(config.stream, [=, thread = std::move(thread)] { return run_grid(grid, block, thread); });
}

}  // namespace gda::emulator
