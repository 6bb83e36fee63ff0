// Numbers are read and written with a decimal point, whatever locale the library's host has chosen.
#pragma once

#include <locale.h>

#include "core/report.h"

// Between these two calls, this thread alone has the C locale. Other threads that parse or format
// numbers must make the calls themselves.
locale_t locale_enter(void);
// Passes `status` on.
Status locale_leave(locale_t callers, Status status);
