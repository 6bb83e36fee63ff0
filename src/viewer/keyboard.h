// What a key press types. SDL names a key by what it types alone, but many layouts need Shift or
// AltGr for + or [. SDL's text input would tell, but would let an input method take the letters.
#pragma once

#include <SDL.h>
#include <stdbool.h>

// Of an SDL_SYSWMEVENT, which comes before its SDL_KEYDOWN: the ASCII character, or SDLK_UNKNOWN.
SDL_Keycode keyboard_character(const SDL_SysWMEvent *event);

// Whether the layout lacks a key, and the one pressed lies where a US keyboard has it.
bool keyboard_stands_in(const SDL_Keysym *pressed, SDL_Keycode key);
