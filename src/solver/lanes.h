/* Eight doubles side by side, for loops that only guide a search or that provably stay within the
 * integers that a double holds exactly. */
#pragma once

enum { LANES = 8 };

typedef double lanes __attribute__((vector_size(LANES * sizeof(double)), aligned(sizeof(double))));

/* Compiles a function once for each width of vector unit; the loader picks. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define VECTORIZED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define VECTORIZED
#endif
