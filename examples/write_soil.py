"""Writes configs/soil.npy: a soil with a rough surface and patchy moisture, as voxels.

-1 is the air above, and 0 to 4 are ever wetter soils. Usage: python3 write_soil.py soil.npy
"""

import sys

import numpy as np
import numpy.typing as npt

VOXELS = (200, 70)  # along x and up; a third count makes a soil in 3-D
SOILS = 5
ROUGHNESS = 2.0  # the surface's standard deviation, in voxels
HURST = 0.6  # the smaller it is, the more there is of fine detail


def fractal(shape: tuple[int, ...], seed: int) -> npt.NDArray[np.float64]:
    """Noise of variance 1, whose amplitude falls as k^-(H + D/2) in D dimensions."""
    noise = np.random.RandomState(seed).standard_normal(shape)
    waves = np.meshgrid(*(np.fft.fftfreq(count, 1) for count in shape), indexing="ij")
    k = np.sqrt(sum(wave**2 for wave in waves))
    k[k == 0] = np.inf
    field = np.fft.ifftn(np.fft.fftn(noise) * k ** -(HURST + len(shape) / 2)).real
    return np.asarray(field / field.std())


def main() -> None:
    moisture = fractal(VOXELS, seed=1)
    soil = np.digitize(moisture, np.quantile(moisture, np.arange(1, SOILS) / SOILS))
    surface = VOXELS[-1] - 5 * ROUGHNESS + ROUGHNESS * fractal(VOXELS[:-1], seed=2)
    soil[np.arange(VOXELS[-1]) + 0.5 > surface[..., None]] = -1
    np.save(sys.argv[1], soil.astype(np.int8))


if __name__ == "__main__":
    main()
