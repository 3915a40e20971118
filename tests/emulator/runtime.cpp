// Memory, streams and CUDA graphs. Work is put off until the host waits for it, as late as a GPU might do it. Each
// allocation is exact, so the address sanitizer sees overruns, and starts as NaN. Copies must go the way that they say.
#include <cuda_runtime.h>

#include <map>
#include <new>
#include <optional>
#include <utility>
#include <vector>

// NOLINTBEGIN(readability-identifier-naming)
struct CUgraph_st {
  std::vector<std::function<bool()>> work;
};
struct CUgraphExec_st : CUgraph_st {};
struct CUstream_st {
  std::optional<CUgraph_st> capture;
};
// NOLINTEND(readability-identifier-naming)

namespace {

constexpr std::align_val_t kAlignment{256};
constexpr std::size_t kLargestPitch = std::size_t{1} << 20;  // low, so that tests reach the path for larger ones
std::map<const char*, std::size_t> allocations;
std::vector<std::function<bool()>> pending;

cudaError_t finish_pending() {
  bool succeeded = true;
  for (const auto& work : std::exchange(pending, {})) succeeded = succeeded && work();
  return succeeded ? cudaSuccess : cudaErrorLaunchFailure;
}

}  // namespace

namespace gda::emulator {

bool is_device_memory(const void* first, std::size_t bytes) {
  const auto* start = static_cast<const char*>(first);
  auto after = allocations.upper_bound(start);
  if (after == allocations.begin()) return false;
  const auto [base, size] = *--after;
  return start + bytes <= base + size;
}

cudaError_t enqueue(cudaStream_t stream, std::function<bool()> work) {
  if (stream == nullptr) return cudaErrorInvalidValue;  // the default stream would escape a capture
  (stream->capture ? stream->capture->work : pending).push_back(std::move(work));
  return cudaSuccess;
}

}  // namespace gda::emulator

using gda::emulator::enqueue;
using gda::emulator::is_device_memory;

const char* cudaGetErrorString(cudaError_t status) {
  constexpr const char* kNames[]{"no error", "invalid argument", "invalid configuration",
                                 "not permitted during a capture", "a kernel failed"};
  return kNames[status];
}

cudaError_t cudaGetDeviceCount(int* count) {
  *count = 1;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int /*device*/) {
  *properties = {"emulator", std::size_t{1} << 30, kLargestPitch};
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** memory, std::size_t bytes) {
  *memory = std::memset(operator new(bytes, kAlignment), 0xFF, bytes);
  allocations[static_cast<const char*>(*memory)] = bytes;
  return cudaSuccess;
}

cudaError_t cudaFree(void* memory) {
  const cudaError_t status = finish_pending();
  if (allocations.erase(static_cast<const char*>(memory)) == 0) return cudaErrorInvalidValue;
  operator delete(memory, kAlignment);
  return status;
}

cudaError_t cudaMemsetAsync(void* memory, int value, std::size_t bytes, cudaStream_t stream) {
  if (!is_device_memory(memory, bytes)) return cudaErrorInvalidValue;
  return enqueue(stream, [=] { return std::memset(memory, value, bytes) != nullptr; });
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  const bool uploads = kind == cudaMemcpyHostToDevice;
  if (is_device_memory(to, bytes) != uploads || is_device_memory(from, bytes) == uploads) return cudaErrorInvalidValue;
  return enqueue(stream, [=] { return std::memcpy(to, from, bytes) != nullptr; });
}

cudaError_t cudaMemcpy2DAsync(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                              std::size_t width, std::size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  if (width > std::min(to_pitch, from_pitch) || std::max(to_pitch, from_pitch) > kLargestPitch)
    return cudaErrorInvalidValue;
  for (std::size_t row = 0; row < height; ++row) {
    const cudaError_t status = cudaMemcpyAsync(static_cast<char*>(to) + row * to_pitch,
                                               static_cast<const char*>(from) + row * from_pitch, width, kind, stream);
    if (status != cudaSuccess) return status;
  }
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  *stream = new CUstream_st();
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  delete stream;
  return finish_pending();
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return stream->capture ? cudaErrorStreamCaptureUnsupported : finish_pending();
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode /*mode*/) {
  if (stream->capture) return cudaErrorStreamCaptureUnsupported;
  stream->capture.emplace();
  return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  if (!stream->capture) return cudaErrorInvalidValue;
  *graph = new CUgraph_st(std::move(*stream->capture));
  stream->capture.reset();
  return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  delete graph;
  return cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long /*flags*/) {
  *executable = new CUgraphExec_st{*graph};
  return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  if (stream->capture) return cudaErrorStreamCaptureUnsupported;
  pending.insert(pending.end(), executable->work.begin(), executable->work.end());
  return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  delete executable;
  return cudaSuccess;
}
