//! The library's own threads. Those of `std::thread` take a global lock as they end, which the child
//! of a `fork` may inherit while it is held.

use core::ffi::c_void;
use once_cell::race::OnceNonZeroUsize;
use std::mem::{ManuallyDrop, MaybeUninit};
use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::ptr::null_mut;

/// The stack that is left for the work. The system's default follows `ulimit -s`, which may be tiny or
/// huge.
const STACK_BYTES: NonZeroUsize = NonZeroUsize::new(2 << 20).unwrap();

type Work<'a, R> = Box<dyn FnOnce() -> R + Send + 'a>;

/// A running thread. Dropping it waits for the thread.
pub struct Worker<'a, R> {
    thread: libc::pthread_t,
    work: std::marker::PhantomData<fn() -> (&'a (), R)>,
}

impl<'a, R: Send> Worker<'a, R> {
    /// `None` if the system has no thread to spare.
    ///
    /// # Safety
    /// The worker is joined or dropped before anything that `work` borrows.
    pub unsafe fn start(work: impl FnOnce() -> R + Send + 'a) -> Option<Self> {
        extern "C" fn run<R>(work: *mut c_void) -> *mut c_void {
            // SAFETY: `start` has given this thread the box.
            let work = unsafe { Box::from_raw(work.cast::<Work<R>>()) };
            Box::into_raw(Box::new(catch_unwind(AssertUnwindSafe(work)))).cast()
        }

        let work = Box::into_raw(Box::new(Box::new(work) as Work<R>));
        let (mut thread, mut attributes) = (MaybeUninit::uninit(), MaybeUninit::uninit());
        // SAFETY: the attributes are set up before they are used. The box is the thread's if that
        // starts, and else still ours.
        unsafe {
            let attributes = attributes.as_mut_ptr();
            libc::pthread_attr_init(attributes);
            libc::pthread_attr_setstacksize(attributes, stack_bytes(&*attributes));
            let status =
                libc::pthread_create(thread.as_mut_ptr(), attributes, run::<R>, work.cast());
            libc::pthread_attr_destroy(attributes);
            if status != 0 {
                drop(Box::from_raw(work));
                return None;
            }
            Some(Self { thread: thread.assume_init(), work: Default::default() })
        }
    }

    /// Waits for the result, and passes on a panic.
    pub fn join(self) -> R {
        // SAFETY: it is not dropped, so this is its only wait.
        unsafe { ManuallyDrop::new(self).wait() }.unwrap_or_else(|panic| resume_unwind(panic))
    }
}

impl<R> Worker<'_, R> {
    /// # Safety
    /// It is called once.
    unsafe fn wait(&self) -> std::thread::Result<R> {
        let mut outcome = null_mut();
        // SAFETY: the thread has not been joined, and ends by returning a box of this type.
        unsafe {
            assert_eq!(libc::pthread_join(self.thread, &mut outcome), 0);
            *Box::from_raw(outcome.cast())
        }
    }
}

impl<R> Drop for Worker<'_, R> {
    fn drop(&mut self) {
        // SAFETY: `join` has not been called.
        drop(unsafe { self.wait() });
    }
}

/// glibc takes the program's thread-local variables out of each stack, and says how much that is only
/// through a private call.
fn stack_bytes(attributes: &libc::pthread_attr_t) -> usize {
    static BYTES: OnceNonZeroUsize = OnceNonZeroUsize::new();
    // SAFETY: the name is a C string, and glibc's function of that name has this signature.
    let ask = || unsafe {
        let least: Option<unsafe extern "C" fn(&libc::pthread_attr_t) -> usize> =
            std::mem::transmute(libc::dlsym(
                libc::RTLD_DEFAULT,
                c"__pthread_get_minstack".as_ptr(),
            ));
        STACK_BYTES.saturating_add(least.map_or(0, |least| least(attributes)))
    };
    BYTES.get_or_init(ask).get()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_reaches_whoever_joins() {
        // SAFETY: the work borrows nothing.
        let worker = unsafe { Worker::<()>::start(|| resume_unwind(Box::new(7))) }.unwrap();
        let panic = catch_unwind(AssertUnwindSafe(|| worker.join())).unwrap_err();
        assert_eq!(panic.downcast_ref(), Some(&7));
    }

    #[test]
    fn dropping_waits() {
        let mut is_done = false;
        let work = || {
            std::thread::sleep(std::time::Duration::from_millis(20));
            is_done = true;
        };
        // SAFETY: it is dropped at once.
        drop(unsafe { Worker::start(work) });
        assert!(is_done);
    }
}
