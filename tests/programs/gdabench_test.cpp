#include "tests/programs/shell.hpp"

namespace gda::test {

TEST_CASE("gdabench runs the benchmarks that its filter names") {
  const Shell shell;
  const nlohmann::json report = shell.json("gdabench 'epoch/plain|kernel/policy/.*/Spmm' --benchmark_min_time=0.001");
  CHECK(report.at("context").at("data") == "demo");
  REQUIRE(report.at("benchmarks").size() > 3);
  CHECK(report.at("benchmarks").front().at("name").get<std::string>().starts_with("kernel/policy/"));
  CHECK(report.at("benchmarks").back().at("seconds_per_epoch") > 0);
  CHECK(shell.run("gdabench no-such-name").status == 2);
}

}  // namespace gda::test
