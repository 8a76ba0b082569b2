//! Runs the registry's hazard pointers, from their own source files, under loom. It fails if a value
//! is read while it is made or freed or afterwards, or is never freed.
//!
//! Then it shows that it can fail: it runs itself again for each ordering in those files, with that
//! one weakened. `FILE:LINE` as the argument does one such run.

// `published` names the engine's pins by their crate.
extern crate self as h5slab_engine;

mod arc;
mod atomic;
#[macro_use]
mod process;
#[expect(dead_code, reason = "nothing here counts")]
#[path = "../../../engine/src/local.rs"]
mod local;
#[path = "../../../src/registry/published.rs"]
mod published;
mod value;

use arc::Arc;
use published::{Held, Published, free_retired};
use std::convert::Infallible;
use std::process::{Command, ExitCode};
use value::Value;

/// As in the registry: a lock for those who publish and withdraw, and none for readers.
struct Slot {
    lock: loom::sync::Mutex<()>,
    published: Published<Value>,
}

impl Slot {
    fn publish(&self) -> Held<Value> {
        let _held = self.lock.lock().unwrap();
        let make = || Ok::<_, Infallible>(Arc::new(Value::new()));
        // SAFETY: the lock is held.
        let Ok(value) = unsafe { self.published.get_or_publish(make) };
        value
    }

    fn withdraw(&self) {
        let held = self.lock.lock().unwrap();
        // SAFETY: the lock is held.
        let withdrawn = unsafe { self.published.withdraw() };
        drop(held);
        drop(withdrawn);
    }

    fn read_if_published(&self) {
        self.published.pin().inspect(|value| value.read());
    }

    fn view(&self) {
        self.published.pin().unwrap_or_else(|| self.publish()).read();
    }
}

type Thread = fn(&Slot);

/// Each starts with a value published.
const SCENES: [(&str, &[Thread]); 6] = [
    ("a reader and a withdrawal", &[Slot::read_if_published, Slot::withdraw]),
    ("an address that is published anew", &[Slot::read_if_published, replace]),
    ("a reader that publishes", &[Slot::view, Slot::withdraw]),
    ("a reader without pins", &[view_without_pins, replace]),
    ("two readers, who may share a block", &[Slot::read_if_published, Slot::view, Slot::withdraw]),
    ("two threads that free", &[Slot::read_if_published, Slot::withdraw, |_| free_retired()]),
];

fn replace(slot: &Slot) {
    slot.withdraw();
    slot.publish().read();
    slot.withdraw();
}

fn view_without_pins(slot: &Slot) {
    process::end_thread();
    slot.view();
}

fn play(threads: &'static [Thread]) {
    atomic::begin_execution();
    let slot = Slot { lock: Default::default(), published: Published::empty() };
    let slot = std::sync::Arc::new(slot);
    // Without a block, so that the first reader takes one that has never been used.
    process::end_thread();
    drop(slot.publish());
    let start = |thread: &'static Thread| {
        let slot = slot.clone();
        loom::thread::spawn(move || {
            thread(&slot);
            process::end_thread();
        })
    };
    for thread in threads.iter().map(start).collect::<Vec<_>>() {
        thread.join().unwrap();
    }
    // Loom reports any value that outlives this.
    slot.withdraw();
    free_retired();
}

fn main() -> ExitCode {
    for (name, threads) in SCENES {
        let mut model = loom::model::Builder::new();
        // LOOM_MAX_PREEMPTIONS overrides it.
        model.preemption_bound.get_or_insert(if threads.len() > 2 { 2 } else { 3 });
        model.check(move || play(threads));
        println!("ok: {name}");
    }
    if std::env::args().len() > 1 {
        return ExitCode::SUCCESS;
    }

    let mut outcome = ExitCode::SUCCESS;
    for place in atomic::ORDERED.lock().unwrap().iter() {
        let run = Command::new(std::env::current_exe().unwrap()).arg(place).output().unwrap();
        let complaint = String::from_utf8_lossy(&run.stderr);
        if ["Causality violation", "read after its end"].iter().any(|it| complaint.contains(it)) {
            println!("ok: a weaker ordering at {place} is caught");
        } else {
            println!("FAILED: a weaker ordering at {place} is not caught\n{complaint}");
            outcome = ExitCode::FAILURE;
        }
    }
    outcome
}
