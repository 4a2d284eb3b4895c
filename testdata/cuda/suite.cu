// The workloads of out/suite in straightforward CUDA, at the full sizes of
// BenchmarkSuite. Each line of output is the mean time of a launch and a
// synchronisation by the host's clock, which is how kernel-ns/op is measured.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

#define EACH(i, n) int i = blockIdx.x * blockDim.x + threadIdx.x; if (i >= n) return
#define OVER(n) <<<((n) + 255) / 256, 256>>>

__device__ double cdf(double x) { return 0.5 * (1 + erf(x * M_SQRT1_2)); }

__global__ void blackScholes(double *call, double *put, const double *spot, const double *strike, const double *years, double rate, double vol, int n) {
	EACH(i, n);
	double s = spot[i], k = strike[i], t = years[i], spread = vol * sqrt(t);
	double d1 = (log(s / k) + (rate + vol * vol / 2) * t) / spread, discounted = k * exp(-rate * t);
	double c = s * cdf(d1) - discounted * cdf(d1 - spread);
	call[i] = c;
	put[i] = c - s + discounted;
}

// n is a multiple of 16.
template <class T> __global__ void product(T *c, const T *a, const T *b, T alpha, T beta, int n) {
	__shared__ T left[16][16], right[16][16];
	int x = threadIdx.x, y = threadIdx.y, i = blockIdx.y * 16 + y, j = blockIdx.x * 16 + x;
	T s = 0;
	for (int base = 0; base < n; base += 16) {
		left[y][x] = a[i * n + base + x];
		right[y][x] = b[(base + y) * n + j];
		__syncthreads();
		for (int k = 0; k < 16; k++) s += left[y][k] * right[k][x];
		__syncthreads();
	}
	c[i * n + j] = beta == 0 ? alpha * s : alpha * s + beta * c[i * n + j];
}

typedef unsigned short u16;

__device__ u16 times(u16 a, u16 b) {
	unsigned p = (unsigned)a * b;
	u16 lo = p, hi = p >> 16;
	return p == 0 ? 1 - a - b : lo - hi + (lo < hi);
}

__global__ void idea(unsigned char *dst, const unsigned char *src, const u16 *key, int n) {
	EACH(i, n);
	src += 8 * i, dst += 8 * i;
	u16 a = src[0] << 8 | src[1], b = src[2] << 8 | src[3], c = src[4] << 8 | src[5], d = src[6] << 8 | src[7];
	for (int k = 0; k < 48; k += 6) {
		a = times(a, key[k]), b += key[k + 1], c += key[k + 2], d = times(d, key[k + 3]);
		u16 e = times(a ^ c, key[k + 4]), f = times((b ^ d) + e, key[k + 5]), old = b;
		e += f;
		a ^= f, b = c ^ f, c = old ^ e, d ^= e;
	}
	u16 out[] = {times(a, key[48]), u16(c + key[49]), u16(b + key[50]), times(d, key[51])};
	for (int k = 0; k < 4; k++) dst[2 * k] = out[k] >> 8, dst[2 * k + 1] = out[k];
}

__global__ void series(double *a, double *b, const double *f, int samples, int n) {
	EACH(k, n);
	double dx = 2.0 / (samples - 1), c = 0, s = 0, sine, cosine;
	for (int j = 0; j < samples; j++) {
		double v = j == 0 || j == samples - 1 ? f[j] / 2 : f[j];
		sincos(M_PI * k * (j * dx), &sine, &cosine);
		c += v * cosine, s += v * sine;
	}
	a[k] = c * dx, b[k] = s * dx;
}

__global__ void sparseMul(double *y, const double *x, const double *values, const int *cols, const int *start, int n) {
	EACH(r, n);
	double s = 0;
	for (int k = start[r]; k < start[r + 1]; k++) s += values[k] * x[cols[k]];
	y[r] = s;
}

__global__ void mriQ(float *re, float *im, const float *x, const float *y, const float *z, const float *samples, int count, int n) {
	EACH(i, n);
	float qr = 0, qi = 0, sine, cosine;
	for (const float *s = samples; s < samples + 4 * count; s += 4) {
		sincosf(2 * float(M_PI) * (s[0] * x[i] + s[1] * y[i] + s[2] * z[i]), &sine, &cosine);
		qr += s[3] * cosine, qi += s[3] * sine;
	}
	re[i] = qr, im[i] = qi;
}

__global__ void gesummv(unsigned *y, const unsigned *a, const unsigned *b, const unsigned *x, int n) {
	EACH(i, n);
	unsigned ax = 0, bx = 0;
	for (int j = 0; j < n; j++) ax += a[i * n + j] * x[j], bx += b[i * n + j] * x[j];
	y[i] = 3 * ax + 5 * bx;
}

