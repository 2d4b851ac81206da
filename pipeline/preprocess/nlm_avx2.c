/* Non-local means with 7x7 patches, giving the same pixels as OpenCV's fastNlMeansDenoising.
 *
 * It is faster for three reasons. Two pixels weigh each other alike, so half the offsets suffice.
 * Distances past the table's end all weigh nothing, so they can saturate in 16-bit lanes. And a
 * short table fits in byte shuffles, which beat a gather. */

#include <immintrin.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define AVX2 __attribute__((target("avx2")))
#define INLINE static inline __attribute__((always_inline)) AVX2
#define LOAD(at) _mm256_loadu_si256((const __m256i *)(at))
#define STORE(at, value) _mm256_storeu_si256((__m256i *)(at), value)

enum {
    PATCH = 7,
    PATCH_REACH = 3,
    SEARCH_REACH = 10,
    BORDER = SEARCH_REACH + PATCH_REACH,
    OFFSETS = 2 * SEARCH_REACH + 1,
    DISTANCE_SHIFT = 6,
    TABLE_SIZE = 1 << (16 - DISTANCE_SHIFT),
    /* With a table this short, seven clamped squares fit a lane, and column sums can run. */
    SHORT_CHUNKS = 9,
    SHORT_TABLE = 16 * SHORT_CHUNKS,
    /* Sized so that one row's sums and weights for all offsets stay in the first cache. */
    TILE_WIDTH = 240,
    TILE_HEIGHT = 128,
    WEIGHTS_WIDTH = TILE_WIDTH + 16,
    SUMS_WIDTH = WEIGHTS_WIDTH + 16,
    MARGIN = 32,
    STRIDE = TILE_WIDTH + 3 * MARGIN,
};

typedef struct {
    /* Each chunk of 16 entries is XORed with the one before, as `look_up` passes through all. */
    __m256i low_bytes[SHORT_CHUNKS], high_bytes[SHORT_CHUNKS];
    /* Both are in the order that unpacking 16-bit lanes gives: see `write_tile`. */
    uint32_t numerators[TILE_HEIGHT][TILE_WIDTH], denominators[TILE_HEIGHT][TILE_WIDTH];
    uint16_t column_sums[OFFSETS][SUMS_WIDTH];
    uint16_t weights[OFFSETS + 1][WEIGHTS_WIDTH];
    uint16_t pixels[TILE_HEIGHT + 2 * BORDER][STRIDE];
    const int32_t *table;
    int width, height;
} Tile;

INLINE const uint16_t *pixel_at(const Tile *tile, int y, int x) {
    return &tile->pixels[BORDER + y][MARGIN + x];
}

/* An offset's weights start this far left, to serve the pixels at its other end too. */
INLINE int lead_of(int dx) { return dx > 0 ? dx : 0; }

INLINE __m256i square_at(const uint16_t *one, const uint16_t *other, int index) {
    __m256i difference = _mm256_sub_epi16(LOAD(one + index), LOAD(other + index));
    return _mm256_mullo_epi16(difference, difference);
}

INLINE void sum_columns(Tile *tile, int y, int dy, int dx, int is_short, int from_row_above) {
    const __m256i most = _mm256_set1_epi16(is_short ? SHORT_TABLE << DISTANCE_SHIFT : -1);
    const uint16_t *one = pixel_at(tile, y - PATCH_REACH, -lead_of(dx) - PATCH_REACH);
    const uint16_t *other = one + dy * STRIDE + dx;
    uint16_t *sums = tile->column_sums[SEARCH_REACH + dx];
    for (int x = 0; x < SUMS_WIDTH; x += 16) {
        __m256i sum = _mm256_setzero_si256();
        if (from_row_above) {
            __m256i leaving = _mm256_min_epu16(square_at(one, other, x - STRIDE), most);
            __m256i entering = square_at(one, other, x + (PATCH - 1) * STRIDE);
            sum = _mm256_sub_epi16(LOAD(sums + x), leaving);
            sum = _mm256_add_epi16(sum, _mm256_min_epu16(entering, most));
        } else {
            for (int row = 0; row < PATCH; row++) {
                __m256i square = square_at(one, other, x + row * STRIDE);
                sum = _mm256_adds_epu16(sum, is_short ? _mm256_min_epu16(square, most) : square);
            }
        }
        STORE(sums + x, sum);
    }
}

