#include "cli/console.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "core/clock.h"
#include "core/format.h"

enum { BAR_WIDTH = 30 };
static const double BAR_SECONDS = 0.1, LINE_SECONDS = 2, LINE_SHARE = 0.2;

static void erase_bar(Console *console) {
    if (console->bar_visible) {
        fputs("\r\033[K", stderr);
        console->bar_visible = false;
    }
}

void console_flush(Console *console) {
    for (; console->printed < console->report.messages.count; console->printed++) {
        const Message *message = &console->report.messages.items[console->printed];
        if (!console->quiet || message->severity != SEVERITY_NOTE) {
            erase_bar(console);
            fprintf(stderr, "%s\n", message->text);
        }
    }
}

static ShortText time_left(const Console *console, double share, double now) {
    ShortText left = {""};
    const double gained = share - console->start_share;
    const double seconds = ceil((now - console->start_time) * (1 - share) / gained);
    if (gained <= 0 || seconds <= 0) {
        return left;
    }
    if (seconds < 120) {
        snprintf(left.text, sizeof left.text, ", %.0f s left", seconds);
    } else if (seconds < 7200) {
        snprintf(left.text, sizeof left.text, ", %.0f min left", seconds / 60);
    } else {
        snprintf(left.text, sizeof left.text, ", %.3g h left", seconds / 3600);
    }
    return left;
}

static void show(Console *console, double share, double now) {
    const int percent = (int)(100 * share);
    const ShortText left = time_left(console, share, now);
    if (isatty(STDERR_FILENO)) {
        char bar[BAR_WIDTH + 1] = "";
        for (int k = 0; k < BAR_WIDTH; k++) {
            bar[k] = k < percent * BAR_WIDTH / 100 ? '#' : '.';
        }
        fprintf(stderr, "\r%s [%s] %d%%%s\033[K", console->activity, bar, percent, left.text);
        console->bar_visible = true;
    } else {
        fprintf(stderr, "fdtd: %s: %d%%%s\n", console->activity, percent, left.text);
    }
    console->shown_time = now;
    console->shown_share = share;
}

void console_begin(Console *console, const char *activity) {
    console_flush(console);
    console->activity = activity;
    console->start_share = -1;
}

void console_progress(Console *console, double share) {
    console_flush(console);
    const double now = clock_seconds();
    if (console->start_share < 0 || share < console->start_share) {
        console->start_time = console->shown_time = now;
        console->start_share = share;
        console->shown_share = 0;
    }
    const double waited = now - console->shown_time;
    const bool is_line_due =
        share >= 1 ? console->shown_share < 1
                   : waited >= LINE_SECONDS && share >= console->shown_share + LINE_SHARE;
    if (!console->quiet && (isatty(STDERR_FILENO) ? waited >= BAR_SECONDS : is_line_due)) {
        show(console, share, now);
    }
}

void console_end(Console *console) {
    erase_bar(console);
    console_flush(console);
}
