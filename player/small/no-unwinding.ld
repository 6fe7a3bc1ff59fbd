/* A player that aborts on a panic never reads these tables, but the compiler writes them all the same. */
SECTIONS { /DISCARD/ : { *(.eh_frame) } } INSERT AFTER .text;
