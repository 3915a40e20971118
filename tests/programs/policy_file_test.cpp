#include "tests/programs/shell.hpp"

namespace gda::test {
namespace {

// Version 1, as users have stored it. It must stay readable.
const std::string kPolicy =
    R"({"format": "gda-policy", "version": 1, "edge_seed": 0, "between": {"drop_edge": 0, "remove": 99},
  "communities": [{"drop_edge": 10, "attr_mask": 0, "add": 0, "remove": 0, "nodes": ["a", "b"]}, {"nodes": ["d", "c"]}]})";

struct FourNodes : Shell {
  FourNodes() {
    write("own/nodes.csv", "id,label,split\na,x,train\nb,x,val\nc,y,train\nd,y,val\n");
    write("own/edges.csv", "source,target\na,b\nc,d\na,c\nb,d\n");
  }
};

TEST_CASE("a stored policy is applied") {
  const FourNodes shell;
  shell.write("policy.json", kPolicy);
  shell.json("gdarun train own --policy policy.json --out run");
  const std::string edits = shell.read("run/edits.csv");
  CHECK((edits == "source,target,edit\na,c,remove\n" || edits == "source,target,edit\nb,d,remove\n"));
}

TEST_CASE("a policy's settings apply, unless an option says otherwise") {
  const FourNodes shell;
  shell.write("policy.json", R"({"format": "gda-policy", "version": 2, "edge_seed": 0, "between": {},
    "settings": {"dropout": 0.8, "epoch_factor": 2, "weight_decay": 0.001},
    "communities": [{"remove_unlike": 100, "consistency": 150, "nodes": ["a", "b", "c", "d"]}]})");
  const nlohmann::json settings =
      shell.json("gdarun train own --policy policy.json --weight-decay 0 --out run").at("settings");
  CHECK((std::vector<double>{settings.at("dropout"), settings.at("epochs"), settings.at("weight_decay")} ==
         std::vector<double>{0.8, 400, 0}));
  CHECK(shell.read("run/edits.csv") == "source,target,edit\na,b,remove\na,c,remove\nb,d,remove\nc,d,remove\n");
  CHECK(nlohmann::json::parse(shell.read("run/policy.json")) == nlohmann::json::parse(shell.read("policy.json")));
}

TEST_CASE("a policy that is damaged, or is for another graph, is refused") {
  struct Fault {
    std::string good, bad, cause;
  };
  const FourNodes shell;
  for (const Fault& fault : {Fault{"gda-policy", "other", "not a policy"},
                             {"\"version\": 1", "\"version\": 99", "upgrade"},
                             {"attr_mask", "attrmask", "unknown operation"},
                             {"10", "100", "0 to 99"},
                             {"\"remove\": 99", "\"add\": 99", "between"},
                             {"\"between\"", R"("settings": {"dropout": 1}, "between")", "0 to 0.99"},
                             {"\"between\"", R"("settings": {"drop": 0}, "between")", "unknown setting"},
                             {"10", "0.1", "whole percentage"},
                             {"\"d\"", "\"e\"", "is not in"},
                             {"\"d\"", "\"a\"", "already"},
                             {"\"d\", ", "", "no community"},
                             {"]}]}", "", "policy.json"}}) {
    shell.write("policy.json", std::string(kPolicy).replace(kPolicy.find(fault.good), fault.good.size(), fault.bad));
    shell.check_refusal("gdarun train own --policy policy.json", fault.cause);
  }
}

}  // namespace
}  // namespace gda::test
