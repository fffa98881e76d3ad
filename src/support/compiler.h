// All that sheen asks of a C++ compiler beyond the standard.
#pragma once

#if defined(__GNUC__)
#define SHEEN_NOINLINE [[gnu::noinline]]
#define SHEEN_ALWAYS_INLINE [[gnu::always_inline]]
#define SHEEN_COLD [[gnu::cold]]
#elif defined(_MSC_VER)
#define SHEEN_NOINLINE __declspec(noinline)
#define SHEEN_ALWAYS_INLINE
#define SHEEN_COLD
#else
#define SHEEN_NOINLINE
#define SHEEN_ALWAYS_INLINE
#define SHEEN_COLD
#endif

// For a function with hundreds of callers, which is worth its room only in a layer that is built for speed.
#if defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__)
#define SHEEN_INLINE_FOR_SPEED SHEEN_ALWAYS_INLINE
#else
#define SHEEN_INLINE_FOR_SPEED
#endif

// WebAssembly's library is built without exceptions. There the handlers are never run, and running out of memory traps.
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
#define SHEEN_HAS_EXCEPTIONS 1
#define SHEEN_TRY try
#define SHEEN_CATCH_ALL catch (...)
#else
#define SHEEN_HAS_EXCEPTIONS 0
#define SHEEN_TRY if (true)
#define SHEEN_CATCH_ALL else
#endif
