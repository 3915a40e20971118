#include "rl/best/climb.hpp"

#include "rl/best/optimise.hpp"

namespace gda {
namespace {

constexpr double kPromising = 0.5;  // standard errors

struct Standing {
  Policy policy;
  Mark mark;
};

struct Opening {
  const Axis* axis = nullptr;
  NamedValues values;
  Gain gain;

  // Other edges change which nodes are right for every seed alike, so their luck does not wash out in a race.
  bool is_promising() const {
    return gain.exceeds(axis->operation != nullptr && axis->operation->edits_edges() ? 2 * kPromising : kPromising);
  }
};

class Climb {
 public:
  Climb(const Contest& contest, const Space& space, Standing start)
      : contest_(contest), space_(space), best_(std::move(start)) {}

  // Each round tries every opening that has done no harm yet, and then the best few together. Rounds after the first
  // end when the judge has spent that share.
  void open(double until) {
    std::vector<Opening> openings;
    for (const Axis& axis : space_.axes) {
      for (const NamedValues& values : axis.openings) openings.push_back({&axis, values});
    }
    while (true) {
      std::erase_if(openings, [&](const Opening& opening) {
        const bool is_taken =
            opening.axis->augments() && space_.value(best_.policy, *opening.axis) != opening.axis->usual;
        return is_taken || opening.gain.mean < -opening.gain.error ||
               space_.moved(best_.policy, opening.values) == best_.policy;
      });
      std::vector<Policy> policies;
      for (const Opening& opening : openings) policies.push_back(space_.moved(best_.policy, opening.values));
      std::vector<Standing> tried = try_out(policies);
      openings.resize(tried.size());
      std::vector<Standing> rivals;
      for (std::size_t index = 0; index < tried.size(); ++index) {
        openings[index].gain = gain_of(tried[index].mark, best_.mark);
        if (!openings[index].is_promising()) continue;
        promising_.insert(openings[index].axis->name);
        rivals.push_back(std::move(tried[index]));
      }
      if (rivals.empty()) return;
      std::ranges::stable_sort(openings, std::greater(), [](const Opening& opening) { return opening.gain.mean; });
      std::ranges::move(try_out(combinations(openings)), std::back_inserter(rivals));
      best_ = std::ranges::max(rivals, {}, [](const Standing& one) { return one.mark.signal; });
      contest_.judge.allow(until);
    }
  }

  // The finalists, the likeliest first.
  std::vector<Policy> look_around() {
    constexpr int kReach = 2;
    constexpr int kMostIdleGenerations = 8;  // in a small space, all has been tried by then
    const std::vector<const Axis*> axes = live_axes();
    if (axes.empty()) return {best_.policy};
    const auto policy_at = [&](const GridPoint& point) {
      Policy policy = best_.policy;
      for (std::size_t at = 0; at < axes.size(); ++at) policy = space_.stepped(policy, *axes[at], point[at] - kReach);
      return policy;
    };
    std::vector<Standing> seen;
    int idle = 0;
    const auto objective = [&](const std::vector<GridPoint>& points) {
      std::vector<Policy> policies(points.size());
      std::ranges::transform(points, policies.begin(), policy_at);
      std::vector<double> scores;
      if (++idle > kMostIdleGenerations) return scores;
      for (Standing& one : try_out(policies)) {
        scores.push_back(100 * (one.mark.signal - best_.mark.signal));
        if (std::ranges::count(seen, one.policy, &Standing::policy) > 0) continue;
        seen.push_back(std::move(one));
        idle = 0;
      }
      return scores;
    };
    const auto favourite = optimise(contest_.searcher, contest_.device, static_cast<int>(axes.size()), 2 * kReach + 1,
                                    contest_.seed, objective);

    std::vector<Policy> finalists{best_.policy};
    if (favourite) finalists.push_back(policy_at(*favourite));
    std::ranges::stable_sort(seen, std::greater(), [](const Standing& one) { return one.mark.signal; });
    for (const Standing& one : seen) {
      if (finalists.size() < kFinalists && one.mark.signal > best_.mark.signal) finalists.push_back(one.policy);
    }
    return finalists;
  }

 private:
  static constexpr std::size_t kFinalists = 4;

  std::vector<Standing> try_out(const std::vector<Policy>& policies) const {
    std::vector<Standing> standings;
    for (Mark& mark : contest_.judge.mark(policies, contest_.trial_seeds(), &best_.mark))
      standings.push_back({policies[standings.size()], std::move(mark)});
    return standings;
  }

  // The best two, three and four of the promising ones. Where they differ, the better one has its way.
  std::vector<Policy> combinations(const std::vector<Opening>& best_first) const {
    constexpr std::size_t kMost = 4;
    std::vector<Policy> policies;
    NamedValues values;
    for (const Opening& opening : best_first) {
      if (!opening.is_promising() || policies.size() == kMost) continue;
      values.insert(opening.values.begin(), opening.values.end());
      policies.push_back(space_.moved(best_.policy, values));
    }
    return policies;
  }

  // Augmentations that are not in use and showed no promise stay off.
  std::vector<const Axis*> live_axes() const {
    std::vector<const Axis*> axes;
    for (const Axis& axis : space_.axes) {
      const bool serves = axis.setting != nullptr && best_.policy.uses(axis.setting->serves);
      const bool is_live = !axis.augments() || serves || promising_.contains(axis.name) ||
                           space_.value(best_.policy, axis) != axis.usual;
      if (is_live && axis.values.size() > 1) axes.push_back(&axis);
    }
    return axes;
  }

  const Contest& contest_;
  const Space& space_;
  Standing best_;
  std::set<std::string_view> promising_;
};

}  // namespace

Policy Contest::race(std::vector<Policy> finalists, double errors) const {
  constexpr int kMostSeeds = 4;
  if (std::ranges::count(finalists, finalists.front()) == std::ssize(finalists)) return finalists.front();
  std::vector<std::uint64_t> seeds = Random(seed, Stream::kRaceSeeds).seeds(kMostSeeds);
  while (seeds.size() > 1 && !judge.affords(finalists, seeds)) seeds.pop_back();
  std::vector<Mark> marks = judge.mark(finalists, seeds);
  if (marks.size() < finalists.size()) {
    marks.clear();
    for (const Policy& policy : finalists) {
      if (const auto known = judge.recall(policy))
        marks.push_back(*known);
      else if (!marks.empty())
        marks.push_back(marks.front());
      else
        break;
    }
  }
  if (marks.empty()) return finalists.front();
  const int best = best_of(marks);
  return finalists[gain_of(marks[best], marks.front()).exceeds(errors) ? best : 0];
}

Policy climb(const Contest& contest, const Space& space, const Policy& start, double until) {
  constexpr double kOpened = 0.4;
  constexpr double kSearched = 0.72;
  Judge& judge = contest.judge;
  const double from = judge.spent();
  // With little to spend, one whole round of openings is worth more than the searcher.
  judge.allow(std::lerp(from, until, kSearched));
  std::vector<Mark> first = judge.mark({&start, 1}, contest.trial_seeds());
  if (first.empty()) return start;
  Climb climb(contest, space, {start, std::move(first.front())});
  climb.open(std::lerp(from, until, kOpened));
  judge.allow(std::lerp(from, until, kSearched));
  std::vector<Policy> finalists = climb.look_around();
  finalists.insert(finalists.begin(), start);
  judge.allow(until);
  return contest.race(std::move(finalists), kLeastEvidence);
}

}  // namespace gda
