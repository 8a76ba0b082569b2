//! Exchanges of parts of global arrays among ranks, over a transport that the caller supplies.

use super::abi::{
    h5slab_box_t, h5slab_exchange_options_t, h5slab_memory_t, h5slab_part_t, h5slab_transport_t,
};
use super::orders;
use super::transport::{Planning, Transport};
use crate::abi::{herr_t, hid_t, htri_t};
use crate::argument;
use crate::failure::{Cause, Failure, Result};
use crate::host::enter;
use crate::registry::{Kind, Object, Registry};
use core::ffi::c_void;
use h5slab_engine::control::{MPI_SHARED_MEMORY, MPI_STAGING_BYTES};
use h5slab_engine::exchange::{self, Buffer, Exchange, ExchangeError, Order, Settings, Side};
use h5slab_engine::memory::filled;
use h5slab_engine::space::{MAX_RANK, SpaceError};
use parking_lot::Mutex;
use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

struct Shared {
    /// It has a lock of its own, so that the registry's is not held while a call waits.
    running: Arc<Mutex<(Exchange, Transport)>>,
    tags: Vec<i64>,
}

static EXCHANGES: Registry<Shared> = Registry::new();

impl Object for Shared {
    const KIND: Kind = Kind::Exchange;
    type View = ();

    fn view(&mut self) -> Result<()> {
        Ok(())
    }
}

fn with_exchange<R>(
    id: hid_t,
    body: impl FnOnce(&mut Exchange, &mut Transport) -> std::result::Result<R, ExchangeError>,
) -> Result<R> {
    let running = EXCHANGES.inspect(id, |shared| Ok(shared.running.clone()))?;
    let Some(mut guard) = running.try_lock() else {
        return Err(Failure::bad_value("another call is using the exchange"));
    };
    let (exchange, transport) = &mut *guard;
    Ok(body(exchange, transport)?)
}

pub(super) fn with_tags<R>(id: hid_t, body: impl FnOnce(&mut [i64]) -> Result<R>) -> Result<R> {
    EXCHANGES.inspect(id, |shared| body(&mut shared.tags))
}

/// What `h5slab_mpi_exchange_plan` does, over any transport. All of its ranks make this call.
/// Unless `transport` itself is refused, it is closed with the exchange, or at once on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_exchange_plan(
    transport: *const h5slab_transport_t,
    have_count: usize,
    have: *const h5slab_part_t,
    want_count: usize,
    want: *const h5slab_part_t,
    options: *const h5slab_exchange_options_t,
) -> hid_t {
    // SAFETY: the caller's structs are as the header says, and its lists are as long as it says.
    enter(c"h5slab_exchange_plan", -1, || unsafe {
        plan(
            Transport::new(transport)?,
            orders::of_parts([(have, have_count), (want, want_count)], options),
        )
    })
}

/// `h5slab_exchange_plan` with the default options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_exchange_create(
    transport: *const h5slab_transport_t,
    have_count: usize,
    have: *const h5slab_part_t,
    want_count: usize,
    want: *const h5slab_part_t,
) -> hid_t {
    // SAFETY: as for `h5slab_exchange_plan`.
    enter(c"h5slab_exchange_create", -1, || unsafe {
        let lists = [(have, have_count), (want, want_count)];
        plan(Transport::new(transport)?, orders::of_parts(lists, std::ptr::null()))
    })
}

/// The same for `h5slab_mpi_exchange_plan_boxes`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_exchange_plan_boxes(
    transport: *const h5slab_transport_t,
    have_count: usize,
    have: *const h5slab_box_t,
    want_count: usize,
    want: *const h5slab_box_t,
    options: *const h5slab_exchange_options_t,
) -> hid_t {
    // SAFETY: as for `h5slab_exchange_plan`.
    enter(c"h5slab_exchange_plan_boxes", -1, || unsafe {
        plan(
            Transport::new(transport)?,
            orders::of_boxes([(have, have_count), (want, want_count)], options),
        )
    })
}

