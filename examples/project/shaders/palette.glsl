const vec4 sky_blue = vec4(0.5, 0.7, 1.0, 1.0);
