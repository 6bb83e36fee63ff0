#include "viewer/file_watch.h"

#include <sys/stat.h>

#include "core/clock.h"

static const double POLL_SECONDS = 0.15;

static uint64_t signature_of(const Scenario *scenario) {
    uint64_t signature = 0;
    for (size_t k = 0; k < scenario->file_count; k++) {
        struct stat file;
        // A pipe cannot be read twice.
        if (stat(scenario->files[k], &file) == 0 && S_ISREG(file.st_mode)) {
            const uint64_t marks[] = {file.st_ino, (uint64_t)file.st_size,
                                      (uint64_t)file.st_mtim.tv_sec,
                                      (uint64_t)file.st_mtim.tv_nsec};
            for (size_t m = 0; m < COUNT_OF(marks); m++) {
                signature = (signature ^ marks[m]) * 0x100000001B3;
            }
        }
    }
    return signature;
}

void file_watch_start(FileWatch *watch, const Scenario *scenario) {
    watch->loaded = watch->seen = signature_of(scenario);
}

bool file_watch_changed(FileWatch *watch, const Scenario *scenario) {
    const double now = clock_seconds();
    if (now < watch->next_poll) {
        return false;
    }
    const uint64_t before = watch->seen;
    watch->next_poll = now + POLL_SECONDS;
    watch->seen = signature_of(scenario);
    if (watch->seen == watch->loaded || watch->seen != before || watch->seen == 0) {
        return false;
    }
    watch->loaded = watch->seen;
    return true;
}
