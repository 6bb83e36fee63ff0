// Stacks that take turns on one thread.
#pragma once

namespace simt {

// A new Fibre stands for the stack of whoever first switches away from it.
class Fibre {
  public:
    // A fibre on a stack of its own, which calls `entry` on its first turn. That never returns.
    static Fibre *spawn(void (*entry)());

    // Pauses this fibre, which must be the running one, until another switches back to it.
    void switch_to(Fibre *next);

  private:
    void *registers[5] = {};
    static void begin();
};

} // namespace simt
