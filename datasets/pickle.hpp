// Reads the data in a Python pickle (protocols 2 to 4) and executes nothing: a call is only recorded, with its
// arguments and state, and a global that arrays, CSR matrices and dicts of lists do not need is refused.
#pragma once

#include <deque>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "datasets/array.hpp"

namespace gda {

class Pickle {
 public:
  enum class Kind { kNone, kInteger, kText, kSequence, kDict, kGlobal, kObject };

  struct Value {
    Kind kind = Kind::kNone;
    int integer = 0;
    std::string_view text;            // of a string, or the name of a global or of an object's maker
    std::vector<const Value*> items;  // a dict's alternate between key and value; an object has its argument tuple
    const Value* state = nullptr;
  };

  explicit Pickle(const std::filesystem::path& file);
  Pickle(const Pickle&) = delete;
  Pickle& operator=(const Pickle&) = delete;

  const std::string& origin() const { return origin_; }
  std::size_t byte_count() const { return bytes_.size(); }
  const Value& root() const { return *root_; }

  // Each refuses a value of another kind.
  int integer(const Value& value) const;
  std::span<const Value* const> sequence(const Value& value, int least_size = 0) const;
  std::span<const Value* const> dict(const Value& value) const;
  Array array(const Value& value) const;
  Csr csr(const Value& value, Notes& notes) const;

 private:
  void expect(bool holds, std::string_view what) const;
  const Value& state(const Value& value, std::string_view maker, std::string_view what) const;

  std::string origin_;
  std::string bytes_;
  std::deque<Value> values_;  // owns them all, so cycles and deep nesting need no care
  const Value* root_;
};

}  // namespace gda
