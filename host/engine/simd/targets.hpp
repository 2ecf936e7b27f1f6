// The instruction sets that Highway compiles for: AVX-512, AVX2 and the platform's baseline. The
// others would add compile time and no speed, and scalable vectors cannot be held in arrays.
#pragma once

#define HWY_DISABLED_TARGETS                                                                       \
  (HWY_AVX10_2 | HWY_AVX3_SPR | HWY_AVX3_ZEN4 | HWY_AVX3_DL | HWY_SSE4 | HWY_SSSE3 | HWY_ALL_SVE | \
   HWY_RVV)
