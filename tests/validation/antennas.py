"""Compares wire antennas with NEC-2: `antennas.py FDTD [NAME ...]`. Lengths are in mm."""

import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

import numpy as np

CELL, MARGIN = 5.0, 20.0
FREQUENCIES = np.linspace(700, 1300, 61)  # MHz
TOP, BOTTOM = np.array([0, 0, CELL / 2]), np.array([0, 0, -CELL / 2])


@dataclass
class Antenna:
    """Wires about a gap of one cell along z, at the origin. The bounds are shares."""

    wires: list
    radius: float
    frequency_bound: float
    resistance_bound: float
    shift: tuple = (0, 0, 0)  # of the grid, whose lines otherwise pass through the gap's ends
    cell: tuple = (CELL, CELL, CELL)
    conductivity: float = 0
    domain: dict = field(default_factory=dict)

    def scenario(self) -> str:
        points, cell = np.concatenate(self.wires), np.array(self.cell)
        low = np.floor((points.min(0) - MARGIN - TOP) / cell) * cell + TOP + self.shift
        high = np.ceil((points.max(0) + MARGIN - TOP) / cell) * cell + TOP + self.shift
        text = f"[domain]\nsize = {mm(high - low)}\ncenter = {mm((low + high) / 2)}\n"
        text += f"cell = {mm(cell)}\n" + "".join(f"{k} = {v}\n" for k, v in self.domain.items())
        text += f"[material metal]\nconductivity = {self.conductivity} S/m\n"
        for n, wire in enumerate(self.wires):
            text += f"[shape w{n}]\ntype = wire\npoints = {mm(wire)}\nradius = {self.radius} mm\n"
            text += "material = metal\n" if self.conductivity else ""
        text += f"[ports]\nband = 700, 1300 MHz\ncount = {len(FREQUENCIES)}\n"
        return text + f"[port feed]\ntype = lumped\nfrom = {mm(BOTTOM)}\nto = {mm(TOP)}\n"

    def deck(self) -> str:
        cards = ["CE"]
        pieces = [(BOTTOM, TOP)] + [pair for wire in self.wires for pair in pairwise(wire)]
        for tag, ends in enumerate(pieces, 1):
            count = max(round(np.linalg.norm(np.subtract(*ends)) / CELL), 1)
            numbers = " ".join(f"{x / 1000:.7f}" for x in [*np.ravel(ends), self.radius])
            cards.append(f"GW {tag} {count} {numbers}")
        cards += ["GE 0", "EK 0", *([f"LD 5 0 0 0 {self.conductivity}"] * bool(self.conductivity))]
        cards += ["EX 0 1 1 0 1 0", f"FR 0 {len(FREQUENCIES)} 0 0 700 10", "XQ", "EN", ""]
        return "\n".join(cards)


def mm(values) -> str:
    return ", ".join(f"{x:.9g}" for x in np.ravel(values)) + " mm"


def arms(*steps) -> list:
    """One arm takes these steps from the gap, and the other the opposite ones."""
    arm = np.cumsum([TOP, *steps], axis=0)
    return [arm, -arm]


def straight(length: float, way=(0, 0, 1)) -> list:
    return arms((length - CELL) / 2 * np.array(way) / np.linalg.norm(way))


def ring(radius: float) -> list:
    start = np.arcsin(CELL / 2 / radius)
    angles = np.linspace(start, 2 * np.pi - start, 41)
    return [radius * np.c_[np.cos(start) - np.cos(angles), 0 * angles, np.sin(angles)]]


