#!/usr/bin/env python3
"""Times an epoch (a training step plus validation) of gdarun and of tuned PyTorch Geometric, and prints the ratios.

The two take turns, and each figure is the median of its repeats. The peer reports its median epoch; gdarun's figure is
its whole training over the epochs, so it includes initialising and the final prediction.

Example: python bench/compare.py ../shared/datasets/{cora,citeseer,pubmed,flickr}
"""

import argparse
import json
import statistics
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def ms_per_epoch(command: list[str]) -> float:
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        sys.exit(f"{' '.join(command)} failed:\n{result.stderr}")
    return float(json.loads(result.stdout)["ms_per_epoch"])


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, nargs="+", help="data sets that both programs read")
    parser.add_argument("--gdarun", type=Path, default=ROOT / "build/gdarun")
    parser.add_argument("--peer", type=Path, default=ROOT.parent / "shared/peers/torch_peer.py")
    parser.add_argument(
        "--model", choices=["gcn", "gat", "rgcn"], default="gcn", help="rgcn's peer is torch_backbones.py"
    )
    parser.add_argument("--bases", type=int, default=0, help="of rgcn")
    parser.add_argument("--peer-epochs", type=int, default=200, help="enough for a steady median")
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--drop-edge", type=float, default=0.0, metavar="RATE")
    parser.add_argument("--seeds", type=int, default=1, help="gdarun's population; the peer trains one model at a time")
    parser.add_argument("--repeats", type=int, default=3)
    return parser.parse_args()


def main() -> None:
    args = parse_arguments()
    both = [f"--model={args.model}", f"--threads={args.threads}"]
    device = f"--device={args.device}"
    if args.model == "rgcn":
        if args.device != "cpu" or args.drop_edge:
            sys.exit("rgcn's peer runs on the CPU, without --drop-edge")
        both.append(f"--bases={args.bases}")
        peer = [str(ROOT / "bench/torch_backbones.py")]
    else:
        peer = [str(args.peer), "--style=tuned", device]
    ours = [str(args.gdarun.resolve()), "train", "--json", f"--seeds={args.seeds}", device, *both]
    peer = [sys.executable, *peer, f"--epochs={args.peer_epochs}", *both]
    if args.drop_edge:
        ours += ["--method=dropedge", f"--rate={args.drop_edge}"]
        peer += [f"--drop-edge={args.drop_edge}"]

    print(f"{'data':<16}{'PyG ms':>10}{'gda ms':>10}{'ratio':>8}")
    ratios = []
    for data in args.data:
        turns = [[ms_per_epoch([*command, str(data)]) for command in (peer, ours)] for _ in range(args.repeats)]
        peer_ms, our_ms = map(statistics.median, zip(*turns, strict=True))
        ratios.append(peer_ms / our_ms)
        print(f"{data.name:<16}{peer_ms:>10.2f}{our_ms:>10.3f}{ratios[-1]:>8.1f}", flush=True)
    print(f"{'geometric mean':<36}{statistics.geometric_mean(ratios):>8.1f}")


if __name__ == "__main__":
    main()
