#include "tests/programs/shell.hpp"

namespace gda::test {
namespace {

const std::string kBrief = "gdarun search demo --budget 12 --epochs 40 --seeds 3";

// Makes a test run once for each recipe.
std::string brief_search() {
  std::string command = kBrief;
  SUBCASE("best") {}
  SUBCASE("paper") { command += " --recipe paper"; }
  return command;
}

bool contains(const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; }

TEST_CASE("search reports its scores and writes the same bytes for any number of threads") {
  const Shell shell;
  const std::string search = brief_search();
  const nlohmann::json report = shell.json(search + " --threads 1 --out 1");
  for (const char* model : {"plain", "augmented"}) {
    for (const char* part : {"val", "test"}) {
      const nlohmann::json& score = report.at(model).at(part);
      const auto runs = score.at("runs").get<std::vector<double>>();
      REQUIRE(runs.size() == 3);
      const double mean = (runs[0] + runs[1] + runs[2]) / 3;
      CHECK(score.at("mean") == doctest::Approx(mean));
      CHECK(score.at("std") ==
            doctest::Approx(std::hypot(runs[0] - mean, runs[1] - mean, runs[2] - mean) / std::sqrt(2)));
    }
  }
  CHECK(report.at("trainings") <= 12);
  CHECK(report.at("seconds") > 0);

  for (const std::string threads : {"2", "5"}) {
    shell.json(fmt::format("{0} --threads {1} --out {1}", search, threads));
    for (const char* file : {"/policy.json", "/predictions.csv", "/edits.csv", "/weights.npz", "/trials.jsonl"})
      CHECK_MESSAGE((shell.read(threads + file) == shell.read(std::string("1") + file)), file);
  }
  shell.json(search + " --seed 1 --out other");
  CHECK((shell.read("other/trials.jsonl") != shell.read("1/trials.jsonl")));
}

TEST_CASE("training with a search's policy repeats its result") {
  const Shell shell;
  const nlohmann::json searched = shell.json(brief_search() + " --out found");
  REQUIRE(searched.at("augmented") != searched.at("plain"));
  const nlohmann::json trained = shell.json("gdarun train demo --policy found --epochs 40 --seeds 3 --out again");
  CHECK(trained.at("test") == searched.at("augmented").at("test"));
  CHECK(trained.at("ms_per_epoch") > 0);
  CHECK((shell.read("again/predictions.csv") == shell.read("found/predictions.csv")));
  CHECK(shell.json("gdarun train demo --epochs 40 --seeds 3").at("test") == searched.at("plain").at("test"));
}

TEST_CASE("the model's and the method's options reach the run") {
  const Shell shell;
  const nlohmann::json report = shell.json(
      "gdarun train --method GAugM --set add=0.1 demo --trials 3 --model gat --layers 3 --hidden 24 --heads 2 --epochs "
      "5 "
      "--learning-rate 0.02 --weight-decay 0 --dropout 0.1 --metric f1 --out run");
  nlohmann::json settings = report.at("settings");
  CHECK(settings.at("method_settings").at("add") == 0.1);
  settings.erase("method_settings");
  CHECK(settings == nlohmann::json::parse(R"({"model": "gat", "metric": "f1", "layers": 3, "hidden": 24, "heads": 2,
      "bases": 0, "epochs": 5, "learning_rate": 0.02, "weight_decay": 0, "dropout": 0.1, "seed": 0, "seeds": 1,
      "method": "gaugm"})"));
  CHECK(report.at("trials").size() == 3);
  CHECK(shell.has("run/policy.json"));
  shell.json("gdarun train demo --method flag --set step=0.01 --epochs 2 --out run --overwrite");
  CHECK(!shell.has("run/policy.json"));
}

TEST_CASE("results go to stdout, and the device and progress to stderr") {
  const Shell::Result result = Shell().run(kBrief);
  CHECK(result.status == 0);
  CHECK(contains(result.out, "augmented"));
  CHECK(contains(result.out, "±"));
  CHECK(contains(result.err, "device: cpu"));
  CHECK(contains(result.err, "augmenting"));
  CHECK(!contains(result.err, "\r"));
}

TEST_CASE("Ctrl-C leaves a run folder") {
  const Shell shell;
  const nlohmann::json report =
      shell.json("timeout --foreground --preserve-status -s INT 2 gdarun search demo --budget 1e6 --out run");
  CHECK(report.at("interrupted") == true);
  CHECK(shell.has("run/predictions.csv"));
}

TEST_CASE("an earlier run is lost only on request") {
  const Shell shell;
  shell.json(kBrief);
  const std::string first = shell.read("runs/demo/run.json");
  shell.json(kBrief);
  CHECK(shell.has("runs/demo-2/run.json"));
  shell.check_refusal(kBrief + " --out runs/demo", "--overwrite");
  shell.check_refusal(kBrief + " --out runs/demo --overwrite --communities 1024 --split absent.json", "absent.json");
  CHECK(shell.read("runs/demo/run.json") == first);

  shell.write("runs/demo/notes.txt", "mine");
  shell.json("gdarun train demo --epochs 2 --out runs/demo --overwrite");
  CHECK(!shell.has("runs/demo/trials.jsonl"));
  CHECK(shell.read("runs/demo/notes.txt") == "mine");
}

TEST_CASE("predictions carry the user's ids and class names, as text") {
  const Shell shell;
  shell.write("own/nodes.csv",
              "id,label,split,x\n=a,@up,train,1\nb,down,train,-1\n\"c,d\",@up,val,2\ne,down,val,-2\n007,,,3\n");
  shell.write("own/edges.csv", "source,target\n=a,\"c,d\"\nb,e\n");
  const nlohmann::json info = shell.json("gdarun info own");
  CHECK((std::vector{info.at("nodes"), info.at("edges"), info.at("features"), info.at("classes")} ==
         std::vector<nlohmann::json>{5, 2, 1, 2}));
  CHECK(shell.json("gdarun train own --out run").at("test").is_null());
  const std::string predictions = shell.read("run/predictions.csv");
  CHECK(predictions.starts_with("id,label,confidence\n'=a,'@up,"));
  for (const char* row : {"\nb,down,", "\n\"c,d\",'@up,", "\n007,'@up,"})
    CHECK_MESSAGE(contains(predictions, row), row);
}

TEST_CASE("bad usage exits with 2 and names the cause") {
  const Shell shell;
  shell.check_refusal("gdarun", "command");
  shell.check_refusal("gdarun search", "DATA");
  shell.check_refusal("gdarun search absent", "absent");
  shell.check_refusal("gdarun train demo --device cuda", "no GPU");
  shell.check_refusal("gdarun train demo --epochs 0", "--epochs");
  shell.check_refusal("gdarun train demo --seed -1", "--seed");
  shell.check_refusal("gdarun train demo --method dropedge --rate 20", "from 0 to 0.99");
  shell.check_refusal("gdarun train demo --method dropedge --rate 0.125", "multiple of 0.01");
  shell.check_refusal("gdarun train demo --rate 0.2", "--method");
  shell.check_refusal("gdarun train demo --method gaugm --set rate=0.2", "add, remove");
  shell.check_refusal("gdarun train demo --method gaugm --set add", "needs a number");
  shell.check_refusal("gdarun train demo --model rgcn", "typed edges");
  shell.check_refusal("gdarun train demo --model gat --hidden 100", "8 heads");
  shell.check_refusal("gdarun train demo --heads 2", "--model gat");
  shell.check_refusal("gdarun train demo --metric auc", "two classes");
  shell.check_refusal("gdarun search demo --operations add,shuffle", "attr_mask");
  shell.check_refusal("gdarun search demo --recipe paper --operations drop_node", "--recipe best");
  shell.check_refusal("gdarun search demo --budget nan", "--budget");
  shell.write("one/nodes.csv", "id,label\n1,a\n2,a\n3,a\n");
  shell.write("one/edges.csv", "source,target\n1,2\n");
  shell.check_refusal("gdarun search one", "two or more");
  CHECK(!shell.has("runs/one"));
}

TEST_CASE("doctor says why there is no GPU") {
  const nlohmann::json report = Shell().json("gdarun doctor");
  CHECK(report.at("gpu").is_null());
  CHECK(!report.at("gpu_absent").get<std::string>().empty());
  CHECK(report.at("healthy") == true);
}

}  // namespace
}  // namespace gda::test
