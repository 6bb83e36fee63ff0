// The window on the desktop. All calls come from one thread.
#pragma once

#include <SDL.h>
#include <stdbool.h>

#include "render/camera.h"
#include "render/image.h"

// Starts zeroed.
typedef struct {
    SDL_Window *window;
    SDL_Cursor *hand;
    bool full;
    char title[256];
} Screen;

// False without a display. The size is scaled up on a dense desktop, and down on a small one.
bool screen_open(Screen *screen, int width, int height);
void screen_close(Screen *screen);

// In pixels, of which a HiDPI desktop has several to each unit of the mouse's position.
void screen_size(const Screen *screen, int *width, int *height);
Spot screen_spot(const Screen *screen, int x, int y);

void screen_set_title(Screen *screen, const char *title);
// A hand over what can be dragged.
void screen_show_hand(const Screen *screen, bool hand);
void screen_toggle_full(Screen *screen);
void screen_present(const Screen *screen, const Image *image);
// One above the other. `top` may be NULL.
void screen_present_both(const Screen *screen, const Image *top, const Image *image);
