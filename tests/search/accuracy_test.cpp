#include "api/commands.hpp"
#include "cpu/device.hpp"
#include "datasets/load.hpp"
#include "tests/support/real_data.hpp"

namespace gda {
namespace {

TEST_SUITE("real_data") {
  TEST_CASE("plain GCN is within 1.5 points of its published accuracy, or above") {
    struct Published {
      const char* data;
      double accuracy;
    };
    for (const Published published :
         {Published{"cora", 0.815}, {"citeseer", 0.703}, {"pubmed", 0.79}, {"flickr", 0.612}}) {
      CAPTURE(published.data);
      const Dataset dataset = load_dataset({test::real_data(published.data)});
      Progress quiet;
      const TrainReport report =
          train(*open_cpu(0), dataset, Policy::uniform(dataset.graph.node_count()), {.seeds = 6}, quiet);
      CHECK(report.evaluation.test.mean() > published.accuracy - 0.015);
    }
  }
}

}  // namespace
}  // namespace gda
