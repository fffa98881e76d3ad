// The common functions. REAL is float or double.

REAL sheen_fract(REAL x) {
    return x - floor(x);
}

REAL sheen_fmod(REAL x, REAL y) {
    return x - y * floor(x / y);
}

REAL sheen_fclamp(REAL x, REAL low, REAL high) {
    return min(max(x, low), high);
}

// This form gives exactly x and y at the two ends.
REAL sheen_fmix(REAL x, REAL y, REAL share) {
    return x * (1.0 - share) + y * share;
}

REAL sheen_step(REAL edge, REAL x) {
    return x < edge ? REAL(0) : REAL(1);
}

REAL sheen_smooth_step(REAL low, REAL high, REAL x) {
    REAL t = clamp((x - low) / (high - low), REAL(0), REAL(1));
    return t * t * (3.0 - 2.0 * t);
}

// The remainder with the sign of x, as HLSL's fmod gives.
REAL sheen_frem(REAL x, REAL y) {
    return x - y * trunc(x / y);
}