INLINE __m256i distance_at(const uint16_t *sums) {
    __m256i sum = LOAD(sums);
    for (int column = 1; column < PATCH; column++) sum = _mm256_adds_epu16(sum, LOAD(sums + column));
    return _mm256_srli_epi16(sum, DISTANCE_SHIFT);
}

/* 32 weights. A shuffle gives 0 for a negative index, so each chunk serves all from its own on. */
INLINE void look_up(const Tile *tile, __m256i first, __m256i second, uint16_t *weights) {
    __m256i index = _mm256_packus_epi16(first, second);
    index = _mm256_min_epu8(index, _mm256_set1_epi8((char)(SHORT_TABLE - 1)));
    __m256i low = _mm256_setzero_si256(), high = low;
    for (int chunk = 0; chunk < SHORT_CHUNKS; chunk++) {
        low = _mm256_xor_si256(low, _mm256_shuffle_epi8(tile->low_bytes[chunk], index));
        high = _mm256_xor_si256(high, _mm256_shuffle_epi8(tile->high_bytes[chunk], index));
        index = _mm256_sub_epi8(index, _mm256_set1_epi8(16));
    }
    STORE(weights, _mm256_unpacklo_epi8(low, high));
    STORE(weights + 16, _mm256_unpackhi_epi8(low, high));
}

INLINE __m256i gather(const Tile *tile, __m256i index) {
    const __m256i zero = _mm256_setzero_si256();
    return _mm256_packus_epi32(
        _mm256_i32gather_epi32(tile->table, _mm256_unpacklo_epi16(index, zero), 4),
        _mm256_i32gather_epi32(tile->table, _mm256_unpackhi_epi16(index, zero), 4));
}

INLINE void weigh_row(Tile *tile, int dx, int is_short) {
    const uint16_t *sums = tile->column_sums[SEARCH_REACH + dx];
    uint16_t *weights = tile->weights[SEARCH_REACH + dx];
    for (int x = 0; x < WEIGHTS_WIDTH; x += 32) {
        __m256i first = distance_at(sums + x), second = distance_at(sums + x + 16);
        if (is_short) {
            look_up(tile, first, second, weights + x);
        } else {
            STORE(weights + x, gather(tile, first));
            STORE(weights + x + 16, gather(tile, second));
        }
    }
}

/* Adds row `from` into row `to`, two offsets at a time. `sign` is -1 on the way back. */
INLINE void accumulate(Tile *tile, int to, int from, int first_dx, int sign) {
    const __m256i ones = _mm256_set1_epi16(1);
    for (int x = 0; x < tile->width; x += 16) {
        uint32_t *numerators = tile->numerators[to] + x, *denominators = tile->denominators[to] + x;
        __m256i sums[4] = {
            LOAD(numerators), LOAD(numerators + 8), LOAD(denominators), LOAD(denominators + 8)};
#pragma GCC unroll 11
        for (int dx = first_dx; dx <= SEARCH_REACH; dx += 2) {
            __m256i weights[2], pixels[2];
            for (int each = 0; each < 2; each++) {
                int own = dx + each, start = sign > 0 ? lead_of(own) : lead_of(own) - own;
                weights[each] = LOAD(tile->weights[SEARCH_REACH + own] + x + start);
                pixels[each] = LOAD(pixel_at(tile, from, x + sign * own));
            }
            __m256i low = _mm256_unpacklo_epi16(weights[0], weights[1]);
            __m256i high = _mm256_unpackhi_epi16(weights[0], weights[1]);
            __m256i low_pixels = _mm256_unpacklo_epi16(pixels[0], pixels[1]);
            __m256i high_pixels = _mm256_unpackhi_epi16(pixels[0], pixels[1]);
            sums[0] = _mm256_add_epi32(sums[0], _mm256_madd_epi16(low, low_pixels));
            sums[1] = _mm256_add_epi32(sums[1], _mm256_madd_epi16(high, high_pixels));
            sums[2] = _mm256_add_epi32(sums[2], _mm256_madd_epi16(low, ones));
            sums[3] = _mm256_add_epi32(sums[3], _mm256_madd_epi16(high, ones));
        }
        STORE(numerators, sums[0]);
        STORE(numerators + 8, sums[1]);
        STORE(denominators, sums[2]);
        STORE(denominators + 8, sums[3]);
    }
}

