# Draws what compare.py printed: gnuplot -c bench/chart.gnuplot GLSL.txt HLSL.txt > docs/performance.svg
set terminal svg size 760,400 font "sans-serif,12" background "white"
set logscale xy
set format "%g"
set grid linecolor "#dddddd" dashtype solid
set border 3
set tics nomirror
set xlabel "Lines in the shader and its includes"
set ylabel "CPU time of the process (ms)"
set key outside top horizontal reverse Left
plot ARG1 index 0 using 1:3 title "glslc, GLSL" pointtype 7 pointsize 0.5 linecolor "#d55e00", \
     ARG2 index 0 using 1:3 title "glslc, HLSL" pointtype 8 pointsize 0.6 linecolor "#e69f00", \
     ARG1 index 0 using 1:2 title "sheen, GLSL" pointtype 7 pointsize 0.5 linecolor "#0072b2", \
     ARG2 index 0 using 1:2 title "sheen, HLSL" pointtype 8 pointsize 0.6 linecolor "#56b4e9"
