//! Warns a program that is linked with a libhdf5 too. The two export the same names, so each call
//! would go to whichever comes first, with ids that only the other knows.

use core::ffi::{CStr, c_void};
use h5slab_engine::process::write_to_stderr;

const WARNING: &str = "h5slab: this program is linked with both libh5slab and libhdf5, which export \
    the same names and cannot share ids. Link libh5slab_hosted instead of libh5slab \
    (CMake: h5slab::hosted; pkg-config: h5slab-hosted).\n";

#[used]
#[unsafe(link_section = ".init_array")]
static AT_LOAD: extern "C" fn() = warn_if_both_are_linked;

/// A linker takes from an archive only what is referred to, so every call refers to this.
pub fn keep_in_static_programs() {
    std::hint::black_box(&AT_LOAD);
}

extern "C" fn warn_if_both_are_linked() {
    // SAFETY: a null name opens nothing; it gives the program and what is not loaded privately.
    let program = unsafe { libc::dlopen(std::ptr::null(), libc::RTLD_LAZY) };
    if program.is_null() {
        return;
    }
    // SAFETY: the handle is open, and the name is a string.
    let find = |name: &CStr| unsafe { libc::dlsym(program, name.as_ptr()) }.cast_const();
    if !find(c"H5Fopen").is_null() {
        let ours = object_at((&raw const AT_LOAD).cast());
        // SAFETY: any entry may be asked for.
        let in_program = unsafe { libc::getauxval(libc::AT_PHDR) } as *const c_void;
        if [find(c"h5slab_plan_describe"), in_program].map(object_at).contains(&ours) {
            write_to_stderr(WARNING.as_bytes());
        }
    }
    // SAFETY: the handle is open. A failed look-up must not be left for the program's `dlerror`.
    unsafe {
        libc::dlerror();
        libc::dlclose(program);
    }
}

/// Where the program or library that holds `address` starts, or null.
fn object_at(address: *const c_void) -> *mut c_void {
    // SAFETY: the record is only pointers, and `dladdr` does not read through the address.
    unsafe {
        let mut found: libc::Dl_info = std::mem::zeroed();
        libc::dladdr(address, &mut found);
        found.dli_fbase
    }
}
