//! The settings that users may change, in the environment or while the program runs.
//!
//! Nothing here takes a lock, so controls work in the child of a `fork`.

#![forbid(unsafe_code)]

use crate::cpu::Level;
use crate::process::write_to_stderr;
use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Declares each control as a static, and lists them in [`ALL`].
macro_rules! controls {
    ($($item:ident: $name:literal, $accepts:expr, $default:expr, $description:literal;)*) => {
        $(#[doc = $description]
        pub static $item: Control = Control {
            name: $name,
            description: $description,
            accepts: $accepts,
            default: $default,
            value: AtomicU64::new(UNREAD),
        };)*

        /// Every control. Tools know one by its position here.
        pub static ALL: &[&Control] = &[$(&$item),*];
    };
}

// A new control goes at the end, and into the table in docs/tuning.md.
controls! {
    SIMD: "simd", Accepts::Level, Level::WIDEST as u64,
        "The widest instruction set to use";
    THREADS: "threads", Accepts::Range(1, 1024), 1,
        "The most threads that one call uses";
    THREAD_BYTES: "thread_bytes", Accepts::Range(1, LARGEST), 1 << 20,
        "The fewest bytes that are worth a thread";
    STREAM_BYTES: "stream_bytes", Accepts::Range(0, LARGEST), 24 << 20,
        "The output size from which stores bypass the cache";
    SELECTION_BYTES: "selection_bytes", Accepts::Range(1 << 20, LARGEST), 1 << 30,
        "The most memory that one set operation or projection may take";
    MPI_STAGING_BYTES: "mpi_staging_bytes", Accepts::Range(1, LARGEST), 4 << 20,
        "The most memory in which one MPI reduction or exchange stages data";
    MPI_MAX_COUNT: "mpi_max_count", Accepts::Range(2, i32::MAX as u64), i32::MAX as u64,
        "The largest count that h5slab_mpi_type gives an MPI constructor";
    MPI_SHARED_MEMORY: "mpi_shared_memory", Accepts::Range(0, 1), 1,
        "Whether an exchange passes data between ranks of one machine through shared memory";
}

/// Values fit a signed integer, as Fortran has no other.
const LARGEST: u64 = i64::MAX.cast_unsigned();
/// The value of a control before the environment is read.
const UNREAD: u64 = u64::MAX;

/// The values that make sense for a control.
#[derive(Clone, Copy, Debug)]
pub enum Accepts {
    /// From the first to the second, both included.
    Range(u64, u64),
    /// A position in [`Level::ALL`], or its name. A level that the CPU lacks is lowered.
    Level,
}

impl Accepts {
    /// The least and the greatest value.
    pub fn bounds(self) -> (u64, u64) {
        match self {
            Self::Range(least, greatest) => (least, greatest),
            Self::Level => (0, Level::ALL.len() as u64 - 1),
        }
    }

    /// The words for the values from 0 on, if they have any.
    fn words(self) -> &'static [&'static str] {
        match self {
            Self::Range(..) => &[],
            Self::Level => Level::NAMES,
        }
    }

    /// What asking for `value` gives on this machine.
    fn granted(self, value: u64) -> u64 {
        match self {
            Self::Range(..) => value,
            Self::Level => Level::up_to(Level::ALL[value as usize]) as u64,
        }
    }
}

impl fmt::Display for Accepts {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (least, greatest) = self.bounds();
        match self.words() {
            [] => write!(out, "a whole number from {least} to {greatest}"),
            [only] => write!(out, "{only} ({least})"),
            [first @ .., last] => {
                write!(out, "{} or {last} ({least} to {greatest})", first.join(", "))
            }
        }
    }
}

/// A value that makes no sense for a control.
#[derive(Debug, thiserror::Error)]
#[error("{name} cannot be {value:?}: it accepts {accepts}")]
pub struct Refused {
    name: &'static str,
    value: String,
    accepts: Accepts,
}

/// One setting, shared by all threads.
pub struct Control {
    pub name: &'static str,
    pub description: &'static str,
    pub accepts: Accepts,
    default: u64,
    /// [`UNREAD`], or a value that `accepts` has granted.
    value: AtomicU64,
}

impl Control {
    #[inline(always)]
    pub fn get(&self) -> u64 {
        match self.value.load(Relaxed) {
            UNREAD => self.first_use(),
            value => value,
        }
    }

    /// The value as [`Self::set_text`] takes it: its word, or else its digits.
    pub fn text(&self) -> String {
        let value = self.get();
        let word = usize::try_from(value).ok().and_then(|value| self.accepts.words().get(value));
        word.map_or_else(|| value.to_string(), |&word| word.to_owned())
    }

    pub fn set(&self, value: i64) -> Result<(), Refused> {
        self.set_text(&value.to_string())
    }

    pub fn set_text(&self, text: &str) -> Result<(), Refused> {
        // If this is the first use, the environment is read now as at any other.
        self.get();
        self.value.store(self.accepts.granted(self.parse(text)?), Relaxed);
        Ok(())
    }

    fn parse(&self, text: &str) -> Result<u64, Refused> {
        let (least, greatest) = self.accepts.bounds();
        let word = self.accepts.words().iter().position(|&word| word == text);
        let value = word.map(|position| position as u64).or_else(|| text.parse().ok());
        value.filter(|value| (least..=greatest).contains(value)).ok_or_else(|| Refused {
            name: self.name,
            value: text.to_owned(),
            accepts: self.accepts,
        })
    }

    /// Reads every control's variable, so that a bad one is reported even if no call needs it.
    #[cold]
    #[inline(never)]
    fn first_use(&self) -> u64 {
        ALL.iter().for_each(|control| control.read_environment());
        self.value.load(Relaxed)
    }

    fn read_environment(&self) {
        let variable = format!("H5SLAB_{}", self.name.to_ascii_uppercase());
        let text = std::env::var_os(&variable).filter(|text| !text.is_empty());
        let asked = text.map_or(Ok(self.default), |text| self.parse(&text.to_string_lossy()));
        let value = self.accepts.granted(*asked.as_ref().unwrap_or(&self.default));
        // Of threads that race here, one sets the value and speaks.
        if self.value.compare_exchange(UNREAD, value, Relaxed, Relaxed).is_ok()
            && let Err(Refused { value, accepts, .. }) = asked
        {
            let warning = format!("h5slab: ignoring {variable}={value:?}: it accepts {accepts}\n");
            write_to_stderr(warning.as_bytes());
        }
    }
}
