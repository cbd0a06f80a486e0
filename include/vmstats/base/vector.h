/* Code that uses AVX2 is compiled with WITH_AVX2, and runs only if has_avx2(). Beside each such
 * function stands a portable one, which is all there is elsewhere or with VMSTATS_PORTABLE. */
#ifndef VMSTATS_BASE_VECTOR_H
#define VMSTATS_BASE_VECTOR_H

#if defined(__x86_64__) && !defined(VMSTATS_PORTABLE)
#define VMSTATS_AVX2 1
#define WITH_AVX2 __attribute__((target("avx2,bmi,lzcnt")))

#include <immintrin.h>
#include <stdbool.h>
#include <stdint.h>

enum { VECTOR_SIZE = sizeof(__m256i) };

/* Every processor with these two has LZCNT as well. */
static inline bool has_avx2(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi");
}

WITH_AVX2 static inline __m256i vector_at(const char *at)
{
    return _mm256_loadu_si256((const __m256i *)at);
}

WITH_AVX2 static inline __m256i vector_equals(__m256i bytes, char wanted)
{
    return _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(wanted));
}

/* A bit for each byte that a comparison marked. */
WITH_AVX2 static inline uint64_t vector_bits(__m256i marks)
{
    return (uint32_t)_mm256_movemask_epi8(marks);
}
#endif

#define ALWAYS_INLINE inline __attribute__((always_inline))

#endif