/// The same for `h5slab_mpi_exchange_plan_halo`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_exchange_plan_halo(
    transport: *const h5slab_transport_t,
    count: usize,
    boxes: *const h5slab_box_t,
    options: *const h5slab_exchange_options_t,
) -> hid_t {
    // SAFETY: as for `h5slab_exchange_plan`.
    enter(c"h5slab_exchange_plan_halo", -1, || unsafe {
        plan(Transport::new(transport)?, orders::of_halo((boxes, count), options))
    })
}

fn plan(transport: Transport, order: Result<Order>) -> Result<hid_t> {
    // Nothing may fail on one rank alone after the ranks have agreed, so the id comes first.
    let (vacancy, (team, readiness)) = (EXCHANGES.reserve(), Planning::new(&transport));
    let mut tags = Vec::new();
    let order = order.and_then(|order| {
        tags = filled(0, order.parts.iter().map(Vec::len).sum())?;
        Ok(order)
    });
    let order = order.map_err(|failure| as_argument(&failure));
    let order = vacancy.as_ref().map_err(as_argument).and(readiness).and(order);
    // No message may exceed `INT_MAX` bytes, and none exceeds half of this.
    let staging_bytes = MPI_STAGING_BYTES.get().min(u32::MAX.into()) as usize;
    let settings = Settings { staging_bytes, shares_memory: MPI_SHARED_MEMORY.get() == 1 };
    let planned =
        pin!(exchange::plan(&team, order, settings)).poll(&mut Context::from_waker(Waker::noop()));
    let Poll::Ready(exchange) = planned else { unreachable!("the transport's calls block") };
    let shared = Shared { running: Arc::new(Mutex::new((exchange?, transport))), tags };
    Ok(vacancy?.fill(shared))
}

/// Runs an exchange, as every one of its ranks must. Each list has one buffer for each part, in the
/// parts' order; that of an empty part may be null. Parts may share a buffer, as a halo does, but
/// without an `op` the run must not write an element that it reads. If this rank's buffers are refused, the ranks
/// that it sends to fail too, and none waits for ever. It also ends the runs that were under way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_exchange_run(
    exchange: hid_t,
    have_bufs: *const *const c_void,
    want_bufs: *const *mut c_void,
) -> herr_t {
    enter(c"h5slab_exchange_run", -1, || {
        with_exchange(exchange, |exchange, transport| {
            // SAFETY: the caller's lists and buffers are those of the parts.
            let started =
                unsafe { start(exchange, transport, have_bufs, want_bufs, [std::ptr::null(); 2]) };
            started.and(exchange.wait(transport)).map(|()| 0)
        })
    })
}

/// Starts what `h5slab_exchange_run` does. The lists are read at once, and the buffers are in use
/// until `h5slab_exchange_test` or `h5slab_exchange_wait` ends the run; it is they that report a
/// refused buffer. `have_memory` and `want_memory` are each null, or say for each part how its
/// array lies in this run, as for `h5slab_plan_place`.
///
/// Any number of runs may be under way, if all ranks start them in one order. A run that would write
/// what an earlier one uses, or read what it writes, is refused here, but must still be ended.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_exchange_start(
    exchange: hid_t,
    have_bufs: *const *const c_void,
    want_bufs: *const *mut c_void,
    have_memory: *const h5slab_memory_t,
    want_memory: *const h5slab_memory_t,
) -> herr_t {
    enter(c"h5slab_exchange_start", -1, || {
        // SAFETY: the caller's lists and buffers are those of the parts.
        with_exchange(exchange, |exchange, transport| unsafe {
            start(exchange, transport, have_bufs, want_bufs, [have_memory, want_memory]).map(|()| 0)
        })
    })
}

