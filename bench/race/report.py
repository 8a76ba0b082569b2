"""Turns the race's nanoseconds into ratios. A ratio above 1 means that h5slab is faster."""

import csv
import sys
from statistics import geometric_mean

LIBRARIES = ("hdf5", "mpich", "openmpi")
CONTENDERS = ("loop", *LIBRARIES, "h5slab")


def group(heat: dict[str, str], heats: list[dict[str, str]]) -> str:
    if heat["operation"] not in ("gather", "scatter"):
        return "threads" if heat["operation"] == "gather2t" else "build"
    if "tiny" in heat["workload"]:
        return "tiny"
    copies = {other["workload"] for other in heats if other["operation"] == "scatter"}
    return "copy" if heat["workload"] in copies else "convert"


def print_slowdowns(heats: list[dict[str, str]]) -> None:
    alone = {heat["workload"]: heat for heat in heats if heat["operation"] == "gather"}
    for heat in heats:
        if heat["operation"] == "gather2t":
            one = alone[heat["workload"]]
            cells = [
                f"{who} {float(heat[who]) / float(one[who]):.2f}"
                for who in CONTENDERS
                if "-" not in (heat[who], one[who])
            ]
            print(f"time of two threads over one, {heat['workload']}:", ", ".join(cells))


def ratio(heat: dict[str, str], rivals: tuple[str, ...]) -> float | None:
    times = [float(heat[rival]) for rival in rivals if heat[rival] != "-"]
    return min(times) / float(heat["h5slab"]) if times and heat["h5slab"] != "-" else None


def main() -> None:
    heats = list(csv.DictReader(sys.stdin, delimiter="\t"))
    ratios: dict[tuple[str, str], list[tuple[float, str]]] = {}
    print(f"{'ns per call':32}", *(f"{name:>11}" for name in (*CONTENDERS, "x library", "x loop")))
    for heat in heats:
        name = f"{heat['workload']} {heat['operation']}"
        cells = [heat[who] if heat[who] == "-" else f"{float(heat[who]):.0f}" for who in CONTENDERS]
        for rival, rivals in (("best library", LIBRARIES), ("loop", ("loop",))):
            value = ratio(heat, rivals)
            cells.append("-" if value is None else f"{value:.2f}")
            if value is not None:
                ratios.setdefault((group(heat, heats), rival), []).append((value, name))
        print(f"{name:32}", *(f"{cell:>11}" for cell in cells))
    print_slowdowns(heats)
    for (kind, rival), values in sorted(ratios.items()):
        mean = geometric_mean(value for value, _ in values)
        worst, where = min(values)
        print(f"{kind} against {rival}: mean {mean:.2f}, worst {worst:.2f} ({where})")


if __name__ == "__main__":
    main()