INLINE void add_offsets(Tile *tile, int dy, int first_dx, int is_short) {
    for (int y = -dy; y < tile->height; y++) {
        for (int dx = first_dx; dx <= SEARCH_REACH; dx++) {
            if (is_short && y > -dy) sum_columns(tile, y, dy, dx, 1, 1);
            else sum_columns(tile, y, dy, dx, is_short, 0);
        }
        for (int dx = first_dx; dx <= SEARCH_REACH; dx++) weigh_row(tile, dx, is_short);
        if (y >= 0) accumulate(tile, y, y + dy, first_dx, 1);
        if (y + dy < tile->height) accumulate(tile, y + dy, y, first_dx, -1);
    }
}

INLINE void add_all_offsets(Tile *tile, int is_short) {
    add_offsets(tile, 0, 1, is_short);
    for (int dy = 1; dy <= SEARCH_REACH; dy++) add_offsets(tile, dy, -SEARCH_REACH, is_short);
}

static void read_tile(Tile *tile, const uint8_t *padded, ptrdiff_t stride) {
    memset(tile->numerators, 0, sizeof tile->numerators);
    memset(tile->denominators, 0, sizeof tile->denominators);
    for (int y = 0; y < tile->height + 2 * BORDER; y++)
        for (int x = 0; x < tile->width + 2 * BORDER; x++)
            tile->pixels[y][MARGIN - BORDER + x] = padded[y * stride + x];
}

static AVX2 void write_tile(const Tile *tile, uint8_t *result, ptrdiff_t stride) {
    const uint32_t own_weight = (uint32_t)tile->table[0];
    for (int y = 0; y < tile->height; y++) {
        for (int x = 0; x < tile->width; x++) {
            int at = (x & ~12) | (x & 4) << 1 | (x & 8) >> 1;
            uint32_t total = tile->denominators[y][at] + own_weight;
            uint32_t sum = tile->numerators[y][at] + own_weight * *pixel_at(tile, y, x);
            result[y * stride + x] = (uint8_t)((sum + total / 2) / total);
        }
    }
}

static void split_table(Tile *tile) {
    for (int index = 0; index < SHORT_TABLE; index++) {
        /* An index from 128 up is negative as a byte, and so passes the first chunk by. */
        int32_t entry = tile->table[index];
        if (index >= 16) entry ^= tile->table[index - 16];
        if (index >= 128) entry ^= tile->table[index - 128];
        for (int half = 0; half < 32; half += 16) {
            ((uint8_t *)&tile->low_bytes[index / 16])[half + index % 16] = (uint8_t)entry;
            ((uint8_t *)&tile->high_bytes[index / 16])[half + index % 16] = (uint8_t)(entry >> 8);
        }
    }
}

int nlm_is_supported(void) { return __builtin_cpu_supports("avx2") != 0; }

/* `padded` is the picture with BORDER pixels on every side. `table` has TABLE_SIZE falling
 * weights under 2^15, the last of them 0. Returns 0 if memory ran out. */
AVX2 int nlm_denoise(
    const uint8_t *padded, uint8_t *result, int width, int height, const int32_t *table) {
    Tile *tile = aligned_alloc(64, (sizeof(Tile) + 63) / 64 * 64);
    if (!tile) return 0;
    memset(tile, 0, sizeof(Tile));
    tile->table = table;
    split_table(tile);
    const ptrdiff_t stride = width + 2 * BORDER;
    for (int top = 0; top < height; top += TILE_HEIGHT) {
        for (int left = 0; left < width; left += TILE_WIDTH) {
            tile->height = height - top < TILE_HEIGHT ? height - top : TILE_HEIGHT;
            tile->width = width - left < TILE_WIDTH ? width - left : TILE_WIDTH;
            read_tile(tile, padded + top * stride + left, stride);
            if (table[SHORT_TABLE - 1] == 0) add_all_offsets(tile, 1);
            else add_all_offsets(tile, 0);
            write_tile(tile, result + (ptrdiff_t)top * width + left, width);
        }
    }
    free(tile);
    return 1;
}
