#include "core/c_locale.h"

// glibc's C locale is static, so this allocates nothing and cannot fail.
locale_t locale_enter(void) {
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

Status locale_leave(locale_t callers, Status status) {
    freelocale(uselocale(callers));
    return status;
}
