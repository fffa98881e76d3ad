SECTIONS { .text.start_up : { *(.text.startup.main) } } INSERT BEFORE .text;
