// MATLAB files with the variables Network, Attributes and Label, and the split that GAug publishes beside them.
#include <matio.h>

#include <array>
#include <map>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "datasets/array.hpp"
#include "datasets/edges.hpp"
#include "datasets/formats.hpp"
#include "datasets/labels.hpp"
#include "datasets/mat_check.hpp"
#include "datasets/pickle.hpp"
#include "datasets/split.hpp"
#include "datasets/validate.hpp"

namespace gda {
namespace {

using Variable = std::unique_ptr<matvar_t, decltype(&Mat_VarFree)>;
using Variables = std::map<std::string, Variable>;

// matio reports most faults only to its log, which is stderr unless it is given a function.
thread_local std::string matio_complaint;

void record_complaint(int /*level*/, char* message) { matio_complaint = message; }

Variables read_variables(const std::filesystem::path& file) {
  check_mat_file(file);
  static std::once_flag log_is_set;
  std::call_once(log_is_set, Mat_LogInitFunc, "gda", record_complaint);
  matio_complaint.clear();
  const std::unique_ptr<mat_t, decltype(&Mat_Close)> mat(Mat_Open(file.c_str(), MAT_ACC_RDONLY), Mat_Close);
  if (!mat) refuse(file.string(), "cannot be opened as a MAT file; get a fresh copy");
  Variables variables;
  while (Variable variable{Mat_VarReadNextInfo(mat.get()), Mat_VarFree}) {
    const std::string name = variable->name == nullptr ? "" : variable->name;
    if (name == "Network" || name == "Attributes" || name == "Label") {
      if (variable->rank != 2 || variable->isComplex != 0 || variable->class_type == MAT_C_CHAR ||
          std::max(variable->dims[0], variable->dims[1]) > kMaxCount) {
        refuse(file.string(), "{} is not a real matrix of at most {} rows and columns", name, kMaxCount);
      }
      if (Mat_VarReadDataAll(mat.get(), variable.get()) != 0) matio_complaint = name + " is unreadable";
    }
    variables.insert_or_assign(name, std::move(variable));
  }
  if (!matio_complaint.empty()) refuse(file.string(), "is damaged ({}); get a fresh copy", excerpt(matio_complaint));
  return variables;
}

Array array_of(const std::string& origin, matio_types type, const void* data, std::vector<std::int64_t> shape) {
  static const std::map<matio_types, const char*> numpy_types{
      {MAT_T_INT8, "|i1"},   {MAT_T_UINT8, "|u1"}, {MAT_T_INT16, "<i2"},  {MAT_T_UINT16, "<u2"}, {MAT_T_INT32, "<i4"},
      {MAT_T_UINT32, "<u4"}, {MAT_T_INT64, "<i8"}, {MAT_T_UINT64, "<u8"}, {MAT_T_SINGLE, "<f4"}, {MAT_T_DOUBLE, "<f8"}};
  if (!numpy_types.contains(type)) refuse(origin, "does not hold numbers");
  Array array{origin, numpy_types.at(type), std::move(shape), true};
  if (data != nullptr) array.bytes = {static_cast<const char*>(data), array.size() * Mat_SizeOf(type)};
  return array;
}

// One row per node.
Features matrix_of(const std::string& origin, const matvar_t& variable, int nodes, Notes& notes) {
  const auto rows = static_cast<int>(variable.dims[0]);
  const auto columns = static_cast<int>(variable.dims[1]);
  if (rows != nodes) refuse(origin, "has {}, but Label has {}", counted(rows, "row"), counted(nodes, "node"));
  if (variable.class_type != MAT_C_SPARSE) {
    return array_of(origin, variable.data_type, variable.data, {rows, columns}).matrix();
  }
  // MATLAB compresses columns, which are the rows of the transpose.
  const auto& sparse = *static_cast<const mat_sparse_t*>(variable.data);
  return transposed(checked_csr(origin, std::array{columns, rows},
                                array_of(origin, MAT_T_UINT32, sparse.jc, {sparse.njc}),
                                array_of(origin, MAT_T_UINT32, sparse.ir, {sparse.nir}),
                                array_of(origin, variable.data_type, sparse.data, {sparse.ndata}), notes));
}

std::vector<int> label_numbers(const std::string& origin, const matvar_t& variable) {
  if (variable.class_type == MAT_C_SPARSE || std::min(variable.dims[0], variable.dims[1]) != 1) {
    refuse(origin, "is not a dense vector; store one class number per node");
  }
  const auto count = static_cast<std::int64_t>(variable.dims[0] * variable.dims[1]);
  return array_of(origin, variable.data_type, variable.data, {count}).integers();
}

void read_split_beside(const std::filesystem::path& file, Dataset& dataset) {
  constexpr std::string_view kSuffix = "_tvt_nids.pkl";
  const std::string wanted = lower_case(file.stem().string()).append(kSuffix);
  for (const auto& other : files_in(file.parent_path())) {
    const std::string name = other.filename();
    if (lower_case(name) == wanted) {
      const Pickle pickle(other);
      const auto parts = pickle.sequence(pickle.root(), 3);
      dataset.split = sorted_split(pickle.array(*parts[0]).integers(), pickle.array(*parts[1]).integers(),
                                   pickle.array(*parts[2]).integers());
      validate_split(dataset, pickle.origin());
    } else if (name.ends_with(kSuffix)) {
      dataset.notes.push_back(fmt::format("Ignored {}, which is not named {}.", name, wanted));
    }
  }
}

}  // namespace

Dataset read_mat(const std::filesystem::path& file) {
  Variables variables = read_variables(file);
  const auto origin = [&](const char* name) { return fmt::format("{}, variable {}", file.string(), name); };
  const auto take = [&](const char* name) {
    if (!variables.contains(name)) {
      refuse(file.string(), "has no variable {}; a graph needs Network and Label, and may have Attributes", name);
    }
    return std::move(variables.extract(name).mapped());
  };

  Dataset dataset;
  set_labels(dataset, label_numbers(origin("Label"), *take("Label")));
  const auto nodes = static_cast<int>(dataset.labels.size());
  Features network = matrix_of(origin("Network"), *take("Network"), nodes, dataset.notes);
  if (const auto* dense = std::get_if<Matrix>(&network)) network = to_sparse(*dense);
  dataset.graph = simple_graph(origin("Network"), nodes, std::get<Csr>(network), dataset.notes);
  if (variables.contains("Attributes")) {
    dataset.features = matrix_of(origin("Attributes"), *take("Attributes"), nodes, dataset.notes);
  }
  for (const auto& [name, variable] : variables) {
    dataset.notes.push_back(fmt::format("Ignored the variable {}.", excerpt(name)));
  }
  read_split_beside(file, dataset);
  return dataset;
}

}  // namespace gda
