#include <complex.h>
#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#define TAPS 5
#define GAIN 0.1f
#define POLYNOMIAL 0xedb88320u

static const float taps[TAPS] = {0.0625f, 0.25f, 0.375f, 0.25f, 0.0625f};
static const double half = 0.5;
static const struct knot { float at, y[2]; } knots[] = {0, 1, 2, [2] = {.y = {4}}, {5}};

void smooth(float *dst, const float *src, unsigned n) {
	for (unsigned i = 0; i < n; i++) {
		float acc = 0;
		for (int k = 0; k < TAPS; k++) acc += taps[k] * src[i + k];
		dst[i] = acc * GAIN + half * GAIN + knots[i & 3].y[0];
	}
}

uint32_t crc32(uint32_t crc, const uint8_t *p, size_t n) {
	for (size_t i = 0; i < n; i++) {
		crc ^= p[i];
		for (int k = 8; k--;) crc = crc >> 1 ^ (POLYNOMIAL & -(crc & 1));
	}
	return ~crc;
}

void to_hex(char *dst, const uint8_t *src, size_t n) {
	static const char digits[] = "0123456789abcdef";
	for (size_t i = 0; i < n; i++) {
		*dst++ = digits[src[i] >> 4];
		*dst++ = "0123456789ABCDEF"[src[i] & 15];
	}
}

int bit_tricks(uint64_t x, uint32_t y) {
	return __builtin_popcount(y) + __builtin_popcountl(x) * 2 + __builtin_clzll(x | 1) * 3 + __builtin_ctz(y | 256) * 5 +
		__builtin_parityll(x) * 7 + __builtin_ffs(y) * 11 + (__builtin_bswap32(y) & 255) + abs((int16_t)y);
}

float inverse_sqrt(float x) {
	int32_t i = *(int32_t *)&x & INT32_MAX;
	i = 0x5f3759df - (i >> 1);
	return *(float *)&i;
}

float complex rotate(float complex *z, const double *angle, int n) {
	float complex sum = 0;
	for (int i = 0; i < n; i++) {
		z[i] *= cos(angle[i]) + sin(angle[i]) * I;
		sum += conjf(z[i]) * 2 + cabsf(z[i]) - cimagf(z[i]) * cexp(I * angle[i]) + CMPLXF(1, -2);
	}
	return sum;
}

void special_values(double *out, double x) {
	double inputs[] = {x, NAN, -INFINITY, DBL_MAX, -0.0};
	for (int i = 0; i < 5; i++) {
		double v = inputs[i];
		*out++ = fmin(v, 1), *out++ = fmax(-1, v), *out++ = v < 1 ? v : 1;
		*out++ = !(v < 1) + 2 * !!isnan(v) + 4 * !!isinf(v) + 8 * !!isfinite(v) + 16 * !!signbit(v);
	}
	*out = lround(x * 9) + lrintf(x * 9) + fmod(x, 0.3) + ldexpf(x, 3) + fma(x, x, 1) + copysign(2, x) + FLT_EPSILON;
}

typedef struct { double x, y; } vec;

vec midpoint(vec a, vec b) { return (vec){(a.x + b.x) / 2, .y = (a.y + b.y) / 2}; }
