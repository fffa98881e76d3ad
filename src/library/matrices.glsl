// Determinants and inverses. REAL is float or double, VEC(N) its vector and MAT(N) its square matrix.
//
// Row i of an inverse is the vector at right angles to every column but i, over the determinant.

REAL sheen_determinant(MAT(2) m) {
    return m[0].x * m[1].y - m[1].x * m[0].y;
}

MAT(2) sheen_inverse(MAT(2) m) {
    return MAT(2)(m[1].y, -m[0].y, -m[1].x, m[0].x) * (1.0 / determinant(m));
}

REAL sheen_determinant(MAT(3) m) {
    return dot(m[0], cross(m[1], m[2]));
}

MAT(3) sheen_inverse(MAT(3) m) {
    MAT(3) rows = MAT(3)(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    return transpose(rows) * (1.0 / dot(m[0], rows[0]));
}

// The cross product in four dimensions: its dot product with v is the determinant of the columns v, a, b and c.
// Calls with the same b and c share the first two lines, once they are inlined.
VEC(4) at_right_angles(VEC(4) a, VEC(4) b, VEC(4) c) {
    VEC(3) without_w = cross(b.xyz, c.xyz);
    VEC(3) with_w = b.xyz * c.w - c.xyz * b.w;
    return VEC(4)(cross(a.xyz, with_w) + without_w * a.w, -dot(a.xyz, without_w));
}

REAL sheen_determinant(MAT(4) m) {
    return dot(m[0], at_right_angles(m[1], m[2], m[3]));
}

MAT(4) sheen_inverse(MAT(4) m) {
    MAT(4) rows = MAT(4)(at_right_angles(m[1], m[2], m[3]), -at_right_angles(m[0], m[2], m[3]),
                         at_right_angles(m[3], m[0], m[1]), -at_right_angles(m[2], m[0], m[1]));
    return transpose(rows) * (1.0 / dot(m[0], rows[0]));
}