/// # Safety
/// Each list is null or has an item for each part, and the buffers hold the parts until the run ends.
unsafe fn start(
    exchange: &mut Exchange,
    transport: &mut Transport,
    have_bufs: *const *const c_void,
    want_bufs: *const *mut c_void,
    memories: [*const h5slab_memory_t; 2],
) -> std::result::Result<(), ExchangeError> {
    let lists = [have_bufs.cast::<*mut u8>(), want_bufs.cast()];
    // SAFETY: the same contract, and the pointers of each item lead to their arrays.
    let buffer = |side: Side, part: usize, planned_rank: usize| unsafe {
        let (list, memories) = (lists[side as usize], memories[side as usize]);
        let address = if list.is_null() { std::ptr::null_mut() } else { list.add(part).read() };
        if memories.is_null() {
            return Ok(Buffer::packed(address));
        }
        let h5slab_memory_t { strides, dims, rank, element_size } = memories.add(part).read();
        if rank > MAX_RANK {
            return Err(SpaceError::RankTooHigh(rank).into());
        }
        let dims = argument::optional_array(dims, rank);
        let strides = argument::optional_array(strides, dims.map_or(planned_rank, <[_]>::len));
        Ok(Buffer { address, dims, strides, element_size })
    };
    // SAFETY: the same contract, and an exchange keeps its transport.
    unsafe { exchange.start(transport, buffer) }
}

/// Moves what it can without waiting. Returns 0 if any run goes on. If not, it ends them all, and
/// returns 1, or a negative value if one has failed.
#[unsafe(no_mangle)]
pub extern "C" fn h5slab_exchange_test(exchange: hid_t) -> htri_t {
    enter(c"h5slab_exchange_test", -1, || with_exchange(exchange, Exchange::test).map(htri_t::from))
}

/// Ends every run that is under way. An exchange moves only within its own calls, so
/// ranks that have started several must wait for them in the same order, or else test them in turn.
#[unsafe(no_mangle)]
pub extern "C" fn h5slab_exchange_wait(exchange: hid_t) -> herr_t {
    enter(c"h5slab_exchange_wait", -1, || with_exchange(exchange, Exchange::wait).map(|()| 0))
}

/// Ends the run that was started first, if any is under way, and lets the later ones go on.
#[unsafe(no_mangle)]
pub extern "C" fn h5slab_exchange_wait_oldest(exchange: hid_t) -> herr_t {
    enter(c"h5slab_exchange_wait_oldest", -1, || {
        with_exchange(exchange, Exchange::wait_oldest).map(|()| 0)
    })
}

/// Tells how many parts this rank has and wants. Either output may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn h5slab_exchange_get_counts(
    exchange: hid_t,
    have_count: *mut usize,
    want_count: *mut usize,
) -> herr_t {
    enter(c"h5slab_exchange_get_counts", -1, || {
        let [have, want] = with_exchange(exchange, |exchange, _| Ok(exchange.counts()))?;
        // SAFETY: each is null or has room for a count.
        unsafe {
            argument::write_optional(have_count, [have]);
            argument::write_optional(want_count, [want]);
        }
        Ok(0)
    })
}

/// Closes an exchange, as all of its ranks must, in one order. It is refused while a run is under way.
#[unsafe(no_mangle)]
pub extern "C" fn h5slab_exchange_close(exchange: hid_t) -> herr_t {
    enter(c"h5slab_exchange_close", -1, || {
        if with_exchange(exchange, |exchange, _| Ok(exchange.is_under_way()))? {
            return Err(ExchangeError::UnderWay.into());
        }
        EXCHANGES.release(exchange).map(|_| 0)
    })
}

fn as_argument(failure: &Failure) -> ExchangeError {
    ExchangeError::Argument(failure.message().to_owned())
}

impl From<ExchangeError> for Failure {
    #[cold]
    fn from(error: ExchangeError) -> Self {
        match error {
            ExchangeError::OutOfMemory(error)
            | ExchangeError::Space(SpaceError::OutOfMemory(error)) => error.into(),
            ExchangeError::Transport(_) => Self::new(Cause::Callback, error),
            _ => Self::bad_value(error),
        }
    }
}
