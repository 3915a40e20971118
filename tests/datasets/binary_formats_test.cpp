// Writes one small graph in each binary format, byte by byte, and reads it back whole and damaged.
#include <archive.h>
#include <archive_entry.h>
#include <doctest/doctest.h>
#include <fmt/core.h>
#include <zlib.h>

#include <cmath>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/random.hpp"
#include "datasets/npz.hpp"
#include "tests/datasets/scratch.hpp"

namespace gda::test {
namespace {

using namespace std::string_literals;
using Files = std::map<std::string, std::string>;

// The sample is the path 0-1-2-3.
void check_is_sample(const Dataset& dataset) {
  CHECK(dataset.graph.edges() == std::vector<Edge>{{0, 1}, {1, 2}, {2, 3}});
  CHECK(dense_features(dataset) == Matrix{4, 2, {1, 0, 0, 2, 3, 4, 0, 5}});
  CHECK(dataset.labels == std::vector{0, 1, 1, 0});
  CHECK(dataset.split == Split{{0}, {1}, {2, 3}});
}

template <typename Number>
std::string raw(const std::vector<Number>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Number)};
}

DataSource write_all(const Scratch& scratch, const Files& files) {
  for (const auto& [name, bytes] : files) scratch.write(name, bytes);
  return {scratch.folder()};
}

std::string with_noise(std::string bytes, Random& random) {
  for (int count = 1 + random.below(3); count > 0; --count) {
    // Small values make plausible types and sizes, which get further into a reader.
    bytes[random.below(std::ssize(bytes))] = static_cast<char>(random.below(random.below(2) == 0 ? 16 : 256));
  }
  return bytes;
}

// `store` writes the damaged bytes. A crash, or any exception but InputError, fails the case too.
void sweep(const std::string& bytes, std::string_view blamed, const std::function<DataSource(std::string)>& store) {
  constexpr int kTrials = 200;
  Random random(bytes.size());
  int refused = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    const bool truncate = trial % 4 == 0;
    const std::string message =
        refusal(store(truncate ? bytes.substr(0, random.below(std::ssize(bytes))) : with_noise(bytes, random)));
    if (message.empty()) continue;
    ++refused;
    CHECK_MESSAGE(message.find(blamed) != std::string::npos, message);
  }
  CHECK(refused >= kTrials / 5);
}

void sweep_file(const Files& files, const std::string& name, std::string_view blamed) {
  CAPTURE(name);
  const Scratch scratch;
  const DataSource source = write_all(scratch, files);
  sweep(files.at(name), blamed, [&](const std::string& bytes) {
    scratch.write(name, bytes);
    return DataSource(source);
  });
}

std::string npy(std::string_view type, std::string_view shape, const std::string& bytes, bool fortran = false) {
  const std::string header =
      fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}), }}\n", type, fortran ? "True" : "False", shape);
  return "\x93NUMPY\1\0"s + raw<std::uint16_t>({static_cast<std::uint16_t>(header.size())}) + header + bytes;
}

std::string npy(const std::vector<int>& values) { return npy("<i4", fmt::format("{},", values.size()), raw(values)); }

std::string zipped(const Files& arrays) {
  std::string bytes(1 << 14, '\0');
  std::size_t size = 0;
  archive* zip = archive_write_new();
  archive_write_set_format_zip(zip);
  archive_write_open_memory(zip, bytes.data(), bytes.size(), &size);
  for (const auto& [name, array] : arrays) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, (name + ".npy").c_str());
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_size(entry, std::ssize(array));
    archive_write_header(zip, entry);
    archive_write_data(zip, array.data(), array.size());
    archive_entry_free(entry);
  }
  archive_write_free(zip);
  return bytes.substr(0, size);
}

