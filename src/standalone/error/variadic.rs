//! `H5Epush2`, which takes `printf`'s arguments. Stable Rust cannot define such a function, and one
//! written in C is not exported, so a few instructions stand in for the compiler's `va_start`.
//! The eight named arguments use up the integer registers, so only the vector ones hold any more.

use super::push::push;
use crate::abi::{herr_t, hid_t};
use crate::failure::{Cause, Failure};
use crate::host::enter_keeping_errors;
use core::ffi::{c_char, c_int, c_uint, c_void};
use std::ptr::null_mut;

/// cbindgen:ignore
#[allow(unused_doc_comments)]
unsafe extern "C" {
    /// Each calling convention here passes a `va_list` as one pointer.
    fn vasprintf(text: *mut *mut c_char, format: *const c_char, list: *mut c_void) -> c_int;
}

/// What `H5Epush2` saves on the stack.
#[repr(C, align(16))]
struct Arguments {
    stack_id: hid_t,
    file: *const c_char,
    function: *const c_char,
    /// Only the low half has a meaning.
    line: u64,
    ids: [hid_t; 3],
    format: *const c_char,
    vectors: [[u8; 16]; 8],
}

/// codegen/hdf5.h.in declares it.
/// cbindgen:ignore
#[unsafe(no_mangle)]
#[unsafe(naked)]
pub unsafe extern "C" fn H5Epush2() -> herr_t {
    #[cfg(target_arch = "x86_64")]
    core::arch::naked_asm!(
        "sub rsp, 200",
        "mov [rsp], rdi",
        "mov [rsp + 8], rsi",
        "mov [rsp + 16], rdx",
        "mov [rsp + 24], rcx",
        "mov [rsp + 32], r8",
        "mov [rsp + 40], r9",
        // The last two named arguments lie above the return address.
        "movups xmm8, [rsp + 208]",
        "movaps [rsp + 48], xmm8",
        "movaps [rsp + 64], xmm0",
        "movaps [rsp + 80], xmm1",
        "movaps [rsp + 96], xmm2",
        "movaps [rsp + 112], xmm3",
        "movaps [rsp + 128], xmm4",
        "movaps [rsp + 144], xmm5",
        "movaps [rsp + 160], xmm6",
        "movaps [rsp + 176], xmm7",
        "mov rdi, rsp",
        "lea rsi, [rsp + 224]",
        "call {body}",
        "add rsp, 200",
        "ret",
        body = sym format_and_push,
    );
    #[cfg(target_arch = "aarch64")]
    core::arch::naked_asm!(
        "stp x29, x30, [sp, #-208]!",
        "mov x29, sp",
        "stp x0, x1, [sp, #16]",
        "stp x2, x3, [sp, #32]",
        "stp x4, x5, [sp, #48]",
        "stp x6, x7, [sp, #64]",
        "stp q0, q1, [sp, #80]",
        "stp q2, q3, [sp, #112]",
        "stp q4, q5, [sp, #144]",
        "stp q6, q7, [sp, #176]",
        "add x0, sp, #16",
        "add x1, sp, #208",
        "bl {body}",
        "ldp x29, x30, [sp], #208",
        "ret",
        body = sym format_and_push,
    );
}

/// `on_stack` is where the arguments that found no register start.
unsafe extern "C" fn format_and_push(arguments: &Arguments, on_stack: *mut c_void) -> herr_t {
    let &Arguments { stack_id, file, function, line, ids, format, .. } = arguments;
    enter_keeping_errors(c"H5Epush2", -1, || {
        let mut text = null_mut();
        // SAFETY: the caller vouches that the arguments fit the format.
        if !format.is_null() && unsafe { print(&mut text, arguments, on_stack) } < 0 {
            return Err(match std::io::Error::last_os_error().raw_os_error() {
                Some(libc::ENOMEM) => {
                    Failure::new(Cause::OutOfMemory, "out of memory: msg could not be formatted")
                }
                _ => Failure::bad_value("msg cannot be formatted with these arguments"),
            });
        }
        // SAFETY: each pointer is null or a string, and `text` is null or came from `malloc`.
        unsafe {
            let status = push(stack_id, (file, function, line as c_uint), ids, text);
            libc::free(text.cast());
            status
        }
    })
}

#[cfg(target_arch = "x86_64")]
unsafe fn print(text: &mut *mut c_char, arguments: &Arguments, on_stack: *mut c_void) -> c_int {
    /// The offsets of the next integer and vector in the saved registers, the stack, the registers.
    #[repr(C)]
    struct List(u32, u32, *mut c_void, *const u8);
    // Six integer registers come before the vectors, and all are used up.
    let mut list = List(48, 48, on_stack, arguments.vectors.as_ptr().cast::<u8>().wrapping_sub(48));
    // SAFETY: that is the System V `va_list` of the unnamed arguments.
    unsafe { vasprintf(text, arguments.format, (&raw mut list).cast()) }
}

#[cfg(target_arch = "aarch64")]
unsafe fn print(text: &mut *mut c_char, arguments: &Arguments, on_stack: *mut c_void) -> c_int {
    /// The stack, the ends of the saved integers and vectors, and the offset of the next from each.
    #[repr(C)]
    struct List(*mut c_void, *const [u8; 16], *const [u8; 16], i32, i32);
    let vectors = arguments.vectors.as_ptr_range();
    let mut list = List(on_stack, vectors.start, vectors.end, 0, -128);
    // Apple passes every unnamed argument on the stack, and its `va_list` is their address.
    let list = if cfg!(target_vendor = "apple") { on_stack } else { (&raw mut list).cast() };
    // SAFETY: that is the `va_list` of the unnamed arguments.
    unsafe { vasprintf(text, arguments.format, list) }
}
