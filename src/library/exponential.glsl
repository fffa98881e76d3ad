// Powers, logarithms and the hyperbolic functions.

const float ln_2 = 0.693147180559945;

float sheen_exp(float x) {
    return exp2(x * (1.0 / ln_2));
}

float sheen_log(float x) {
    return log2(x) * ln_2;
}

float sheen_pow(float x, float y) {
    return exp2(y * log2(x));
}

float with_sign_of(float x, float magnitude) {
    return floatBitsToInt(x) < 0 ? -magnitude : magnitude;
}

// (e^x + turn * e^-x) / 2 for x of at least 0, by way of e^(x / 2), since e^x overflows before the result does.
float mean_of_powers(float x, float turn) {
    float root = exp(0.5 * x);
    precise float half_power = (0.5 * root) * root;
    return half_power + 0.25 * turn / half_power;
}

// Near zero the two powers cancel, so Taylor's series takes over.
float sheen_sinh(float x) {
    float s = x * x;
    float series = x + x * s * (1.0 / 6.0 + s * (1.0 / 120.0 + s * (1.0 / 5040.0 + s * (1.0 / 362880.0))));
    return abs(x) < 0.75 ? series : with_sign_of(x, mean_of_powers(abs(x), -1.0));
}

float sheen_cosh(float x) {
    return mean_of_powers(abs(x), 1.0);
}

// From 10 on, the result rounds to 1.
float sheen_tanh(float x) {
    float height = sinh(clamp(x, -10.0, 10.0));
    return clamp(height / sqrt(1.0 + height * height), -1.0, 1.0);
}

// log(1 + u) for u of at least 0. Near 1 a logarithm need only have a small absolute error, so there this sums the
// series of 2 atanh(z) instead.
float log_of_one_plus(float u) {
    float z = u / (2.0 + u);
    float s = z * z;
    float tail = 1.0 / 3.0 + s * (1.0 / 5.0 + s * (1.0 / 7.0 + s * (1.0 / 9.0 + s * (1.0 / 11.0 + s * (1.0 / 13.0)))));
    return u < 1.0 ? 2.0 * (z + z * s * tail) : log(1.0 + u);
}

// From here on x * x swamps 1, and both inverses below are log(2 x).
const float large = 4096.0;

float sheen_asinh(float x) {
    float a = abs(x);
    return with_sign_of(x, a > large ? log(a) + ln_2 : log_of_one_plus(a + a * a / (1.0 + sqrt(1.0 + a * a))));
}

float sheen_acosh(float x) {
    precise float excess = x - 1.0;
    return x > large ? log(x) + ln_2 : log_of_one_plus(excess + sqrt(excess * (excess + 2.0)));
}

float sheen_atanh(float x) {
    return with_sign_of(x, 0.5 * log_of_one_plus(2.0 * abs(x) / (1.0 - abs(x))));
}

// By two powers, since one float cannot hold every power that leads from a float to a float.
float sheen_ldexp(float x, uint exponent) {
    int total = clamp(int(exponent), -252, 254);
    int first = total >> 1;
    precise float scaled = x * intBitsToFloat(first + 127 << 23) * intBitsToFloat(total - first + 127 << 23);
    return scaled;
}