// The features' third row is out of order and has a column twice.
Files gnn_benchmark() {
  return {{"adj_shape", npy({4, 4})},
          {"adj_indptr", npy({0, 1, 2, 3, 4})},
          {"adj_indices", npy({1, 2, 3, 0})},
          {"adj_data", npy("<f8", "4,", raw<double>({1, 2.5, 1, 0}))},
          {"attr_shape", npy({4, 2})},
          {"attr_indptr", npy({0, 1, 2, 5, 6})},
          {"attr_indices", npy({0, 1, 1, 0, 1, 1})},
          {"attr_data", npy({1, 2, 1, 3, 3, 5})},
          {"labels", npy("|i1", "4L,", "\2\12\12\2")},
          {"idx_train", npy({0})},
          {"idx_val", npy({1})},
          {"idx_test", npy({3, 2})}};
}

Files heterophilous() {
  return {{"node_features", npy("<f4", "4, 2", raw<float>({1, 0, 3, 0, 0, 2, 4, 5}), true)},
          {"node_labels", npy({0, 1, 1, 0})},
          {"edges", npy("<i8", "3, 2", raw<std::int64_t>({0, 1, 1, 2, 3, 2}))},
          {"train_masks", npy("|b1", "2, 4", "\1\0\0\0\0\1\1\0"s)},
          {"val_masks", npy("|b1", "2, 4", "\0\1\0\0\1\0\0\0"s)},
          {"test_masks", npy("|b1", "2, 4", "\0\0\1\1\0\0\0\1"s)}};
}

DataSource write_npz(const Scratch& scratch, Files arrays, const Files& changes = {}) {
  for (const auto& [name, array] : changes) arrays[name] = array;
  return {scratch.write("tiny.npz", zipped(arrays))};
}

TEST_CASE("npz: the gnn-benchmark layout") {
  const Scratch scratch;
  const Dataset dataset = load_dataset(write_npz(scratch, gnn_benchmark(), {{"names", npy("|O", "", "pickled")}}));
  check_is_sample(dataset);
  CHECK(dataset.name == "tiny");
  CHECK(dataset.class_names == std::vector<std::string>{"2", "10"});
  CHECK(std::get<Csr>(dataset.features).indices == std::vector{0, 1, 0, 1, 1});
  for (const char* note : {"Ignored the edge weights", "Added up 1 repeated value", "Ignored the arrays \"names\""}) {
    CHECK(has_note(dataset, note));
  }
}

TEST_CASE("npz: dense attributes, an unknown label and no split") {
  Files arrays = gnn_benchmark();
  std::erase_if(arrays,
                [](const auto& array) { return array.first.starts_with("attr") || array.first.starts_with("idx"); });
  const Dataset dataset = load_dataset(
      write_npz(Scratch(), arrays, {{"attr_matrix", npy("|u1", "4, 1", "\1\2\3\4")}, {"labels", npy({0, -1, 1, 0})}}));
  CHECK(dense_features(dataset) == Matrix{4, 1, {1, 2, 3, 4}});
  CHECK(dataset.labels == std::vector{0, kUnlabelled, 1, 0});
  CHECK(dataset.split.train == std::vector{0, 2, 3});
}

TEST_CASE("npz: the heterophilous-graphs layout") {
  const Dataset dataset = load_dataset(write_npz(Scratch(), heterophilous()));
  check_is_sample(dataset);
  CHECK(has_note(dataset, "first of 2 splits"));
}

TEST_CASE("npz: an adjacency file replaces the edges") {
  const Scratch scratch;
  DataSource source = write_npz(scratch, heterophilous());
  Files matrix{
      {"shape", npy({4, 4})}, {"indptr", npy({0, 1, 1, 1, 2})}, {"indices", npy({3, 0})}, {"data", npy({1, 1})}};
  source.adjacency = scratch.write("other.npz", zipped(matrix));
  CHECK(load_dataset(source).graph.edges() == std::vector<Edge>{{0, 3}});
  check_refusal({source.adjacency}, "other.npz: holds only edges");
  matrix["shape"] = npy({4, 5});
  scratch.write("other.npz", zipped(matrix));
  check_refusal(source, "other.npz: is a 4 x 5 matrix, but the data has 4 nodes");
}

