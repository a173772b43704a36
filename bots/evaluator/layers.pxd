# What layers.py has, for the C compiler to inline.

cdef enum:
    BLOCK = 32
    MOST_UNITS = 256

ctypedef const double[:, ::1] Matrix

cdef extern from *:
    """
    #include <math.h>
    /* Each unit adds up its terms in one order, so wider registers change no result. */
    #if defined(__x86_64__) && defined(__GLIBC__) && defined(__has_attribute)
    #if __has_attribute(target_clones)
    __attribute__((target_clones("avx2", "default"), unused))
    #endif
    #endif
    static void mk_forward(const double *weights, size_t sources, size_t units,
                           const double *inputs, const double *bias, double floor, double *out) {
        size_t live[256], count = 0;
        for (size_t source = 0; source < sources; source++) {  /* most inputs are zero */
            live[count] = source;
            count += fabs(inputs[source]) > 0;
        }
        for (size_t block = 0; block < units; block += 32) {
            double sums[32];
            #pragma GCC unroll 8
            for (size_t unit = 0; unit < 32; unit++) sums[unit] = bias[block + unit];
            for (size_t at = 0; at < count; at++) {
                const double *row = weights + live[at] * units + block;
                double input = inputs[live[at]];
                #pragma GCC unroll 8
                for (size_t unit = 0; unit < 32; unit++) sums[unit] += input * row[unit];
            }
            #pragma GCC unroll 8
            for (size_t unit = 0; unit < 32; unit++)
                out[block + unit] = sums[unit] > floor ? sums[unit] : floor;
        }
    }
    """
    void mk_forward(
        const double*, size_t, size_t, const double*, const double*, double, double*
    ) noexcept

cdef inline void forward(
    Matrix weights, const double* inputs, const double* bias, double floor, double* out
) noexcept:
    mk_forward(&weights[0, 0], weights.shape[0], weights.shape[1], inputs, bias, floor, out)
