// The geometric functions. REAL is float or double, and VEC(N) its vector. OPERAND is the first operand's type.

REAL sheen_length(OPERAND x) {
    return sqrt(dot(x, x));
}

REAL sheen_distance(OPERAND from, OPERAND to) {
    return length(from - to);
}

OPERAND sheen_normalize(OPERAND x) {
    return x * inversesqrt(dot(x, x));
}

VEC(3) sheen_cross(VEC(3) a, VEC(3) b) {
    return a.yzx * b.zxy - b.yzx * a.zxy;
}

OPERAND sheen_face_forward(OPERAND normal, OPERAND incident, OPERAND reference) {
    return dot(reference, incident) < 0.0 ? normal : -normal;
}

OPERAND sheen_reflect(OPERAND incident, OPERAND normal) {
    return incident - 2.0 * dot(normal, incident) * normal;
}

// Gives zero for total internal reflection.
OPERAND sheen_refract(OPERAND incident, OPERAND normal, REAL eta) {
    REAL cosine = dot(normal, incident);
    REAL squared_cosine_out = 1.0 - eta * eta * (1.0 - cosine * cosine);
    if (squared_cosine_out < 0.0) {
        return OPERAND(0);
    }
    return eta * incident - (eta * cosine + sqrt(squared_cosine_out)) * normal;
}