TEST_CASE("npz: inconsistent arrays are refused") {
  const Scratch scratch;
  const auto check = [&](const std::string& name, const std::string& array, std::string_view expected) {
    check_refusal(write_npz(scratch, gnn_benchmark(), {{name, array}}), expected);
  };
  check("labels", npy({0, 1, 1}), "tiny.npz: has 4 nodes but 3 labels");
  check("labels", npy("<f4", "4,", raw<float>({0, 0.5, 1, 0})), "holds 0.5 where a whole number");
  check("labels", npy(">i4", "4,", raw<int>({0, 0, 0, 0})), "has the type \">i4\"");
  check("labels", npy("<i8", "2000000000,", "short"), "has 5 bytes where its shape (2000000000) needs 16000000000");
  check("labels", npy("<i8", "100000, 100000", ""), "an array holds from 0 to 2147483646 values");
  check("labels", npy({0, 1, 1, -1}), "node \"3\" is in test but has no label");
  check("adj_shape", npy({2000000000, 2000000000}), "its offsets do not fit");
  check("adj_indices", npy({1, 2, 4, 0}), "holds the index 4, outside 0 to 3");
  check("attr_shape", npy({4, 2000000000}), "has 2000000000 features, and the limit is");
  check("attr_data", npy("<f4", "6,", raw<float>({1, NAN, 1, 1, 1, 1})), "node \"1\" has a feature that is nan");
  check("attr_matrix", npy("|u1", "1, 1", "\1"), "has 4 nodes but features for 1");
  check("idx_val", npy({0}), "node 0 is in train and again in val");
  check("idx_val", npy({4}), "val lists node 4, but nodes are numbered 0 to 3");
}

TEST_CASE("npz: damage is survived") {
  for (const Files& arrays : {gnn_benchmark(), heterophilous()}) {
    sweep_file({{"tiny.npz", zipped(arrays)}}, "tiny.npz", "tiny.npz");
  }
  // Damage from before zipping has a good checksum.
  const Scratch scratch;
  for (const char* name : {"edges", "node_features", "train_masks"}) {
    sweep(heterophilous().at(name), "tiny.npz",
          [&](const std::string& bytes) { return write_npz(scratch, heterophilous(), {{name, bytes}}); });
  }
}

TEST_CASE("npz: written matrices read back, from fixed bytes") {
  const Matrix weights{2, 3, {1, -2, 3.5, 4, 5, 6}};
  const std::string bytes = npz_bytes({{"weights", npy_bytes(weights)}, {"empty", npy_bytes(Matrix::zeros(0, 4))}});
  CHECK(bytes.find("\x93NUMPY\1\0v\0{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }"s) !=
        std::string::npos);
  CHECK(bytes.substr(10, 4) == "\0\0!\0"s);  // zip's earliest time, not the present
  const Scratch scratch;
  Npz npz(scratch.write("weights.npz", bytes));
  CHECK(npz.matrix("weights") == weights);
  CHECK(npz.matrix("empty") == Matrix::zeros(0, 4));
  CHECK_THROWS_AS(npz.matrix("bias"), InputError);

  std::string damaged = bytes;
  damaged[bytes.find(raw(weights.values))] ^= 1;
  CHECK_THROWS_AS(Npz(scratch.write("weights.npz", damaged)), InputError);
}

std::string pickled(const std::string& value) { return "\x80\2" + value + "."; }

std::string pickled_text(const std::string& text) { return "T"s + raw<int>({static_cast<int>(text.size())}) + text; }

std::string pickled_integers(const std::vector<int>& values) {
  std::string result;
  for (const int value : values) result += "J"s + raw<int>({value});
  return result;
}

std::string pickled_array(const std::vector<int>& values, int columns = 0) {
  const auto size = static_cast<int>(values.size());
  return "cnumpy.core.multiarray\n_reconstruct\ncnumpy\nndarray\n\x85R(K\1(" +
         pickled_integers(columns == 0 ? std::vector{size} : std::vector{size / columns, columns}) +
         "tcnumpy\ndtype\nU\2i4\x85R(K\3U\1<tb\x89" + pickled_text(raw(values)) + "tb";
}

