"""Small scenarios for the tests of running."""

FILM = """
[params]
d = 200 nm
[domain]
size = 800, 20 nm
cell = 10 nm
boundary_y = periodic
[material film]
index = 2
[shape film]
type = rectangle
size = d, 1 um
material = film
[source light]
type = plane
band = 800, 1600 nm
[monitor film]
type = transmission
count = 5
"""

ROD = """
[params]
x = 0.3 m
side = 1 m
[domain]
size = 2 m, side
cell = 50 mm
pml_cells = 8
[source s]
type = point
band = 100, 300 MHz
position = x - 0.1 m, 0.1 m
[monitor p]
type = probe
position = 0.5, -0.25 m
frequencies = 150, 200 MHz
[monitor map]
type = field
frequencies = 150, 200 MHz
[view]
size = 160, 96
"""

# Two ports across one gap, each of which sees the other's resistance and the capacitor.
JUNCTION = """
[domain]
size = 0.2, 0.2, 0.2 mm
cell = 0.1 mm
boundary = pmc
boundary_z = pec
[shape c]
type = lumped
from = 0, 0, -0.1 mm
to = 0, 0, 0.1 mm
capacitance = 1 pF
[port a]
type = lumped
from = 0, 0, -0.1 mm
to = 0, 0, 0.1 mm
[port b]
type = lumped
from = 0, 0, -0.1 mm
to = 0, 0, 0.1 mm
impedance = 150 ohm
[ports]
band = 2, 6 GHz
count = 3
"""

SLAB = """
[params]
width = 500 nm
[domain]
size = 1, 4 um
cell = 20 nm
polarization = tm
[material core]
index = 2
[shape core]
type = rectangle
size = 10 um, width
material = core
[monitor guide]
type = modes
from = 0, -1.9 um
to = 0, 1.9 um
wavelengths = 1.3, 1.5 um
modes = 2
"""


def swept(text, parameter, values):
    return f"{text}[sweep]\nparameter = {parameter}\nvalues = {values}\n"


def saved(folder, text, name="scene"):
    path = folder / f"{name}.ini"
    path.write_text(text)
    return path
