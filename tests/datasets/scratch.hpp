#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>

#include "core/error.hpp"
#include "datasets/load.hpp"

namespace gda::test {

// A folder that lives as long as a test.
class Scratch {
 public:
  Scratch() {
    std::string pattern = std::filesystem::temp_directory_path() / "gda-XXXXXX";
    REQUIRE(mkdtemp(pattern.data()) != nullptr);
    folder_ = pattern;
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  std::string folder() const { return folder_; }
  std::filesystem::path write(const std::string& name, std::string_view bytes) const {
    std::filesystem::path file = folder_ / name;
    std::filesystem::create_directories(file.parent_path());
    std::filesystem::remove(file);  // overwriting makes some file systems flush
    std::ofstream(file, std::ios::binary) << bytes;
    return file;
  }

 private:
  std::filesystem::path folder_;
};

class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::string& value) : name_(name) {
    if (const char* before = std::getenv(name)) before_ = before;
    setenv(name, value.c_str(), 1);
  }
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;
  ~ScopedVariable() { before_ ? setenv(name_, before_->c_str(), 1) : unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> before_;
};

// Empty if the data loads.
inline std::string refusal(const DataSource& source) {
  try {
    load_data(source);
    return "";
  } catch (const InputError& error) {
    return error.what();
  }
}

inline void check_refusal(const DataSource& source, std::string_view expected) {
  const std::string message = refusal(source);
  CHECK_MESSAGE(message.find(expected) != std::string::npos, "expected <", expected, "> in <", message, ">");
}

inline bool has_note(const Dataset& dataset, std::string_view part) {
  return std::ranges::any_of(dataset.notes, [&](const auto& note) { return note.find(part) != std::string::npos; });
}

inline Matrix dense_features(const Dataset& dataset) {
  const auto* sparse = std::get_if<Csr>(&dataset.features);
  return sparse == nullptr ? std::get<Matrix>(dataset.features) : to_dense(*sparse);
}

}  // namespace gda::test
