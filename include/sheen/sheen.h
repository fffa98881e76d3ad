/* sheen's C interface. The manual's page on the library has an example, and the flags are those of the command line.
 *
 * Nothing needs setting up, and no function prints, exits or writes a file. Any number of threads may compile with one
 * compiler at once, each with 512 KB of stack. Later releases only add functions, and members at the ends of structs.
 */
#ifndef SHEEN_SHEEN_H
#define SHEEN_SHEEN_H

/* NOLINTBEGIN(modernize-*,readability-identifier-naming): this is C. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* On Windows, the DLL lists its exports in a file of their own. */
#if defined(__GNUC__) && !defined(_WIN32)
#define SHEEN_API __attribute__((visibility("default")))
#else
#define SHEEN_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sheen_compiler sheen_compiler;
typedef struct sheen_result sheen_result;

/* Such as "0.1.0". */
SHEEN_API const char* sheen_version(void);

/* Includes. */

typedef struct sheen_include {
    const char* name;     /* As the directive spells it, with slashes for backslashes. */
    const char* includer; /* The name of the source, or the path that was given for an include. */
    bool is_quoted;       /* "name" rather than <name>. */
    size_t depth;         /* 1 for a directive in the source itself. */
} sheen_include;

/* Called on the thread that compiles. If it calls neither function below, the file does not exist. */
typedef void (*sheen_includer)(void* context, sheen_include* include);

/* `path` is the file's one name, for messages, dependencies and `#pragma once`. Everything is copied. */
SHEEN_API void sheen_include_provide(sheen_include* include, const char* path, const void* bytes, size_t size);
SHEEN_API void sheen_include_refuse(sheen_include* include, const char* reason);

/* Compiling. A list of flags ends with a null pointer, and may itself be null. */

typedef enum sheen_tool { SHEEN_GLSLC, SHEEN_GLSLANG, SHEEN_DXC, SHEEN_SPIRV_OPT, SHEEN_FXC } sheen_tool;

/* Takes flags in the grammar of `tool`, and copies them. With no includer, includes are read from the disk as the
 * command line reads them. Null only if there is no memory: a bad flag is an error of each compile. */
SHEEN_API sheen_compiler* sheen_compiler_create(sheen_tool tool, const char* const* flags, sheen_includer includer,
                                                void* context);

/* A compiler remembers work that its later compiles need not repeat. This one shares that memory with `other`, which
 * may be destroyed first. */
SHEEN_API sheen_compiler* sheen_compiler_create_beside(const sheen_compiler* other, sheen_tool tool,
                                                       const char* const* flags, sheen_includer includer,
                                                       void* context);
SHEEN_API void sheen_compiler_destroy(sheen_compiler* compiler);

/* `name` stands for the file in messages, and its suffix may give the stage and language. `flags` follow the
 * compiler's. The result outlives the compiler. It is null only if there is no memory, and then reads as a failure. */
SHEEN_API sheen_result* sheen_compile(const sheen_compiler* compiler, const char* name, const void* source, size_t size,
                                      const char* const* flags);

/* Results. What these give lasts as long as the result, and no string is null. */

typedef enum sheen_status { SHEEN_SUCCESS, SHEEN_BAD_SHADER, SHEEN_BAD_FLAGS, SHEEN_OUT_OF_MEMORY } sheen_status;

typedef enum sheen_severity { SHEEN_ERROR, SHEEN_WARNING, SHEEN_NOTE } sheen_severity;

typedef struct sheen_diagnostic {
    sheen_severity severity; /* A note belongs to the error or warning before it. */
    const char* file;
    uint32_t line;   /* From 1; 0 if it has no place. */
    uint32_t column; /* In bytes, from 1. In a SPIR-V module, the word's offset. */
    const char* message;
} sheen_diagnostic;

SHEEN_API sheen_status sheen_result_status(const sheen_result* result);

/* The module, or the text that flags such as -E and -S ask for. It is aligned for words, and a zero byte follows it. */
SHEEN_API const void* sheen_result_output(const sheen_result* result);
SHEEN_API size_t sheen_result_output_size(const sheen_result* result);

/* JSON, if the flags include --reflect. */
SHEEN_API const char* sheen_result_reflection(const sheen_result* result);

/* All diagnostics, as the command line prints them. */
SHEEN_API const char* sheen_result_messages(const sheen_result* result);

/* These give null past the last one. */
SHEEN_API const sheen_diagnostic* sheen_result_diagnostic(const sheen_result* result, size_t index);
SHEEN_API const char* sheen_result_dependency(const sheen_result* result, size_t index);

SHEEN_API void sheen_result_destroy(sheen_result* result);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,readability-identifier-naming) */

#endif