std::string pickled_csr(const std::vector<int>& offsets, const std::vector<int>& indices,
                        const std::vector<int>& values) {
  return "cscipy.sparse.csr\ncsr_matrix\n)\x81}(U\6_shapeK\2K\2\x86U\6indptr" + pickled_array(offsets) + "U\7indices" +
         pickled_array(indices) + "U\4data" + pickled_array(values) + "ub";
}

Files planetoid() {
  return {{"ind.tiny.graph", pickled("ccollections\ndefaultdict\nc__builtin__\nlist\n\x85R("
                                     "K\0]K\1q\1aK\1](K\0K\2eK\2](h\1K\3eK\3]K\2au"s)},
          {"ind.tiny.allx", pickled(pickled_csr({0, 1, 2}, {0, 1}, {1, 2}))},
          {"ind.tiny.tx", pickled(pickled_csr({0, 1, 3}, {1, 0, 1}, {5, 3, 4}))},
          {"ind.tiny.y", pickled(pickled_array({1, 0}, 2))},
          {"ind.tiny.ally", pickled(pickled_array({1, 0, 0, 1}, 2))},
          {"ind.tiny.ty", pickled(pickled_array({1, 0, 0, 1}, 2))},
          {"ind.tiny.test.index", "3\n2\n"}};
}

TEST_CASE("Planetoid: test rows go where test.index says") {
  check_is_sample(load_dataset(write_all(Scratch(), planetoid())));
}

TEST_CASE("Planetoid: foreign and inconsistent files are refused") {
  const Scratch scratch;
  const auto check = [&](const std::string& part, const std::string& bytes, std::string_view expected) {
    const DataSource source = write_all(scratch, planetoid());
    scratch.write("ind.tiny." + part, bytes);
    check_refusal(source, expected);
  };
  check("y", pickled("cdatetime\ndate\n)R"), "ind.tiny.y: names the Python global \"datetime.date\"");
  check("y", pickled("\x8c\10datetime\x8c\4date\x93"), "names the Python global \"datetime.date\"");
  check("y", pickled("]q\1h\1a"), "ind.tiny.y: holds something else where a NumPy array should be");
  check("ty", pickled(pickled_array({1, 1, 0, 1}, 2)), "ind.tiny.ty: row 0 is not a one-hot label");
  check("ty", pickled(pickled_array({1, 0}, 2)), "are not of one data set");
  check("test.index", "3\n", "ind.tiny.test.index: lists 1 node, but tx has 2 rows");
  check("test.index", "3\n2\n9", "ind.tiny.test.index, line 3: \"9\" is not a node from 2 to 3");
  check("test.index", "3\n3\n", "node 3 is in test and again in test");
}

TEST_CASE("Planetoid: damage is survived") {
  for (const auto& [name, bytes] : planetoid()) sweep_file(planetoid(), name, "ind.tiny.");
}

enum MatType { kInt8 = 1, kUint8 = 2, kInt32 = 5, kUint32 = 6, kDouble = 9, kMatrix = 14, kCompressed = 15 };
enum MatClass { kCellClass = 1, kSparseClass = 5, kDoubleClass = 6 };

std::string mat_element(MatType type, const std::string& bytes) {
  const std::string padding(type == kCompressed ? 0 : (8 - bytes.size() % 8) % 8, '\0');
  return raw<int>({type, static_cast<int>(bytes.size())}) + bytes + padding;
}

std::string mat_variable(const char* name, MatClass kind, const std::vector<int>& shape, const std::string& data) {
  return mat_element(kMatrix, mat_element(kUint32, raw<int>({kind, 4})) + mat_element(kInt32, raw(shape)) +
                                  mat_element(kInt8, name) + data);
}

