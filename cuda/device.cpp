// All work goes down one stream. A program's first run on a given number of members launches its kernels one by one,
// so that CUDA and cuBLAS load what they need outside a capture. Its second is captured as a CUDA graph, and it is one
// launch from then on.
#include "cuda/device.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "core/error.hpp"
#include "cuda/kernels.hpp"

namespace gda::cuda {
namespace {

template <class Handle>
using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

void launch_each(const Kernels& kernels, const Queue& queue) {
  for (const Kernel& kernel : kernels) std::visit([&](const auto& one) { run(one, queue); }, kernel);
}

Owned<cudaGraphExec_t> capture(const Kernels& kernels, const Queue& queue) {
  cudaGraph_t graph = nullptr;
  check(cudaStreamBeginCapture(queue.stream, cudaStreamCaptureModeRelaxed), "beginning a capture");
  try {
    launch_each(kernels, queue);
  } catch (...) {
    // Leaves the stream usable.
    if (cudaStreamEndCapture(queue.stream, &graph) == cudaSuccess) cudaGraphDestroy(graph);
    throw;
  }
  check(cudaStreamEndCapture(queue.stream, &graph), "ending a capture");
  const Owned<cudaGraph_t> owner(graph, cudaGraphDestroy);
  cudaGraphExec_t executable = nullptr;
  check(cudaGraphInstantiate(&executable, graph, 0), "instantiating a CUDA graph");
  return {executable, cudaGraphExecDestroy};
}

class CapturedProgram final : public Program {
 public:
  using Program::Program;

  void replay(const Queue& queue, int times) {
    if (kernels().empty()) return;
    for (int time = 0; time < times; ++time) {
      const auto [entry, is_first_run] = graphs_.try_emplace(queue.members.count);
      if (is_first_run) {
        launch_each(kernels(), queue);
        continue;
      }
      if (!entry->second) entry->second = capture(kernels(), queue);
      check(cudaGraphLaunch(entry->second.get(), queue.stream), "replaying a CUDA graph");
    }
  }

 private:
  std::map<int, Owned<cudaGraphExec_t>> graphs_;  // by number of members
};

class Gpu final : public Device {
 public:
  Gpu() {
    check(cudaGetDeviceProperties(&properties_, 0), "reading the GPU's properties");
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
    stream_ = {stream, cudaStreamDestroy};

    cublasHandle_t blas = nullptr;
    check(cublasCreate(&blas), "starting");
    blas_ = {blas, cublasDestroy};
    // With a workspace of our own, cuBLAS allocates nothing inside a capture. Setting the stream would reset it.
    constexpr std::size_t kWorkspaceBytes = std::size_t{32} << 20;  // what its manual advises for Hopper
    blas_workspace_ = cuda::allocate<std::byte>(kWorkspaceBytes);
    check(cublasSetStream(blas, stream), "setting its stream");
    check(cublasSetWorkspace(blas, blas_workspace_.get(), kWorkspaceBytes), "setting its workspace");
  }

  std::string name() const override { return std::string("cuda (") + properties_.name + ")"; }
  std::size_t memory_bytes() const override { return properties_.totalGlobalMem; }

  // The group depends on the model's size alone, never on how many are wanted.
  Capacity capacity(int wanted, std::size_t member_bytes) const override {
    constexpr std::size_t kGroupBytes = std::size_t{512} << 20;
    constexpr std::size_t kLargestGroup = 16;
    constexpr std::size_t kMostMembers = 256;
    const auto group =
        static_cast<int>(std::bit_floor(std::clamp<std::size_t>(kGroupBytes / member_bytes, 1, kLargestGroup)));
    const auto fit = static_cast<int>(std::min(memory_bytes() / 4 / member_bytes, kMostMembers));
    return {group * std::clamp(fit / group, 1, ceil_div(wanted, group)), group};
  }

  std::shared_ptr<std::byte> allocate(std::size_t bytes) override {
    auto memory = cuda::allocate<std::byte>(bytes);
    check(cudaMemsetAsync(memory.get(), 0, bytes, stream_.get()), "clearing memory");
    return memory;
  }

  void upload(std::byte* to, const std::byte* from, Transfer transfer) override {
    copy_runs(to, transfer.stride, from, transfer.bytes, transfer, cudaMemcpyHostToDevice);
  }
  void download(std::byte* to, const std::byte* from, Transfer transfer) override {
    copy_runs(to, transfer.bytes, from, transfer.stride, transfer, cudaMemcpyDeviceToHost);
  }

  std::unique_ptr<Program> compile(Kernels kernels) override {
    return std::make_unique<CapturedProgram>(std::move(kernels));
  }

  void run(std::span<const Replay> replays, Members members) override {
    for (const auto [program, times] : replays)
      static_cast<CapturedProgram*>(program)->replay({stream_.get(), blas_.get(), members}, times);
  }

  void wait() override { check(cudaStreamSynchronize(stream_.get()), "running kernels"); }

  std::vector<ScoredPair> top_pairs(const Matrix& embeddings, const Csr& excluded, int count) override {
    return cuda::top_pairs(embeddings, excluded, count, stream_.get());
  }

 private:
  void copy_runs(std::byte* to, std::size_t to_stride, const std::byte* from, std::size_t from_stride,
                 Transfer transfer, cudaMemcpyKind kind) {
    if (transfer.count > 1 && transfer.bytes > 0 && transfer.stride <= properties_.memPitch) {
      check(cudaMemcpy2DAsync(to, to_stride, from, from_stride, transfer.bytes, transfer.count, kind, stream_.get()),
            "a copy");
      wait();
      return;
    }
    for (int run = 0; run < transfer.count; ++run)
      copy(to + run * to_stride, from + run * from_stride, transfer.bytes, kind, stream_.get());
  }

  cudaDeviceProp properties_{};
  Owned<cudaStream_t> stream_;
  std::shared_ptr<std::byte> blas_workspace_;
  Owned<cublasHandle_t> blas_;
};

}  // namespace
}  // namespace gda::cuda

gda::Device* gda_open_cuda() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess) throw gda::InputError(cudaGetErrorString(status));
  if (count == 0) throw gda::InputError("the driver sees no GPU");
  return new gda::cuda::Gpu();
}
