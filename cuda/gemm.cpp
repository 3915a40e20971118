// Dense products through cuBLAS, which is column-major: our row-major left * right is its right * left.
//
// cuBLAS picks its algorithm, and so its rounding, by the shape of a call, batch count included. Every call therefore
// takes one whole group of members, and the last group may include idle ones, whose results nothing reads. For the
// same reason it takes all the rows that a mini-batch has room for.
#include "core/error.hpp"
#include "cuda/kernels.hpp"

namespace gda::cuda {
namespace {

template <class T>
struct Operand {
  Operand(Buffer<T> buffer, const Members& members, int first_member)
      : first(buffer.shared != nullptr
                  ? buffer.shared
                  : reinterpret_cast<T*>(members.base + first_member * members.stride + buffer.offset)),
        stride(buffer.shared != nullptr ? 0 : static_cast<long long>(members.stride / sizeof(float))) {}
  T* first;
  long long stride;
};

}  // namespace

void check(cublasStatus_t status, const char* action) {
  if (status != CUBLAS_STATUS_SUCCESS) {
    throw std::runtime_error(std::string("cuBLAS failed at ") + action + ": " + cublasGetStatusString(status));
  }
}

void run(const Gemm& kernel, const Queue& queue) {
  const bool left_transposed = kernel.transpose == Transpose::kLeft;
  const bool right_transposed = kernel.transpose == Transpose::kRight;
  if (left_transposed && kernel.extent != Extent::kAll) {
    ensure(kernel.left.shared == nullptr && kernel.right.shared == nullptr, "a mini-batch is its member's own");
    run(ClearIdleRows{{kernel.depth, kernel.rows}, Output::per_member(kernel.left.offset), kernel.extent}, queue);
    run(ClearIdleRows{{kernel.depth, kernel.columns}, Output::per_member(kernel.right.offset), kernel.extent}, queue);
  }
  const float one = 1;
  const float kept = kernel.adds ? 1 : 0;
  for (int first = 0; first < queue.members.count; first += queue.members.group) {
    const Operand left(kernel.left, queue.members, first);
    const Operand right(kernel.right, queue.members, first);
    const Operand output(kernel.output, queue.members, first);
    check(cublasSgemmStridedBatched(queue.blas, right_transposed ? CUBLAS_OP_T : CUBLAS_OP_N,
                                    left_transposed ? CUBLAS_OP_T : CUBLAS_OP_N, kernel.columns, kernel.rows,
                                    kernel.depth, &one, right.first, right_transposed ? kernel.depth : kernel.columns,
                                    right.stride, left.first, left_transposed ? kernel.rows : kernel.depth, left.stride,
                                    &kept, output.first, kernel.columns, output.stride, queue.members.group),
          "a dense product");
  }
}

}  // namespace gda::cuda