std::string mat_compressed(const std::string& variable) {
  std::vector<Bytef> bytes(compressBound(variable.size()));
  uLongf size = bytes.size();
  compress(bytes.data(), &size, reinterpret_cast<const Bytef*>(variable.data()), variable.size());
  return mat_element(kCompressed, raw(bytes).substr(0, size));
}

Files mat_variables() {
  return {{"Attributes", mat_variable("Attributes", kDoubleClass, {4, 2},
                                      mat_element(kDouble, raw<double>({1, 0, 3, 0, 0, 2, 4, 5})))},
          {"Label", mat_variable("Label", kDoubleClass, {4, 1}, mat_element(kUint8, "\1\2\2\1"))},
          {"Network", mat_variable("Network", kSparseClass, {4, 4},
                                   mat_element(kInt32, raw<int>({0, 1, 2, 0})) +  // one spare, as MATLAB leaves
                                       mat_element(kInt32, raw<int>({0, 0, 1, 2, 3})) +
                                       mat_element(kDouble, raw<double>({1, 1, 1})))}};
}

Files mat_files(bool compressed, const Files& changes = {}) {
  Files variables = mat_variables();
  for (const auto& [name, variable] : changes) variables[name] = variable;
  std::string bytes = fmt::format("{:124}", "MATLAB 5.0 MAT-file") + "\0\1IM"s;
  for (const auto& [name, variable] : variables) bytes += compressed ? mat_compressed(variable) : variable;
  return {
      {"Tiny.mat", bytes},
      {"tiny_tvt_nids.pkl", pickled("]("s + pickled_array({0}) + pickled_array({1}) + pickled_array({3, 2}) + "e")}};
}

TEST_CASE("MAT: plain and compressed, with the split beside it") {
  for (const bool compressed : {false, true}) {
    const Dataset dataset = load_dataset(write_all(Scratch(), mat_files(compressed)));
    check_is_sample(dataset);
    CHECK(dataset.class_names == std::vector<std::string>{"1", "2"});
  }
}

TEST_CASE("MAT: every truncation and every changed compressed byte is noticed") {
  const Scratch scratch;
  const Files files = mat_files(true);
  const DataSource source = write_all(scratch, files);
  const std::string& bytes = files.at("Tiny.mat");
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    scratch.write("Tiny.mat", bytes.substr(0, size));
    check_refusal(source, "Tiny.mat");
    std::string changed = bytes;
    changed[size] ^= 1;
    scratch.write("Tiny.mat", changed);
    if (refusal(source).empty()) check_is_sample(load_dataset(source));
  }
}

TEST_CASE("MAT: false sizes and other contents are refused") {
  const Scratch scratch;
  const auto check = [&](const char* name, const std::string& variable, std::string_view expected) {
    check_refusal(write_all(scratch, mat_files(false, {{name, variable}})), expected);
  };
  const std::string four_values = mat_element(kUint8, "\1\2\2\1");
  check("Label", mat_variable("Label", kDoubleClass, {2000000000, 1}, four_values),
        "Tiny.mat: is cut short or damaged");
  check("Label", mat_variable("Label", kDoubleClass, {2, 2}, four_values), "variable Label: is not a dense vector");
  check("Label", mat_variable("Class", kDoubleClass, {4, 1}, four_values), "has no variable Label");
  check("Attributes", mat_variable("Attributes", kDoubleClass, {1, 4}, four_values),
        "has 1 row, but Label has 4 nodes");
  check("Names", mat_variable("Names", kCellClass, {2000000000, 1}, ""), "holds a cell array");
}

TEST_CASE("MAT: damage is survived") {
  sweep_file(mat_files(false), "Tiny.mat", "Tiny.mat");
  sweep_file(mat_files(false), "tiny_tvt_nids.pkl", "tiny_tvt_nids.pkl");
  // Damage from before compression has a good checksum.
  const Scratch scratch;
  for (const auto& variable : mat_variables()) {
    sweep(variable.second, "Tiny.mat",
          [&](const std::string& bytes) { return write_all(scratch, mat_files(true, {{variable.first, bytes}})); });
  }
}

}  // namespace
}  // namespace gda::test
