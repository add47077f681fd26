//! Every reader of levels, and every writer on what they accept.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| tiltwise_core::format::checks::check_levels(bytes));
