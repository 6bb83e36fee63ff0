"""Scenes as objects, their units, and their text."""

import copy
import pickle
import shutil
from pathlib import Path

import libfdtd as fd
import numpy as np
import pytest
from libfdtd import GHz, deg, nm, um, units

CONFIGS = Path(__file__).resolve().parents[2] / "configs"
FIBRE = """[params]
diameter = 0.8 um
[domain]
size = 3, 3 um
[shape fibre]
type = circle
radius = diameter / 2
material = silica
[source light]
type = plane
band = 1, 1.6 um
[monitor fibre]
type = scattering
"""


def fingerprint(scene):
    with fd.Simulation(scene) as simulation:
        return simulation.handle.get("fingerprint")


def fibre():
    return fd.Scene(
        fd.Domain(size=(3, 3) * um),
        fd.Circle("fibre", radius="diameter / 2", material="silica"),
        fd.PlaneSource("light", band=[1 * um, 1600 * nm]),
        fd.ScatteringMonitor("fibre"),
        params={"diameter": 800 * nm},
    )


def written(folder, text, name="scene.ini"):
    (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
    return folder / name


def test_objects_say_what_the_file_says(tmp_path):
    scene, expected = fibre(), fingerprint(written(tmp_path, FIBRE))
    assert fingerprint(scene) == expected
    assert fingerprint(pickle.loads(pickle.dumps(scene))) == expected
    scene.params["diameter"] = 0.9e-6
    assert scene.params["Diameter"] == 900 * nm
    assert fingerprint(scene) == fingerprint(written(tmp_path, FIBRE.replace("0.8", "0.9")))
    assert fingerprint(scene) != expected


@pytest.mark.parametrize("path", sorted(CONFIGS.glob("*.ini")), ids=lambda path: path.stem)
def test_examples_keep_their_numbers_through_loading_and_saving(path, tmp_path):
    scene = fd.example(path.stem)
    scene.save(tmp_path / "copy.ini")
    assert fingerprint(tmp_path / "copy.ini") == fingerprint(path)
    assert str(fd.load(tmp_path / "copy.ini")) == str(scene)


def test_loading_takes_what_the_program_takes(tmp_path):
    text = (
        "; Größe\r\n[DOMAIN]\r\nSize = 3,\r\n 3 µm\r\nPolarisation = TE\r\nsmoothing = no\r\n"
        "[Shape Stäbchen]\r\ntype = Cylinder\r\ncentre = 0.1, 0 um\r\nradius = '200nm' # note\r\n"
        "angle = 30\r\nmaterial = mix\r\n[source a]\r\ntype = plane\r\nWavelength = 1 um\r\n"
        "[material mix]\r\nlorentz = 1, 900 THz, 1 THz\r\ndrude = 9, 1 THz\r\n"
        'Lorentz7 = 2, 800, 2 THz\r\nsource = "Smith; #2"'
    )
    path = written(tmp_path, text.encode("latin-1"))
    scene = fd.load(path)
    rod = scene["stäbchen"]
    assert isinstance(rod, fd.Circle)
    assert (rod.center, rod.radius, rod.angle) == ((100 * nm, 0 * nm), 0.2 * um, 30 * deg)
    assert (scene["domain"].polarization, scene["domain"].smoothing) == ("te", False)
    assert (scene["a"].wavelength, scene["mix"].source) == (1 * um, "Smith; #2")
    assert fingerprint(scene) == fingerprint(path)


def test_a_faulty_file_is_refused_with_its_line(tmp_path):
    with pytest.raises(fd.InputError, match=r"scene\.ini:7: error: .*did you mean 'radius'"):
        fd.load(written(tmp_path, FIBRE.replace("radius", "radios")))
    with pytest.raises(fd.InputError, match="did you mean 'ring_resonator'"):
        fd.example("ring_resonater")


def test_messages_name_the_section():
    scene = fibre()
    scene["shape fibre"].radius = 3 * GHz
    with pytest.raises(fd.InputError, match=r"^scene \[shape fibre\]: error: radius = 3 GHz: it"):
        scene.run()


def test_a_notebook_draws_a_scene_or_says_what_it_lacks():
    assert fibre()._repr_png_().startswith(b"\x89PNG")
    with pytest.warns(fd.FdtdWarning, match="there is no source"):
        assert fibre().remove("light")._repr_png_() is None


def test_editing():
    scene = fibre()
    before = scene.copy()
    scene.add(fd.Rectangle("lid", size=(1, 1) * um, material="gold"))
    scene.replace("shape fibre", *(fd.Circle(name, radius=1 * um) for name in "ab"))
    scene.remove("light")
    scene["run"].steps = 10
    scene["run"].time = 1e-12
    scene["view"]
    titles = ["domain", "shape a", "shape b", "monitor fibre", "shape lid", "run"]
    assert [section.title for section in scene] == titles
    assert str(scene).endswith("[run]\ntime = 1e-12 s\n")
    assert "lid" in scene and "light" not in scene and "view" not in scene
    assert str(before) == str(fibre())
    with pytest.raises(KeyError, match=r"\[shape fibre\]' or '\[monitor fibre\]"):
        before["fibre"]
    with pytest.raises(fd.InputError, match=r"has \[shape LID\] already"):
        scene.add(fd.Circle("LID"))
    with pytest.raises(AttributeError, match="did you mean 'radius'"):
        scene["a"].radios = 1


def test_alternatives_that_are_given_together_are_refused():
    with pytest.raises(fd.InputError, match="steps = 10: it cannot stand beside 'time'; keep"):
        fibre().add(fd.Run(time=1e-12, steps=10)).run()


def test_materials_come_with_the_shapes_that_hold_them(tmp_path):
    scene = fibre()
    poles = [(1, 900e12, 1e12), (2, 800e12, 0)]
    scene["shape fibre"].material = mix = fd.Material("mix", lorentz=poles)
    text = "[material mix]\nlorentz = 1, 900, 1 THz\nlorentz2 = 2, 800 THz, 0\n"
    assert fingerprint(scene) == fingerprint(
        written(tmp_path, FIBRE.replace("silica", "mix") + text)
    )
    assert scene["mix"] is mix
    scene["domain"].background = copy.copy(mix)
    with pytest.raises(fd.InputError, match=r"\[material mix\] already"):
        str(scene)


@pytest.mark.parametrize("symbol", units.UNITS)
def test_units_have_the_programs_sizes(symbol):
    unit = units.UNITS[symbol]
    kept = {"m": "m", "s": "s", "Hz": "Hz", "rad": "rad", "ohm": "ohm", "F": "F", "H": "* 1e9 nH"}
    scenes = fibre(), fibre()
    scenes[0].params["diameter"] = f"800 nm * (1 {symbol}) / ({unit.size!r} {kept[unit.base]})"
    assert fingerprint(scenes[0]) == fingerprint(scenes[1])


def test_arithmetic_with_units():
    assert repr(2 * (220 * nm) + 0.06 * um - 1e-7) == "400 nm"
    assert (1.55 * um) / (775 * nm) == pytest.approx(2)
    assert fd.c0 / (1.5 * GHz) == pytest.approx(0.19986, rel=1e-4)
    assert np.cos(60 * deg) == pytest.approx(0.5)
    assert (np.arange(3) * um).to(nm) == pytest.approx([0, 1000, 2000])
    assert max(1 * um, 900 * nm) >= 1000 * nm
    with pytest.raises(fd.InputError, match="GHz cannot be converted to um"):
        1 * um + 1 * GHz


@pytest.mark.parametrize(
    "make, message",
    [
        (lambda: fd.Circle("a]\n[run"), "must be one word"),
        (lambda: fd.Circle("a ; b"), "must be one word"),
        (lambda: fd.Circle("a", material="air\n[run]"), "line break"),
        (lambda: fd.Circle("a", radius="1 um\rangle = 3"), "line break"),
        (lambda: fd.Polygon("a", points=[(0, 0), ("0\n[run]", 0)]), "line break"),
        (lambda: fd.Material("a", source="'\";"), "cannot hold both"),
        (lambda: fd.Scene(params={"a = 1\nb": 1}), "must be one word"),
        (lambda: fd.Scene(params={"a": "1\n[run]"}), "line break"),
        (lambda: fd.Circle("a", angle=10), r"\[shape a\] angle: .* multiply it by deg or rad"),
        (lambda: fd.Circle("a", radius=np.nan), "not a finite real number"),
        (lambda: fd.Material("a", index=1.5 + 0.1j), "not a finite real number"),
        (lambda: fd.Domain(size=[(1, 2), (3, 4)]), "flat list"),
    ],
)
def test_bad_values_are_refused_at_once(make, message):
    with pytest.raises(fd.InputError, match=message):
        make()


@pytest.mark.parametrize("text", ["a ; b", "# [run]", 'say "x" ;', "'q'", " x,", "x\\", "µ = [a]"])
def test_text_stays_text(text, tmp_path):
    scene = fibre().add(fd.Material("own", source=text, index=2))
    scene.save(tmp_path / "scene.ini")
    assert fd.load(tmp_path / "scene.ini")["own"].given() == {"source": text, "index": 2}


def test_a_saved_scene_finds_its_files(tmp_path, monkeypatch):
    (tmp_path / "first/data #1").mkdir(parents=True)
    shutil.copy(CONFIGS / "floor_plan.png", tmp_path / "first/data #1")
    monkeypatch.chdir(tmp_path / "first")
    image = fd.Image("plan", file="data #1/floor_plan.png", size=(1, 1) * um, material="silica")
    scene = fibre().add(image)
    expected = fingerprint(scene)
    scene.save("beside.ini")
    scene.save("../second/apart.ini")
    monkeypatch.chdir(tmp_path)
    assert fingerprint("second/apart.ini") == expected
    (tmp_path / "first").rename("moved")
    assert fingerprint(fd.load("moved/beside.ini")) == expected
