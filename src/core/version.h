#pragma once

#define FDTD_VERSION "0.1.0"
