#include "viewer/keyboard.h"

#include <SDL_syswm.h>
#include <X11/Xutil.h>

// A US keyboard's keys, in the order of SDL's scancodes from that of A.
static const char US_KEYS[] = "abcdefghijklmnopqrstuvwxyz1234567890\r\033\b\t -=[]\\#;'`,./";

SDL_Keycode keyboard_character(const SDL_SysWMEvent *event) {
    XEvent *native = &event->msg->msg.x11.event;
    KeySym symbol = NoSymbol;
    if (event->msg->subsystem == SDL_SYSWM_X11 && native->type == KeyPress) {
        char text[8];
        XLookupString(&native->xkey, text, sizeof text, &symbol, NULL);
    }
    return symbol <= '~' ? (SDL_Keycode)symbol : SDLK_UNKNOWN;
}

bool keyboard_stands_in(const SDL_Keysym *pressed, SDL_Keycode key) {
    const size_t place = (size_t)pressed->scancode - SDL_SCANCODE_A;
    return place < strlen(US_KEYS) && US_KEYS[place] == key &&
           SDL_GetScancodeFromKey(key) == SDL_SCANCODE_UNKNOWN;
}
