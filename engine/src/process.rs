//! What the library needs from the process, in forms that are safe in the child of a `fork` and
//! while a thread ends.

use core::ffi::c_void;
use once_cell::race::OnceNonZeroUsize;
use std::fs::File;
use std::io::Write;
use std::mem::ManuallyDrop;
use std::num::NonZeroUsize;
use std::os::fd::FromRawFd;

/// Writes to standard error, and ignores failure. Rust's own stream takes a lock.
pub fn write_to_stderr(text: &[u8]) {
    // SAFETY: the descriptor is only written to, and is not closed.
    let mut stream = ManuallyDrop::new(unsafe { File::from_raw_fd(libc::STDERR_FILENO) });
    _ = stream.write_all(text);
}

/// A function to run as a thread ends, but not at `exit`, whose handlers may still call the library.
/// It is a POSIX key's destructor. One of `thread_local!` would never run if it were first asked
/// for from another key's destructor.
pub struct AtThreadEnd {
    run: extern "C" fn(*mut c_void),
    key_plus_one: OnceNonZeroUsize,
}

impl AtThreadEnd {
    pub const fn new(run: extern "C" fn(*mut c_void)) -> Self {
        Self { run, key_plus_one: OnceNonZeroUsize::new() }
    }

    /// Asks for one run in this thread. Returns false if the process is out of keys or memory.
    #[cold]
    pub fn ask(&self) -> bool {
        // A linker takes from an archive only what is referred to.
        std::hint::black_box(&AT_LOAD);
        // SAFETY: the key is never deleted, and nothing reads through the value.
        self.key()
            .is_some_and(|key| unsafe { libc::pthread_setspecific(key, std::ptr::dangling()) } == 0)
    }

    fn key(&self) -> Option<libc::pthread_key_t> {
        let mut made = None;
        let stored = self.key_plus_one.get_or_try_init(|| {
            let mut key = 0;
            // SAFETY: the destructor stays loaded, and may run in any thread.
            if unsafe { libc::pthread_key_create(&mut key, Some(self.run)) } != 0 {
                return Err(());
            }
            made = Some(key);
            Ok(NonZeroUsize::MIN.saturating_add(key as usize))
        });
        let key = (stored.ok()?.get() - 1) as libc::pthread_key_t;
        if let Some(spare) = made.filter(|&made| made != key) {
            // SAFETY: another thread's key was stored, so nobody knows of this one.
            unsafe { libc::pthread_key_delete(spare) };
        }
        Some(key)
    }
}

#[used]
#[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".init_array"))]
static AT_LOAD: extern "C" fn() = stay_loaded;

/// Keeps `dlclose` from unmapping code that a worker or an ending thread will run. A linker flag
/// would not reach a plugin that has linked the archive.
extern "C" fn stay_loaded() {
    // SAFETY: the record is only pointers, its name is a string, and nothing new is loaded.
    unsafe {
        let mut own: libc::Dl_info = std::mem::zeroed();
        let flags = libc::RTLD_LAZY | libc::RTLD_NOLOAD | libc::RTLD_NODELETE;
        if libc::dladdr((&raw const AT_LOAD).cast(), &mut own) != 0
            && libc::dlopen(own.dli_fname, flags).is_null()
        {
            // This is the program itself, which must not find the failure in its own `dlerror`.
            libc::dlerror();
        }
    }
}
