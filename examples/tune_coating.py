"""Drives libfdtd from Python: finds how thick a coating must be for glass to reflect the least.

The answer is known, a quarter of the wavelength in the coating: 550 nm / (4 x 1.38) = 99.6 nm.
"""

import sys
from ctypes import CDLL, POINTER, byref, c_char_p, c_double, c_int, c_void_p

from scipy.optimize import minimize_scalar

SCENARIO = b"""
[params]
thickness = 50 nm

[domain]
size = 600 nm, 20 nm
cell = 5 nm
boundary_y = periodic

[material glass]
index = 1.52

[material fluoride]
index = 1.38

[shape lens]
type = rectangle
from = 0, -1 um
to = 1, 1 um
material = glass

[shape coating]
type = rectangle
from = -thickness, -1 um
to = 0, 1 um
material = fluoride

[source light]
type = plane
band = 400, 700 nm

[monitor glare]
type = transmission
wavelengths = 550 nm
"""
FDTD_NOTE = 0

lib = CDLL("libfdtd.so.0")
lib.fdtd_create.restype = c_void_p
lib.fdtd_next_message.restype = c_char_p
lib.fdtd_array_values.restype = POINTER(c_double)
fdtd = c_void_p(lib.fdtd_create())


def check(status: int) -> None:
    """Prints the warnings and errors of a call, and exits if it failed."""
    severity = c_int()
    while message := lib.fdtd_next_message(fdtd, byref(severity)):
        if severity.value != FDTD_NOTE:
            print(message.decode(), file=sys.stderr)
    if status != 0:
        sys.exit(status)


def reflectance(thickness_nm: float) -> float:
    array = c_void_p()
    check(lib.fdtd_override(fdtd, f"params.thickness={thickness_nm} nm".encode()))
    check(lib.fdtd_start(fdtd))
    check(lib.fdtd_finish(fdtd))
    check(lib.fdtd_read_result(fdtd, b"glare", b"r", byref(array)))
    value: float = lib.fdtd_array_values(array)[0]
    lib.fdtd_array_free(array)
    return value


check(lib.fdtd_set_option(fdtd, b"device", b"cpu"))
check(lib.fdtd_load_text(fdtd, SCENARIO, None))
best = minimize_scalar(reflectance, bounds=(20, 180), method="bounded", options={"xatol": 0.1})
print(f"{best.x:.1f} nm reflects {best.fun:.2%}, found in {best.nfev} runs")
lib.fdtd_free(fdtd)