__global__ void triangleBounds(float *boxes, const float *triangles, int n) {
	EACH(i, n);
	float t[9];
	for (int k = 0; k < 9; k++) t[k] = triangles[9 * i + k];
	for (int k = 0; k < 3; k++) {
		boxes[6 * i + k] = fminf(fminf(t[k], t[3 + k]), t[6 + k]);
		boxes[6 * i + 3 + k] = fmaxf(fmaxf(t[k], t[3 + k]), t[6 + k]);
	}
}

__global__ void bitonicPass(unsigned *keys, int run, int gap, int pairs) {
	EACH(t, pairs);
	int i = 2 * t - (t & (gap - 1));
	unsigned lo = min(keys[i], keys[i + gap]), hi = max(keys[i], keys[i + gap]);
	keys[i] = i & run ? hi : lo, keys[i + gap] = i & run ? lo : hi;
}

__global__ void nearestBox(int *hit, const float *x, const float *y, const float *z, const float *boxes, int count, int n) {
	EACH(r, n);
	float inverse[] = {x[r], y[r], z[r]}, nearest = 3.4e38f;
	int best = -1;
	for (int k = 0; k < count; k++) {
		float enter = 0, leave = 3.4e38f;
		for (int axis = 0; axis < 3; axis++) {
			float a = boxes[6 * k + axis] * inverse[axis], b = boxes[6 * k + 3 + axis] * inverse[axis];
			enter = fmaxf(enter, fminf(a, b)), leave = fminf(leave, fmaxf(a, b));
		}
		if (enter <= leave && enter < nearest) best = k, nearest = enter;
	}
	hit[r] = best;
}

void check(cudaError_t status) {
	if (status != cudaSuccess) fprintf(stderr, "%s\n", cudaGetErrorString(status)), exit(1);
}

void wait() { check(cudaGetLastError()), check(cudaDeviceSynchronize()); }

template <class T> T *upload(const std::vector<T> &host) {
	T *device;
	check(cudaMalloc(&device, host.size() * sizeof(T)));
	check(cudaMemcpy(device, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice));
	return device;
}

template <class T> T *between(int n, double least = 0, double most = 0) {
	static std::minstd_rand source;
	std::vector<T> host(n);
	for (T &v : host) v = least + (most - least) * source() / (source.max() + 1.0);
	return upload(host);
}

template <class Launch> void report(const char *name, Launch launch) {
	const int rounds = 20;
	launch(), wait();
	auto start = std::chrono::steady_clock::now();
	for (int i = 0; i < rounds; i++) launch(), wait();
	printf("%-16s %10.0f kernel-ns/op\n", name, std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count() / rounds);
}

int main() {
	int n = 1 << 22;
	auto p = between<double>(n), q = between<double>(n), spot = between<double>(n, 5, 30), strike = between<double>(n, 1, 100), years = between<double>(n, 0.25, 10);
	report("BlackScholes", [&] { blackScholes OVER(n)(p, q, spot, strike, years, 0.02, 0.3, n); });
	report("MatMul", [&] { product<<<dim3(64, 64), dim3(16, 16)>>>(p, spot, strike, 1.0, 0.0, 1024); });
	auto a = between<unsigned>(1 << 24, 0, 4e9), b = between<unsigned>(1 << 24, 0, 4e9), c = between<unsigned>(1 << 20, 0, 4e9);
	report("Gemm", [&] { product<<<dim3(64, 64), dim3(16, 16)>>>(c, a, b, 3u, 5u, 1024); });
	auto key = between<u16>(52, 0, 65536);
	auto plain = between<unsigned char>(50000000, 0, 256), cipher = between<unsigned char>(50000000);
	report("Crypt", [&] { idea OVER(6250000)(cipher, plain, key, 6250000); });
	report("Series", [&] { series OVER(1000000)(p, q, years, 1001, 1000000); });

	std::vector<int> starts{0};
	for (int row = 0; row < 500000; row++) starts.push_back(starts.back() + 1 + row * 7 % 9);
	auto start = upload(starts), cols = between<int>(starts.back(), 0, 500000);
	report("SparseMul", [&] { sparseMul OVER(500000)(p, spot, strike, cols, start, 500000); });

	n = 1 << 20;
	auto x = between<float>(n, -0.5, 0.5), y = between<float>(n, -0.5, 0.5), z = between<float>(n, -0.5, 0.5);
	auto samples = between<float>(4 * 2048, -32, 32), triangles = between<float>(9 * n, 0, 2), boxes = between<float>(6 * n);
	report("MRIQ", [&] { mriQ OVER(1 << 18)(boxes, boxes + n, x, y, z, samples, 2048, 1 << 18); });
	report("Gesummv", [&] { gesummv OVER(4096)(c, a, b, c + 4096, 4096); });
	report("TriangleBounds", [&] { triangleBounds OVER(n)(boxes, triangles, n); });
	report("BitonicSort", [&] {
		for (int run = 2; run <= n; run *= 2)
			for (int gap = run / 2; gap > 0; gap /= 2) bitonicPass OVER(n / 2)(c, run, gap, n / 2), wait();
	});
	report("NearestBox", [&] { nearestBox OVER(n)(cols, x, y, z, boxes, 64, n); });
}
