// Starts glibc 2.36 on x86-64, linked statically, without asking the processor about itself.
//
// glibc's own start runs CPUID over a hundred times, mostly to learn the sizes of caches. A virtual machine traps each
// one, and on an Intel host that is a sixth of a small compile. Here no feature is ever recorded, so the string and
// mathematical functions are those that every x86-64 has. The names below are private to glibc: the build leaves this
// file out for any other release.

#include <cstdint>
#include <cstdlib>
#include <span>

#include <elf.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

using Main = int(int, char**, char**);
using Constructor = void(int, char**, char**);

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming,modernize-avoid-c-arrays): glibc's names.
extern "C" {
extern const char __executable_start[], sheen_read_only_end[];
extern void* __libc_stack_end;
extern const uint64_t* _dl_random;
extern long __x86_shared_non_temporal_threshold;
extern const Elf64_Rela __rela_iplt_start[], __rela_iplt_end[];
extern Constructor* const __init_array_start[];
extern Constructor* const __init_array_end[];

void _dl_aux_init(void* auxiliary_vector);
void __libc_setup_tls();
void __libc_early_init(bool is_initial);
void __libc_init_first(int argc, char** argv, char** environment);

/// It makes the place where a stack protector would look for its canary.
__attribute__((no_stack_protector)) int __wrap___libc_start_main(Main* main, int argc, char** argv, void* /*init*/,
                                                                 void* /*fini*/, void* /*rtld_fini*/, void* stack_end) {
    // If the program has to come from the disk, this lets it arrive as one page, which every later run then maps in
    // one step: see cmake/huge_page.ld. It must come before any call.
    long call = SYS_madvise;
    asm volatile("syscall"
                 : "+a"(call)
                 : "D"(__executable_start), "S"(sheen_read_only_end - __executable_start), "d"(MADV_HUGEPAGE)
                 : "rcx", "r11", "memory");

    // The kernel puts the environment after the arguments, and its own notes after that.
    environ = argv + argc + 1;
    char** last_variable = environ;
    while (*last_variable != nullptr) {
        ++last_variable;
    }
    __libc_stack_end = stack_end;
    _dl_aux_init(last_variable + 1);

    // A copy of this many bytes bypasses the caches. The other thresholds have sound defaults.
    __x86_shared_non_temporal_threshold = 4 << 20;

    // Until these resolvers have chosen their versions, not even memcpy can be called.
    // NOLINTBEGIN(performance-no-int-to-ptr)
    for (const Elf64_Rela& relocation : std::span(__rela_iplt_start, __rela_iplt_end)) {
        *reinterpret_cast<void**>(relocation.r_offset) = reinterpret_cast<void* (*)()>(relocation.r_addend)();
    }
    // NOLINTEND(performance-no-int-to-ptr)

    // The thread's block holds two secrets: the stack's canary, which begins with a null byte, and the key that
    // disguises saved pointers.
    __libc_setup_tls();
    asm volatile("movq %0, %%fs:0x28; movq %1, %%fs:0x30" : : "r"(_dl_random[0] << 8), "r"(_dl_random[1]) : "memory");

    __libc_early_init(true);
    __libc_init_first(argc, argv, environ);
    for (Constructor* const construct : std::span(__init_array_start, __init_array_end)) {
        construct(argc, argv, environ);
    }
    std::exit(main(argc, argv, environ));
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming,modernize-avoid-c-arrays)
