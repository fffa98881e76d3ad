/* Before main, libstdc++ sets memory aside for throwing when none is left, and so starts malloc. The program never
   throws for that reason: see operator new in src/main/start_up.cpp. Without its constructor, the pool is empty. */
SECTIONS { /DISCARD/ : { *eh_alloc.o(.init_array) } } INSERT BEFORE .init_array;
