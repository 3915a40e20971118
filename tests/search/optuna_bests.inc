// Written by optuna_bests.py with Optuna 5.1.0: trials, mean best cost, standard error.
{30, 5.808, 0.062},
{100, 4.557, 0.038},
