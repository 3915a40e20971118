#include <cublas_v2.h>

#include <algorithm>
#include <vector>

// NOLINTNEXTLINE(readability-identifier-naming)
struct cublasContext {
  cudaStream_t stream = nullptr;
};

namespace {

// A batch of matrices that are rows x columns once `operation` is applied.
struct Operand {
  const float* first;
  cublasOperation_t operation;
  long long rows, columns, leading, stride;

  bool is_valid(int batch_count) const {
    const auto [height, width] = operation == CUBLAS_OP_N ? std::pair(rows, columns) : std::pair(columns, rows);
    const long long extent = (batch_count - 1) * stride + (width - 1) * leading + height;
    return leading >= std::max(1LL, height) && gda::emulator::is_device_memory(first, extent * sizeof(float));
  }
  // Checked whole by is_valid, so the sanitizers need not slow each element.
  [[gnu::no_sanitize("address", "undefined")]] void copy_row_major(int batch, std::vector<float>& copy) const {
    copy.resize(rows * columns);
    const auto [row_step, column_step] = operation == CUBLAS_OP_N ? std::pair(1LL, leading) : std::pair(leading, 1LL);
    float* next = copy.data();
    for (long long row = 0; row < rows; ++row) {
      for (long long column = 0; column < columns; ++column)
        *next++ = first[batch * stride + row * row_step + column * column_step];
    }
  }
};

[[gnu::no_sanitize("address", "undefined")]] void multiply_row(const float* left, const float* right, int depth,
                                                               int columns, float* sums) {
  for (int column = 0; column < columns; ++column) sums[column] = 0;
  for (int step = 0; step < depth; ++step, right += columns) {
    for (int column = 0; column < columns; ++column) sums[column] += left[step] * right[column];
  }
}

}  // namespace

const char* cublasGetStatusString(cublasStatus_t status) {
  return status == CUBLAS_STATUS_SUCCESS ? "success" : "invalid value";
}

cublasStatus_t cublasCreate(cublasHandle_t* handle) {
  *handle = new cublasContext();
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  delete handle;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
  handle->stream = stream;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetWorkspace(cublasHandle_t /*handle*/, void* workspace, std::size_t bytes) {
  return gda::emulator::is_device_memory(workspace, bytes) ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE;
}

cublasStatus_t cublasSgemmStridedBatched(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,
                                         int m, int n, int k, const float* alpha, const float* a, int lda,
                                         long long stride_a, const float* b, int ldb, long long stride_b,
                                         const float* beta, float* c, int ldc, long long stride_c, int batch_count) {
  const Operand left{a, transa, m, k, lda, stride_a};
  const Operand right{b, transb, k, n, ldb, stride_b};
  const Operand output{c, CUBLAS_OP_N, m, n, ldc, stride_c};
  const bool overlaps = batch_count > 1 && stride_c < static_cast<long long>(n) * ldc;
  if (overlaps || !left.is_valid(batch_count) || !right.is_valid(batch_count) || !output.is_valid(batch_count)) {
    return CUBLAS_STATUS_INVALID_VALUE;
  }
  const auto multiply = [=, scale = *alpha, kept = *beta] {
    std::vector<float> left_copy;
    std::vector<float> right_copy;
    std::vector<float> sums(n);
    for (int batch = 0; batch < batch_count; ++batch) {
      left.copy_row_major(batch, left_copy);
      right.copy_row_major(batch, right_copy);
      for (long long row = 0; row < m; ++row) {
        multiply_row(&left_copy[row * k], right_copy.data(), k, n, sums.data());
        for (long long column = 0; column < n; ++column) {
          float& element = c[batch * stride_c + column * ldc + row];
          element = scale * sums[column] + (kept == 0 ? 0 : kept * element);
        }
      }
    }
    return true;
  };
  return gda::emulator::enqueue(handle->stream, multiply) == cudaSuccess ? CUBLAS_STATUS_SUCCESS
                                                                         : CUBLAS_STATUS_INVALID_VALUE;
}
