// Angles and trigonometry.

const float pi = 3.14159265358979;

float sheen_radians(float angle) {
    return angle * (pi / 180.0);
}

float sheen_degrees(float angle) {
    return angle * (180.0 / pi);
}

float sheen_tan(float x) {
    return sin(x) / cos(x);
}

// For t from 0 to 1. The polynomial is a least-squares fit at Chebyshev nodes, with a relative error of 2.1e-8.
float atan_of_ratio(float t) {
    float s = t * t;
    float sum = 0.00284232424;
    sum = sum * s - 0.0160532709;
    sum = sum * s + 0.0426987396;
    sum = sum * s - 0.075086834;
    sum = sum * s + 0.106455983;
    sum = sum * s - 0.142058963;
    sum = sum * s + 0.199931457;
    sum = sum * s - 0.333331262;
    return t + t * (s * sum);
}

// Works in the first octant, and mirrors the angle back out. The signs of zeros count, as they do in C.
float sheen_atan2(float y, float x) {
    float shorter = min(abs(x), abs(y));
    float longer = max(abs(x), abs(y));
    float ratio = shorter < longer ? shorter / longer : sign(longer);

    float angle = atan_of_ratio(ratio);
    angle = abs(y) > abs(x) ? pi / 2.0 - angle : angle;
    angle = floatBitsToInt(x) < 0 ? pi - angle : angle;
    return floatBitsToInt(y) < 0 ? -angle : angle;
}

float sheen_atan(float x) {
    return atan(x, 1.0);
}

// The other side of a right triangle whose hypotenuse is 1. Near 1 the factors are exact, where 1 - x * x is not.
float other_side(float x) {
    precise float square = (1.0 - x) * (1.0 + x);
    return sqrt(square);
}

float sheen_asin(float x) {
    return atan(x, other_side(x));
}

float sheen_acos(float x) {
    return atan(other_side(x), x);
}
