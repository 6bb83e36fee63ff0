// Only a fibre's birth uses ucontext, whose switches cost a system call. Turns use the compiler's
// own setjmp, because sanitizers and fortified C libraries take longjmp for an unwinding stack.
#include "fibre.h"

#include <sys/mman.h>
#include <ucontext.h>

#include <cstddef>

#include "simt.h"

// Callers must assume that anything may have changed when such a function returns.
// NOLINTNEXTLINE(clang-diagnostic-unknown-attributes)
#define SWITCHING __attribute__((noinline, noipa, no_sanitize("address", "undefined")))

namespace simt {
namespace {

constexpr size_t STACK_BYTES = 256 << 10, GUARD_BYTES = 64 << 10;

struct {
    Fibre *parent, *child;
    void (*entry)();
} birth;

[[noreturn]] SWITCHING void jump(void **registers) {
    __builtin_longjmp(registers, 1);
}

// The tops of the stacks are staggered, or they would all compete for the same cache sets.
stack_t new_stack(size_t number) {
    void *memory = mmap(nullptr, GUARD_BYTES + STACK_BYTES, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (memory == MAP_FAILED || mprotect(memory, GUARD_BYTES, PROT_NONE) != 0) {
        fail("no memory for a thread's stack");
    }
    stack_t stack = {};
    stack.ss_sp = static_cast<char *>(memory) + GUARD_BYTES;
    stack.ss_size = STACK_BYTES - number % 64 * 1088;
    return stack;
}

} // namespace

SWITCHING void Fibre::switch_to(Fibre *next) {
    if (__builtin_setjmp(registers) == 0) {
        jump(next->registers);
    }
}

SWITCHING void Fibre::begin() {
    void (*const entry)() = birth.entry;
    birth.child->switch_to(birth.parent);
    entry();
}

SWITCHING Fibre *Fibre::spawn(void (*entry)()) {
    static Fibre parent, children[MOST_THREADS];
    static size_t count;
    static ucontext_t context;
    getcontext(&context);
    context.uc_stack = new_stack(count);
    makecontext(&context, begin, 0);
    birth = {&parent, &children[count++], entry};
    if (__builtin_setjmp(parent.registers) == 0) {
        setcontext(&context);
    }
    return birth.child;
}

} // namespace simt
