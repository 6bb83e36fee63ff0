#include "viewer/screen.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_WIDTH = 320, LEAST_HEIGHT = 200, ORDINARY_DESKTOP_HEIGHT = 1080 };

static bool start_video(void) {
    // Without either, SDL would take over the console.
    if (!getenv("DISPLAY") && !getenv("WAYLAND_DISPLAY")) {
        return false;
    }
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    if (SDL_Init(SDL_INIT_VIDEO) != 0) {
        return false;
    }
    const char *driver = SDL_GetCurrentVideoDriver();
    if (strcmp(driver, "x11") == 0) {
        // X takes finished pictures directly; OpenGL would only add a copy.
        SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    }
    return strcmp(driver, "offscreen") != 0 && strcmp(driver, "dummy") != 0;
}

bool screen_open(Screen *screen, int width, int height) {
    SDL_Rect desktop;
    if (!start_video() || SDL_GetDisplayUsableBounds(0, &desktop) != 0) {
        return false;
    }
    const double density = fmax(round((double)desktop.h / ORDINARY_DESKTOP_HEIGHT), 1);
    const double scale = fmin(density, fmin((double)desktop.w / width, (double)desktop.h / height));
    screen->window = SDL_CreateWindow("fdtd", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                      (int)fmax(scale * width, LEAST_WIDTH),
                                      (int)fmax(scale * height, LEAST_HEIGHT),
                                      SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (screen->window) {
        SDL_SetWindowMinimumSize(screen->window, LEAST_WIDTH, LEAST_HEIGHT);
        SDL_StopTextInput();
        SDL_EventState(SDL_SYSWMEVENT, SDL_ENABLE); // for keyboard_character
        screen->hand = SDL_CreateSystemCursor(SDL_SYSTEM_CURSOR_HAND);
    }
    return screen->window && SDL_GetWindowSurface(screen->window);
}

void screen_close(Screen *screen) {
    if (screen->window) {
        SDL_FreeCursor(screen->hand);
        SDL_DestroyWindow(screen->window);
    }
    SDL_Quit();
    *screen = (Screen){0};
}

void screen_size(const Screen *screen, int *width, int *height) {
    const SDL_Surface *surface = SDL_GetWindowSurface(screen->window);
    *width = surface && surface->w > LEAST_WIDTH ? surface->w : LEAST_WIDTH;
    *height = surface && surface->h > LEAST_HEIGHT ? surface->h : LEAST_HEIGHT;
}

Spot screen_spot(const Screen *screen, int x, int y) {
    int width, height;
    SDL_GetWindowSize(screen->window, &width, &height);
    const SDL_Surface *surface = SDL_GetWindowSurface(screen->window);
    const double density = surface ? (double)surface->w / width : 1;
    return (Spot){(x + 0.5) * density, (y + 0.5) * density};
}

void screen_set_title(Screen *screen, const char *title) {
    if (strcmp(title, screen->title) != 0) {
        snprintf(screen->title, sizeof screen->title, "%s", title);
        SDL_SetWindowTitle(screen->window, screen->title);
    }
}

void screen_show_hand(const Screen *screen, bool hand) {
    SDL_Cursor *cursor = hand ? screen->hand : SDL_GetDefaultCursor();
    if (cursor != SDL_GetCursor()) {
        SDL_SetCursor(cursor);
    }
}

void screen_toggle_full(Screen *screen) {
    screen->full = !screen->full;
    SDL_SetWindowFullscreen(screen->window, screen->full ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
}

static void copy_to(SDL_Surface *surface, const Image *image, int row) {
    if (image && row < surface->h) {
        SDL_ConvertPixels(SDL_min(surface->w, image->width),
                          SDL_min(surface->h - row, image->height), SDL_PIXELFORMAT_RGB888,
                          image->pixels, 4 * image->width, surface->format->format,
                          (char *)surface->pixels + (size_t)row * surface->pitch, surface->pitch);
    }
}

void screen_present_both(const Screen *screen, const Image *top, const Image *image) {
    SDL_Surface *surface = SDL_GetWindowSurface(screen->window);
    if (surface) {
        copy_to(surface, top, 0);
        copy_to(surface, image, top ? top->height : 0);
        SDL_UpdateWindowSurface(screen->window);
    }
}

void screen_present(const Screen *screen, const Image *image) {
    screen_present_both(screen, NULL, image);
}
