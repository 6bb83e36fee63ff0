"""Drives libfdtd from Python: finds how thick a coating must be for glass to reflect the least.

The answer is known, a quarter of the wavelength in the coating: 550 nm / (4 x 1.38) = 99.6 nm.
"""

import libfdtd as fd
from libfdtd import nm
from scipy.optimize import minimize_scalar

scene = fd.Scene(
    fd.Domain(size=(600, 20) * nm, cell=5 * nm, boundary_y="periodic"),
    fd.Layer("lens", axis="x", from_=0, material=fd.Material("glass", index=1.52)),
    fd.Layer(
        "coating", axis="x", from_="-thickness", to=0, material=fd.Material("fluoride", index=1.38)
    ),
    fd.PlaneSource("light", band=(400, 700) * nm),
    fd.TransmissionMonitor("glare", wavelengths=550 * nm),
    params={"thickness": 50 * nm},
)
simulation = fd.Simulation(scene, device="cpu")


def reflectance(thickness_nm: float) -> float:
    simulation.start(params={"thickness": thickness_nm * nm})
    simulation.finish()
    return float(simulation.results()["glare"]["r"][0])


best = minimize_scalar(reflectance, bounds=(20, 180), method="bounded", options={"xatol": 0.1})
print(f"{best.x:.1f} nm reflects {best.fun:.2%}, found in {best.nfev} runs")
