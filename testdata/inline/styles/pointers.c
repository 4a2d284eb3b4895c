#include <stddef.h>
#include <stdint.h>
#include <string.h>

// Adds up n values.
float sum_countdown(const float *x, size_t n) {
	float s = 0;
	while (n--) s += *x++;
	return s;
}

/* Scales src
 * into dst. */
void scale_walk(float *dst, const float *src, float k, int n) {
	for (; n > 0; n--, dst++, src++) *dst = k * *src;
}

int sum_to_end(const short *x, unsigned n) {
	int s = 0;
	for (const short *p = x, *end = x + n; p != end; ++p) s += *p;
	return s;
}

uint32_t fnv1a(const void *data, size_t len) {
	const unsigned char *p = data, *end = p + len;
	uint32_t h = 0x811c9dc5;
	while (p < end) h = (h ^ *p++) * 16777619u;
	return h;
}

void reverse(int *a, int n) {
	int *lo = a, *hi = a + n - 1;
	while (lo < hi) {
		int t = *lo;
		*lo++ = *hi;
		*hi-- = t;
	}
}

void copy_backwards(double *dst, const double *src, size_t n) {
	while (n--) dst[n] = src[n];
}

size_t last_negative(const int8_t *x, size_t n) {
	for (size_t i = n; i-- > 0;)
		if (x[i] < 0) return i;
	return n;
}

int countdown_is_read(const int *x, int n) {
	while (n-- > 0)
		if (*x++ & 1) break;
	return n;
}

ptrdiff_t compact(int *out, const int *in, size_t n) {
	int *p = out;
	for (size_t i = 0; i < n; i++)
		if (in[i] > 0) *p++ = in[i];
	return p - out;
}

static float laplace(const float *p) { return p[-1] - 2 * p[0] + p[1]; }
static float passed_on(const float *p) { return laplace(p); }

void stencil(float *out, const float *in, int n) {
	for (int i = 1; i < n - 1; i++) out[i] = passed_on(in + i) + laplace(&in[i]);
}

void ping_pong(float *a, float *b, int n, int rounds) {
	float *src = a, *dst = b, *t;
	int i, r;
	for (r = 0; r < rounds; r++) {
		for (i = 1; i < n; i++) dst[i] = (src[i - 1] + src[i]) / 2;
		t = src, src = dst, dst = t;
	}
	for (i = 0; i < n; i++) dst[i] = -dst[i];
}

typedef struct {
	int rows, cols;
	float *data;
} matrix;

static float *row_of(const matrix *m, int r) { return m->data + r * m->cols; }

void scale_rows(matrix *m, const float *by) {
	for (int r = 0; r < m->rows; r++) {
		float *row = row_of(m, r);
		for (int c = 0; c < m->cols; c++) row[c] *= by[r];
	}
}

struct cursor {
	const uint8_t *next;
	unsigned seen;
};

unsigned take_two(struct cursor *c) {
	unsigned first = *c->next++;
	c->seen += 2;
	return first << 8 | *c->next++;
}

double trace_rows(double **rows, int n) {
	double t = 0;
	for (int i = 0; i < n; i++) t += rows[i][i];
	return t;
}

void transform(float (*points)[3], int n, const float m[3][3]) {
	for (int i = 0; i < n; i++) {
		float r[3] = {0};
		for (int j = 0; j < 3; j++)
			for (int k = 0; k < 3; k++) r[j] += m[j][k] * points[i][k];
		memcpy(points[i], r, sizeof r);
	}
}

static void order(int *a, int *b) {
	if (*a > *b) {
		int t = *a;
		*a = *b;
		*b = t;
	}
}

int median(int a, int b, int c, int *spread) {
	order(&a, &b), order(&b, &c), order(&a, &b);
	if (spread != NULL) *spread = c > a;
	*(a & 1 ? &a : &c) = 0;
	return b ^ a ^ c;
}

size_t text_length(const char *s, size_t n, int *signs) {
	const char *p = s;
	while (n-- && *p) *signs += *p++ < 0;
	return p - s;
}

void blocks(uint32_t *dst, const uint32_t *src, uint8_t *bytes, size_t n) {
	uint32_t pad[4];
	memset(pad, 0xff, sizeof pad);
	memcpy(dst + 1, src, n * sizeof *dst);
	memmove(dst, dst + 1, sizeof(uint32_t) * n);
	memset(dst + n, 0, 4 * n);
	memcpy(dst + 2 * n, &pad, sizeof pad);
	memset(bytes, 'x', n);
	memcpy(bytes + n, &src[1], 4);
	uint64_t word;
	memcpy(&word, bytes + n, 8);
	dst[100] = word >> 24 ^ *(const uint16_t *)(bytes + 40);
}

void copy_padded_rows(float *dst, const float *src, int width, int height) {
	while (height--) {
		int n = width;
		while (n--) *dst++ = *src++;
		dst += 2;
	}
}

void read_after_step(int *dst, const int *src, int n) {
	for (int i = 0; i < n; i++) {
		dst[0] = *src++;
		dst[1] ^= *src;
		dst++;
	}
}

void skip_negatives(int *dst, const int *src, int n) {
	for (int i = 0; i < n; i++, src++) {
		if (*src < 0) continue;
		*dst++ = *src;
	}
}

int largest(const int *a, int n) {
	const int *best = NULL;
	for (const int *p = a; p < a + n; p++)
		if (!best || *p > *best) best = p;
	return best ? *best : 0;
}

void number_backwards(int *x, int n) {
	int *p = x + n;
	while (p != x) *--p = n--;
}
