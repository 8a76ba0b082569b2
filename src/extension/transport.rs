//! The caller's table of callbacks, as the engine's `Team` and `Link`.

use super::abi::{
    H5SLAB_TRANSPORT_MAX_ROWS, H5SLAB_TRANSPORT_SLOTS, h5slab_letter_t, h5slab_transport_rows_t,
    h5slab_transport_t,
};
use super::options::read_options;
use crate::argument;
use crate::failure::{self, Failure};
use core::ffi::{CStr, c_char, c_int, c_void};
use h5slab_engine::exchange::{ExchangeError, Letter, Link, MOST_BLOCKS, Rows, SLOTS, Team};
use h5slab_engine::memory::{OutOfMemory, TryGrow, filled};
use std::cell::Cell;

type Result<T> = std::result::Result<T, ExchangeError>;

const _: () = assert!(H5SLAB_TRANSPORT_SLOTS as usize == SLOTS);
const _: () = assert!(H5SLAB_TRANSPORT_MAX_ROWS as usize == MOST_BLOCKS);
const _: () = assert!(size_of::<h5slab_transport_rows_t>() == size_of::<Rows>());

/// A table with every callback that it needs. Dropping it closes the transport.
pub(super) struct Transport(h5slab_transport_t);

// SAFETY: which threads may call an exchange is between the caller and its transport.
unsafe impl Send for Transport {}

/// Calls one of the table's callbacks, which `Transport::new` has found to be there.
macro_rules! call {
    ($transport:expr, $name:ident($($argument:expr),*)) => {
        checked($transport.0.$name.expect("it was checked")($transport.0.context, $($argument),*))
    };
}

/// # Safety
/// `cause` is null or a string.
unsafe fn checked(cause: *const c_char) -> Result<()> {
    if cause.is_null() {
        return Ok(());
    }
    // SAFETY: it is not null.
    Err(ExchangeError::Transport(failure::excerpt(unsafe { CStr::from_ptr(cause) })))
}

impl Transport {
    /// # Safety
    /// `table` is null or has as many bytes as it says, and its callbacks do what the header says.
    pub unsafe fn new(table: *const h5slab_transport_t) -> failure::Result<Self> {
        argument::buffer(table, "transport")?;
        // SAFETY: the same contract. What a short table lacks is null.
        let table = unsafe { read_options(table) }?;
        if table.size < std::mem::offset_of!(h5slab_transport_t, prefers_rows) {
            return Err(Failure::bad_value(format_args!(
                "transport->size is {}; set it to sizeof(h5slab_transport_t)",
                table.size
            )));
        }
        let h5slab_transport_t {
            minimum: Some(_),
            deliver: Some(_),
            share: Some(_),
            shared_by: Some(_),
            progress: Some(_),
            send: Some(_),
            receive: Some(_),
            test: Some(_),
            close: Some(_),
            rank,
            ranks,
            ..
        } = table
        else {
            return Err(argument::null("a callback of transport"));
        };
        if table.prefers_rows.is_some() && table.send_rows.and(table.receive_rows).is_none() {
            return Err(argument::null("a callback of transport for rows"));
        }
        if !(0..ranks).contains(&rank) {
            return Err(Failure::bad_value(format_args!(
                "transport->rank is {rank} but there are {ranks} ranks"
            )));
        }
        Ok(Self(table))
    }
}

impl Drop for Transport {
    fn drop(&mut self) {
        // SAFETY: the promise of `new`, and no call follows.
        unsafe { self.0.close.expect("it was checked")(self.0.context) }
    }
}

#[derive(Default)]
struct Inbox {
    letters: Vec<Letter>,
    refusal: Option<OutOfMemory>,
}

unsafe extern "C" fn room(inbox: *mut c_void, peer: c_int, size: usize) -> *mut c_void {
    // SAFETY: the transport passes on what `deliver` gave it.
    let inbox = unsafe { &mut *inbox.cast::<Inbox>() };
    let added = filled(0u8, size).and_then(|mut bytes| {
        let start = bytes.as_mut_ptr();
        inbox.letters.try_push(Letter { peer: peer as usize, bytes }).map(|()| start.cast())
    });
    added.inspect_err(|&error| inbox.refusal = Some(error)).unwrap_or_default()
}

