//! A short seeded run of the fuzz target `calls`. `H5SLAB_SEED` repeats one seed.

mod driver;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const SEEDS: u64 = 2000;
const INPUT_BYTES: usize = 2000;

#[test]
fn random_calls_match_the_model() {
    static SEED: AtomicU64 = AtomicU64::new(0);
    // The C boundary turns a panic into a failure, which could pass for an expected one.
    std::panic::set_hook(Box::new(|panic| {
        let report = format!("seed {}: {panic}\n", SEED.load(Relaxed));
        _ = std::io::Write::write_all(&mut std::io::stderr(), report.as_bytes());
        std::process::abort();
    }));
    let only = std::env::var("H5SLAB_SEED").map(|seed| seed.parse().unwrap());
    for seed in only.map_or(0..SEEDS, |seed| seed..seed + 1) {
        SEED.store(seed, Relaxed);
        let mut input = vec![0; INPUT_BYTES];
        driver::Noise(seed).fill(&mut input);
        driver::run(&input);
    }
}
