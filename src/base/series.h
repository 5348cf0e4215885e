/* Functions by their series. The C library's last bits differ between systems, and tables hold
 * these. */
#ifndef PB_BASE_SERIES_H
#define PB_BASE_SERIES_H

/* For an angle within half a turn of 0. */
static inline void pb_cosine_and_sine(double angle, double *cosine, double *sine) {
    double term = 1, sums[2] = {0, 0};
    for (int power = 0; power < 32; power++) {
        sums[power % 2] += power & 2 ? -term : term;
        term *= angle / (power + 1);
    }
    *cosine = sums[0];
    *sine = sums[1];
}

/* For x from 0 to 10. */
static inline double pb_exponential(double x) {
    double sum = 1;
    for (int power = 50; power; power--)
        sum = 1 + sum * x / power;
    return sum;
}

#endif
