// NumPy's .npz: a zip archive of .npy arrays.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "core/matrix.hpp"
#include "datasets/array.hpp"

namespace gda {

// Reads and checksums the whole file at once. Pickled objects in it are never decoded.
class Npz {
 public:
  explicit Npz(const std::filesystem::path& file);

  bool contains(const std::string& name) const { return members_.contains(name); }
  // Valid while this object lives.
  Array array(const std::string& name);
  Matrix matrix(const std::string& name) { return array(name).matrix(); }
  // The names that array() has not been asked for.
  std::vector<std::string> unread() const;

 private:
  struct Member {
    std::string bytes;
    bool was_read = false;
  };

  std::string origin_;
  std::map<std::string, Member> members_;
};

std::string npy_bytes(const Matrix& matrix);
std::string npy_bytes(const std::vector<float>& values);
std::string npy_bytes(const std::vector<int>& values);
std::string npy_bytes(const std::string& bytes);

// Names, each with its npy_bytes.
using NpyArrays = std::vector<std::pair<std::string, std::string>>;

// Uncompressed, with no time or owner recorded: equal arrays give equal bytes.
std::string npz_bytes(const NpyArrays& arrays);

}  // namespace gda
