#include <stdbool.h>
#include <stdint.h>

enum op { OP_ADD, OP_SUB, OP_NEG = 5, OP_SKIP };

#define SWAP(a, b) do { int t = a; a = b; b = t; } while (0)
#define MAX(a, b) ((a) > (b) ? (a) : (b))

unsigned interpret(const uint8_t *code, int n) {
	unsigned acc = 1;
	for (int pc = 0; pc < n; pc++) {
		switch (code[pc] & 7) {
		case OP_ADD: acc += pc; break;
		case OP_SUB: acc -= 3;
		case 2:
		case 3: {
			unsigned t = acc << 1;
			acc ^= t;
			break;
		}
		default:
			if (acc & 1) break;
			acc++;
		case OP_NEG: acc = -acc; break;
		case OP_SKIP: continue;
		}
		acc *= 3;
	}
	return acc;
}

int classify(int x) {
	switch (x & 3) {
	case 0: return 10; break;
	case 1: return 20;
	default: return -1;
	}
}

int find_pair(const int8_t *x, int n) {
	int i, j = 0;
	for (i = 0; i < n; i++)
		for (j = 0; j < i; j++)
			if (x[i] + x[j] == 7) goto found;
found:
	return i * 100 + j;
}

int skip_rows(const int8_t *x, int n) {
	int total = 0;
	if (n < 2) goto out;
	for (int i = 0; i < n; i++) {
		for (int j = 0; j < 3; j++)
			if (x[i + j] < -64) goto next;
		total += x[i];
	next:;
	}
	total++;
out:
	return total;
}

unsigned halve_until_odd(unsigned x) {
	unsigned count = 0;
again:
	if (x && !(x & 1)) {
		x >>= 1, count++;
		goto again;
	}
	return count;
}

unsigned digits(uint64_t x, const bool *skip) {
	unsigned n = 0, kept = 0;
	do {
		if (skip[n++]) continue;
		kept++;
	} while (x /= 10);
	return kept;
}

void two_steps(int *dst, const int *src, int n) {
	for (int i = 0, j = n - 1; i < j; i++, j--) {
		if (src[i] < 0) continue;
		dst[j] = src[i];
		if (dst[i] > dst[j]) SWAP(dst[i], dst[j]);
	}
}

int effects(uint8_t *x, int n) {
	int i = 0, k = 0, unused = 3, peak = 0, c;
	while (i < n && (c = x[i++]) != 3) {
		c & 1 ? k++ : (k += 2);
		c > 99 && (x[i] += 200);
		peak = MAX(peak, x[k]--);
		(c & 2 || k++ > 4) && --peak;
	}
	unused = 4;
	x[0] = x[1] = k + 250;
	return peak + (x[2] /= 1.5);
}

static uint8_t bump(uint8_t *counter) { return ++*counter & 7; }

void calls_once(int16_t *x, uint8_t *counter) { x[bump(counter)] /= 3; }

int shadows(int len, int range) {
	int min = len & 255;
	{
		int len = min + 1;
		for (int i = 0; i < 3; i++) {
			int min = len + i;
			range ^= min;
		}
	}
	return range ^ len ^ min;
}

unsigned gcd(unsigned a, unsigned b) { return b ? gcd(b, a % b) : a; }

void nothing(void) {}