/// A transport while an exchange is planned.
pub(super) struct Planning<'a> {
    transport: &'a Transport,
    /// Has room for a letter to each rank: one that failed to deliver would leave the others waiting.
    list: Cell<Vec<h5slab_letter_t>>,
}

impl<'a> Planning<'a> {
    /// The team takes part in planning even if the outcome is a failure, in order to tell the others.
    pub fn new(transport: &'a Transport) -> (Self, Result<()>) {
        let mut list = Vec::new();
        let outcome = list.make_room(transport.0.ranks as usize);
        (Self { transport, list: Cell::new(list) }, outcome.map_err(ExchangeError::from))
    }
}

// SAFETY: the promise of `Transport::new`.
unsafe impl Team for Planning<'_> {
    fn rank(&self) -> usize {
        self.transport.0.rank as usize
    }

    fn ranks(&self) -> usize {
        self.transport.0.ranks as usize
    }

    async fn minimum(&self, values: &mut [i64]) -> Result<()> {
        // SAFETY: the promise of `new`, with a list of that length.
        unsafe { call!(self.transport, minimum(values.as_mut_ptr(), values.len())) }
    }

    async fn deliver(&self, letters: Vec<Letter>) -> Result<Vec<Letter>> {
        let listed = |Letter { peer, bytes }: &Letter| h5slab_letter_t {
            peer: *peer as c_int,
            bytes: bytes.as_ptr().cast(),
            size: bytes.len(),
        };
        let mut list = self.list.take();
        list.extend(letters.iter().map(listed));
        let mut inbox = Inbox::default();
        // SAFETY: the promise of `new`; the letters and the inbox outlast the call.
        unsafe {
            call!(
                self.transport,
                deliver(list.as_ptr(), list.len(), Some(room), (&raw mut inbox).cast())
            )?
        };
        list.clear();
        self.list.set(list);
        inbox.refusal.map_or(Ok(inbox.letters), |error| Err(error.into()))
    }

    async fn share(&self, bytes: usize) -> Result<()> {
        // SAFETY: the promise of `new`.
        unsafe { call!(self.transport, share(bytes)) }
    }

    fn shared_by(&self, rank: usize) -> Result<*mut u8> {
        let mut memory = std::ptr::null_mut();
        // SAFETY: the promise of `new`.
        unsafe { call!(self.transport, shared_by(rank as c_int, &mut memory))? };
        Ok(memory.cast())
    }
}

// SAFETY: the promise of `new`.
unsafe impl Link for Transport {
    fn prefers_rows(&self, rows: &Rows, message_bytes: usize) -> bool {
        let (context, rows) = (self.0.context, std::ptr::from_ref(rows).cast());
        // SAFETY: the promise of `new`, and the two structs are alike.
        self.0
            .prefers_rows
            .is_some_and(|prefers| unsafe { prefers(context, rows, message_bytes) } != 0)
    }

    unsafe fn send(&mut self, slot: usize, peer: usize, from: &[Rows]) -> Result<()> {
        let (slot, peer) = (slot as c_int, peer as c_int);
        // SAFETY: the promise of `new`, and the caller's for the bytes. The two structs are alike.
        unsafe {
            match from {
                [one] if one.is_one() => call!(self, send(slot, peer, one.start.cast(), one.bytes)),
                _ => call!(self, send_rows(slot, peer, from.as_ptr().cast(), from.len())),
            }
        }
    }

    unsafe fn receive(&mut self, slot: usize, peer: usize, to: &[Rows]) -> Result<()> {
        let (slot, peer) = (slot as c_int, peer as c_int);
        // SAFETY: as for `send`.
        unsafe {
            match to {
                [one] if one.is_one() => {
                    call!(self, receive(slot, peer, one.start.cast(), one.bytes))
                }
                _ => call!(self, receive_rows(slot, peer, to.as_ptr().cast(), to.len())),
            }
        }
    }

    fn test(&mut self, slot: usize) -> Result<Option<usize>> {
        let mut size = -1;
        // SAFETY: the promise of `new`.
        unsafe { call!(self, test(slot as c_int, &mut size))? };
        Ok(usize::try_from(size).ok())
    }

    fn progress(&mut self) -> Result<()> {
        // SAFETY: the promise of `new`.
        unsafe { call!(self, progress()) }
    }
}
