//! The reader of moves.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| tiltwise_core::format::checks::check_moves(bytes));