SQUARE = [TOP, (0, 0, 42.5), (80, 0, 42.5), (80, 0, -42.5), (0, 0, -42.5), BOTTOM]
HATS = [[(-20, 0, z), (0, 0, z), (20, 0, z)] for z in (-42.5, 42.5)]
ANTENNAS = {
    **{f"radius {r}": Antenna(straight(145), r, 0.01, 0.04) for r in (0.01, 0.1, 0.5, 1, 2)},
    **{f"length {n}": Antenna(straight(n), 0.5, 0.01, 0.04) for n in (147, 149, 151, 153)},
    "off the lines": Antenna(straight(148), 0.2, 0.01, 0.04, shift=(1.2, 2.1, 0)),
    "flat cells": Antenna(straight(148), 0.2, 0.01, 0.04, cell=(2.5, 7, 5)),
    "graded": Antenna(straight(148), 0.2, 0.01, 0.04, cell=(9, 9, 9), domain={"grid": "graded"}),
    "lossy": Antenna(straight(145), 0.1, 0.01, 0.04, conductivity=1e6),
    "slant 15": Antenna(straight(148, (0.27, 0, 1)), 0.5, 0.015, 0.06),
    "slant 30": Antenna(straight(148, (0.58, 0, 1)), 0.5, 0.015, 0.06),
    "slant 45": Antenna(straight(148, (1, 0, 1)), 0.5, 0.015, 0.07),
    "slant 45, thin": Antenna(straight(148, (1, 0, 1)), 0.02, 0.03, 0.09),
    "slant 1 2 3": Antenna(straight(148, (1, 2, 3)), 0.5, 0.02, 0.18),
    "slant 1 1 1": Antenna(straight(148, (1, 1, 1)), 0.5, 0.02, 0.25),
    "slant 1 1 1, thin": Antenna(straight(148, (1, 1, 1)), 0.02, 0.025, 0.3),
    "bent": Antenna(arms((0, 0, 41.7), (33, 0, 0)), 0.5, 0.015, 0.1),
    "hats": Antenna(straight(85) + HATS, 0.5, 0.02, 0.08),
    "square loop": Antenna([SQUARE], 0.5, 0.02, 0.08),
    "round loop": Antenna(ring(52), 0.5, 0.02, 0.08),
}


def by_fdtd(program: str, antenna: Antenna, folder: Path) -> np.ndarray:
    (folder / "a.ini").write_text(antenna.scenario())
    command = [program, folder / "a.ini", "--headless", "--frames", "0", "--output", folder]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stderr)
    table = np.genfromtxt(folder / "feed.csv", delimiter=",", names=True)
    return table["resistance"] + 1j * table["reactance"]


def by_nec(antenna: Antenna, folder: Path) -> np.ndarray:
    (folder / "a.nec").write_text(antenna.deck())
    subprocess.run(["nec2c", "-i", "a.nec", "-o", "a.out"], cwd=folder, check=True)
    rows = re.findall(r"INPUT PARAMETERS.*\n.*\n.*\n(.*)", (folder / "a.out").read_text())
    return np.array([complex(*map(float, row.split()[6:8])) for row in rows])


def resonance(impedance: np.ndarray) -> np.ndarray:
    """The frequency at which the reactance rises through 0, and the resistance there."""
    k = np.flatnonzero((impedance.imag[:-1] < 0) & (impedance.imag[1:] >= 0))[0]
    reactance = impedance.imag[k : k + 2]
    return np.array([np.interp(0, reactance, y[k : k + 2]) for y in (FREQUENCIES, impedance.real)])


def main() -> None:
    if not shutil.which("nec2c"):
        print("NEC-2: skipped, as nec2c is not installed")
        return
    failed = []
    for name in sys.argv[2:] or ANTENNAS:
        antenna = ANTENNAS[name]
        with tempfile.TemporaryDirectory() as folder:
            ours = resonance(by_fdtd(sys.argv[1], antenna, Path(folder)))
            theirs = resonance(by_nec(antenna, Path(folder)))
        error = ours / theirs - 1
        print(
            f"{name:18} NEC-2 {theirs[0]:7.1f} MHz {theirs[1]:6.1f} ohm; "
            f"ours {error[0]:+7.2%} {error[1]:+6.1%}",
            flush=True,
        )
        if any(abs(error) > [antenna.frequency_bound, antenna.resistance_bound]):
            failed.append(name)
    if failed:
        sys.exit(f"past their bounds: {'; '.join(failed)}")


if __name__ == "__main__":
    main()
