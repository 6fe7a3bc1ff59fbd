//! The `folders` property, for libFuzzer.

#![no_main]

use spindle_fuzz::Target;

libfuzzer_sys::fuzz_target!(init: Target::Folders.prepare(), |input: &[u8]| Target::Folders.fuzz(input));
