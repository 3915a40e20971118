"""Writes optuna_bests.inc: how well Optuna's TPE does on the function of searchers_test.cpp."""

import math
import statistics
from pathlib import Path

import optuna

OPTIMUM, SEEDS, CHECKPOINTS = (17, 62, 88, 40), 100, (30, 100)


def cost(trial):
    offsets = [trial.suggest_int(str(index), 0, 99) - best for index, best in enumerate(OPTIMUM)]
    return math.log(1 + sum(offset**2 + 20 * (1 - math.cos(offset)) for offset in offsets))


def main():
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    runs = []
    for seed in range(SEEDS):
        study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed, multivariate=False))
        study.optimize(cost, max(CHECKPOINTS))
        runs.append([trial.value for trial in study.trials])

    lines = [f"// Written by optuna_bests.py with Optuna {optuna.__version__}: trials, mean best cost, standard error."]
    for trials in CHECKPOINTS:
        bests = [min(run[:trials]) for run in runs]
        lines.append(f"{{{trials}, {statistics.mean(bests):.3f}, {statistics.stdev(bests) / SEEDS**0.5:.3f}}},")
    Path(__file__).with_suffix(".inc").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
