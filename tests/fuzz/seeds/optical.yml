DATA:
  - type: formula 2
    wavelength_range: 0.3 2
    coefficients: 0 1 0.01
  - type: tabulated k
    data: |
        0.4 1e-3
        0.6 1e-5
