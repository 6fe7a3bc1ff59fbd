//! The `imports` property, for libFuzzer.

#![no_main]

use spindle_fuzz::Target;

libfuzzer_sys::fuzz_target!(init: Target::Imports.prepare(), |input: &[u8]| Target::Imports.fuzz(input));
