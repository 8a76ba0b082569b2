//! The H5E calls that make, move and pause whole stacks.

use super::stack::{self, STACKS, Stack};
use crate::abi::{H5E_DEFAULT, herr_t, hid_t};
use crate::argument::write;
use crate::failure::Failure;
use crate::host::{enter, enter_keeping_errors};

/// Makes an empty stack. Close it with `H5Eclose_stack`.
#[unsafe(no_mangle)]
pub extern "C" fn H5Ecreate_stack() -> hid_t {
    enter(c"H5Ecreate_stack", -1, || STACKS.insert(Stack::new()))
}

/// Closes a stack. For `H5E_DEFAULT`, forgets this thread's errors.
#[unsafe(no_mangle)]
pub extern "C" fn H5Eclose_stack(stack_id: hid_t) -> herr_t {
    enter(c"H5Eclose_stack", -1, || match stack_id {
        H5E_DEFAULT => Ok(0),
        _ => STACKS.release(stack_id).map(|_| 0),
    })
}

/// Moves this thread's errors to a new stack, which gets the same handler.
#[unsafe(no_mangle)]
pub extern "C" fn H5Eget_current_stack() -> hid_t {
    enter_keeping_errors(c"H5Eget_current_stack", -1, || {
        let copy = stack::with_current(|current| Stack {
            records: current.records.clone(),
            handler: current.handler,
            pauses: 0,
        });
        STACKS.insert(copy).inspect(|_| stack::clear())
    })
}

/// Replaces this thread's errors with those of a stack, and closes that stack.
#[unsafe(no_mangle)]
pub extern "C" fn H5Eset_current_stack(err_stack_id: hid_t) -> herr_t {
    enter(c"H5Eset_current_stack", -1, || {
        if err_stack_id != H5E_DEFAULT {
            let records = stack::with(err_stack_id, |stack| stack.records.clone())?;
            STACKS.release(err_stack_id)?;
            stack::with_current(|current| current.records = records);
        }
        Ok(0)
    })
}

/// Copies a stack's errors onto another, up to 32 in all. Neither may be `H5E_DEFAULT`.
#[unsafe(no_mangle)]
pub extern "C" fn H5Eappend_stack(
    dst_stack_id: hid_t,
    src_stack_id: hid_t,
    close_source_stack: bool,
) -> herr_t {
    enter(c"H5Eappend_stack", -1, || {
        let records = STACKS.inspect(src_stack_id, |src| Ok(src.records.clone()));
        let records = records.map_err(|failure| failure.about("src_stack_id"))?;
        let appended = STACKS.inspect(dst_stack_id, |dst| {
            dst.append(records);
            Ok(())
        });
        appended.map_err(|failure| failure.about("dst_stack_id"))?;
        if close_source_stack {
            STACKS.release(src_stack_id)?;
        }
        Ok(0)
    })
}

/// Makes a stack ignore new errors until `H5Eresume_stack` has been called as often.
#[unsafe(no_mangle)]
pub extern "C" fn H5Epause_stack(stack_id: hid_t) -> herr_t {
    enter(c"H5Epause_stack", -1, || stack::with(stack_id, |stack| stack.pauses += 1).map(|()| 0))
}

/// Undoes one `H5Epause_stack`.
#[unsafe(no_mangle)]
pub extern "C" fn H5Eresume_stack(stack_id: hid_t) -> herr_t {
    enter(c"H5Eresume_stack", -1, || {
        stack::with(stack_id, |stack| {
            let pauses = stack.pauses.checked_sub(1);
            stack.pauses = pauses.ok_or_else(|| Failure::bad_value("the stack is not paused"))?;
            Ok(0)
        })?
    })
}

/// Tells whether a stack is paused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn H5Eis_paused(stack_id: hid_t, is_paused: *mut bool) -> herr_t {
    enter(c"H5Eis_paused", -1, || {
        let paused = stack::with(stack_id, |stack| stack.pauses > 0)?;
        // SAFETY: the pointer is null or has room for one value.
        unsafe { write(is_paused, paused, "is_paused") }.map(|()| 0)
    })
}
