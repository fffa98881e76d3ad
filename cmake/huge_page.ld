/* Gives what a compile uses, which follows .text, a huge page of its own. It cannot be the file's first, part of which the
   kernel has read before src/main/glibc_start.cpp can ask for huge pages. The code that asks must lie outside it. */
SECTIONS { .text.entry : { *crt1.o(.text) *(.text.__wrap___libc_start_main) } } INSERT BEFORE .text;
SECTIONS { .before_huge_page : { BYTE(0) . = ALIGN(2M); } } INSERT AFTER .text;
SECTIONS {
    .rest_of_huge_page : { BYTE(0) . = MAX(ABSOLUTE(.), ADDR(.text.start_up) + 2M); sheen_read_only_end = .; }
} INSERT AFTER .gcc_except_table;
