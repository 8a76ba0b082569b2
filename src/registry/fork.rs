//! A `fork` waits until it holds every lock, so the child finds each object whole and unlocked.

use super::IN_USE;

/// Before or after a fork. Only the handlers make one, and they visit the same locks both times.
pub struct Moment {
    is_before: bool,
}

impl Moment {
    pub fn is_before(&self) -> bool {
        self.is_before
    }
}

/// At load, so that handlers that the program registers run outside ours and may call the library.
#[used]
#[unsafe(link_section = ".init_array")]
static AT_LOAD: extern "C" fn() = register_handlers;

/// A linker takes from an archive only what is referred to.
pub fn keep_in_static_programs() {
    std::hint::black_box(&AT_LOAD);
}

extern "C" fn register_handlers() {
    // SAFETY: the handlers may run at any fork.
    unsafe {
        libc::pthread_atfork(Some(visit::<true>), Some(visit::<false>), Some(visit::<false>))
    };
}

extern "C" fn visit<const IS_BEFORE: bool>() {
    let moment = &Moment { is_before: IS_BEFORE };
    // Taken first and released last, which keeps two threads that fork at once apart.
    IN_USE.at_fork(moment, |registries| {
        registries.iter().for_each(|registry| registry.at_fork(moment));
        #[cfg(not(hosted))]
        super::AT_CLOSE.at_fork(moment, |_| ());
    });
}
