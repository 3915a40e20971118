#pragma once

#include <fmt/core.h>
#include <sys/wait.h>

#include <nlohmann/json.hpp>

#include "datasets/input.hpp"
#include "tests/datasets/scratch.hpp"

namespace gda::test {

// Runs the programs as a user would, in a folder of its own and with no GPU in sight.
class Shell : public Scratch {
 public:
  struct Result {
    int status = 0;
    std::string out;
    std::string err;
  };

  Result run(const std::string& command) const {
    const std::string line = fmt::format("cd '{}' && PATH='{}':$PATH CUDA_VISIBLE_DEVICES= {} >.out 2>.err", folder(),
                                         GDA_PROGRAMS, command);
    const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor): the test writes the line
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read(".out"), read(".err")};
  }
  nlohmann::json json(const std::string& command) const {
    const Result result = run(command + " --json");
    REQUIRE_MESSAGE(result.status == 0, command, ": ", result.err);
    return nlohmann::json::parse(result.out);
  }
  void check_refusal(const std::string& command, std::string_view cause) const {
    const Result result = run(command);
    INFO(command, ": ", result.err);
    CHECK(result.status == 2);
    CHECK(result.out.empty());
    CHECK(result.err.find(cause) != std::string::npos);
  }
  std::string read(const std::string& name) const { return read_file(std::filesystem::path(folder()) / name); }
  bool has(const std::string& name) const { return std::filesystem::exists(std::filesystem::path(folder()) / name); }
};

}  // namespace gda::test
