// Stands in for the CUDA runtime, so that the host compiler can build and run the real kernels: see threads.cpp for
// how they run and runtime.cpp for memory and streams. It has only what gda uses, under CUDA's own names.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
#define __global__
#define __device__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __shared__ static  // blocks run one after another

struct alignas(16) float4 {
  float x, y, z, w;
};

struct dim3 {
  constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1) : x(width), y(height), z(depth) {}
  unsigned x, y, z;
};

extern dim3 threadIdx;
extern dim3 blockIdx;

enum cudaError_t {
  cudaSuccess,
  cudaErrorInvalidValue,
  cudaErrorInvalidConfiguration,
  cudaErrorStreamCaptureUnsupported,
  cudaErrorLaunchFailure
};
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost };
enum cudaStreamCaptureMode { cudaStreamCaptureModeRelaxed };
inline constexpr unsigned cudaStreamNonBlocking = 1;

using cudaStream_t = struct CUstream_st*;
using cudaGraph_t = struct CUgraph_st*;
using cudaGraphExec_t = struct CUgraphExec_st*;

struct cudaDeviceProp {
  char name[256];
  std::size_t totalGlobalMem;
  std::size_t memPitch;
};

struct cudaLaunchConfig_t {
  dim3 gridDim;
  dim3 blockDim;
  cudaStream_t stream;
};

const char* cudaGetErrorString(cudaError_t status);
inline cudaError_t cudaGetLastError() { return cudaSuccess; }
cudaError_t cudaGetDeviceCount(int* count);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device);
cudaError_t cudaMalloc(void** memory, std::size_t bytes);
cudaError_t cudaFree(void* memory);
cudaError_t cudaMemsetAsync(void* memory, int value, std::size_t bytes, cudaStream_t stream);
cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind, cudaStream_t stream);
cudaError_t cudaMemcpy2DAsync(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                              std::size_t width, std::size_t height, cudaMemcpyKind kind, cudaStream_t stream);
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode);
cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph);
cudaError_t cudaGraphDestroy(cudaGraph_t graph);
cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long flags);
cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream);
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable);

namespace gda::emulator {

// The order in which a block's threads take their turns, and in which blocks run.
enum class Order { kForward, kBackward, kShuffled };
void set_order(Order order);

// Runs `thread` once for each thread of the grid. False if threads deadlocked or misused a shuffle.
bool run_grid(dim3 grid, dim3 block, const std::function<void()>& thread);
void block_barrier();
std::uint32_t shuffle_bits(unsigned mask, std::uint32_t bits, unsigned source_lane);

// Work runs at the next synchronisation, or is captured. It returns false if it failed.
cudaError_t enqueue(cudaStream_t stream, std::function<bool()> work);
cudaError_t enqueue_grid(const cudaLaunchConfig_t& config, std::function<void()> thread);
bool is_device_memory(const void* first, std::size_t bytes);

template <class T>
T shuffle(unsigned mask, T value, unsigned source_lane) {
  return __builtin_bit_cast(T, shuffle_bits(mask, __builtin_bit_cast(std::uint32_t, value), source_lane));
}

}  // namespace gda::emulator

inline void __syncthreads() { gda::emulator::block_barrier(); }

inline int __ffsll(long long bits) { return __builtin_ffsll(bits); }
inline int __popcll(unsigned long long bits) { return __builtin_popcountll(bits); }

template <class T>
T __shfl_sync(unsigned mask, T value, int source, int width = 32) {
  return gda::emulator::shuffle(mask, value, threadIdx.x % 32 / width * width + source % width);
}

template <class T>
T __shfl_xor_sync(unsigned mask, T value, int distance) {
  return gda::emulator::shuffle(mask, value, (threadIdx.x % 32) ^ distance);
}

inline unsigned long long atomicAdd(unsigned long long* total, unsigned long long addend) {
  return (*total += addend) - addend;
}

template <class... Parameters, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...),
                               const Arguments&... arguments) {
  return gda::emulator::enqueue_grid(*config, [=] { kernel(arguments...); });
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
