//! The C types of the extensions. ctest2 reads this file, so it keeps to plain items.

use crate::abi::{herr_t, hid_t, hsize_t, hssize_t};
use core::ffi::{c_char, c_int, c_uint, c_void};

/// Receives one run of `H5Sselect_iterate`: its first element's coordinates, and its length in
/// elements.
pub type H5S_select_iterate_t = Option<
    unsafe extern "C" fn(
        offset_coords: *mut hsize_t,
        length: hsize_t,
        op_data: *mut c_void,
    ) -> herr_t,
>;

/// Receives one box of `h5slab_select_boxes`: its lowest corner and its shape.
pub type h5slab_box_func_t = Option<
    unsafe extern "C" fn(
        start: *const hsize_t,
        count: *const hsize_t,
        op_data: *mut c_void,
    ) -> herr_t,
>;

/// Receives one hyperslab of `h5slab_select_hyperslabs`.
pub type h5slab_hyperslab_func_t = Option<
    unsafe extern "C" fn(
        start: *const hsize_t,
        stride: *const hsize_t,
        count: *const hsize_t,
        block: *const hsize_t,
        op_data: *mut c_void,
    ) -> herr_t,
>;

/// Elements of a plan that are contiguous in both buffers.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct h5slab_paired_run_t {
    /// Bytes from the start of the source buffer.
    pub src_offset: hssize_t,
    /// Bytes from the start of the destination buffer.
    pub dst_offset: hssize_t,
    /// Elements, not bytes: the two types may differ in size.
    pub count: hsize_t,
}

/// Neighbours of one basic type.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct h5slab_basic_run_t {
    /// Bytes from the start of the buffer.
    pub offset: hssize_t,
    /// Basic elements, not bytes.
    pub count: hsize_t,
    pub basic_type: hid_t,
}

/// Receives one batch of `h5slab_basic_runs`, of at least one run.
pub type h5slab_basic_runs_func_t = Option<
    unsafe extern "C" fn(
        runs: *const h5slab_basic_run_t,
        num_runs: usize,
        op_data: *mut c_void,
    ) -> herr_t,
>;

/// One of a list of loops, of which the last is the whole. It makes `count` turns, `stride` bytes
/// apart, from byte `offset`. Each turn is one basic element, or else some earlier loops.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct h5slab_loop_t {
    pub offset: hssize_t,
    pub count: hsize_t,
    pub stride: hssize_t,
    /// If not 0, a turn is one element of so many bytes, of `basic_type`.
    pub size: usize,
    pub basic_type: hid_t,
    /// If `size` is 0, a turn is `parts` loops from this index on, whose offsets count from the
    /// turn's.
    pub first: usize,
    pub parts: usize,
}

/// Receives the loops of `h5slab_select_loops`.
pub type h5slab_loops_func_t = Option<
    unsafe extern "C" fn(
        loops: *const h5slab_loop_t,
        num_loops: usize,
        op_data: *mut c_void,
    ) -> herr_t,
>;

/// Puts the next elements of `H5Dscatter_buffered` into `src_buf`, and says how many bytes they are.
pub type H5D_refill_func_t = Option<
    unsafe extern "C" fn(
        src_buf: *mut c_void,
        src_buf_bytes_used: *mut usize,
        op_data: *mut c_void,
    ) -> herr_t,
>;

/// How one side's array lies in memory. With every member 0, it is packed in row-major order.
///
/// The buffer is the address of the element whose indices are all 0, even if a stride is negative.
/// The array's elements, in row-major order, stand for the dataspace's. It may have another shape
/// and more elements, but not fewer. With `dims`, `H5S_ALL` means all of this array. With `dims` or
/// `strides`, `H5S_BLOCK` means its first elements, and the side is not a packed one.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct h5slab_memory_t {
    /// The signed bytes from an element to the next along each dimension; null if packed. A
    /// destination's must not make two elements overlap.
    pub strides: *const hssize_t,
    /// The array's shape; null if it is the dataspace's.
    pub dims: *const hsize_t,
    /// How many `dims` there are.
    pub rank: usize,
    /// If not 0, a type of another size is refused.
    pub element_size: usize,
}

/// What `h5slab_plan_get_info` tells.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct h5slab_plan_info_t {
    /// The elements that the plan moves.
    pub count: hsize_t,
    /// The bytes in one element.
    pub src_size: usize,
    pub dst_size: usize,
    /// 1 for a packed side, and 0 for one with a selection.
    pub src_is_packed: c_int,
    pub dst_is_packed: c_int,
}

/// The options of `h5slab_plan_create`. Zero is every member's default, and later releases add
/// members at the end, so start from `h5slab_plan_options_t options = H5SLAB_PLAN_OPTIONS_INIT;`.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct h5slab_plan_options_t {
    /// The size of this struct, as the caller was compiled.
    pub size: usize,
    /// A transfer property list.
    pub dxpl: hid_t,
    pub src: h5slab_memory_t,
    pub dst: h5slab_memory_t,
    /// An `H5SLAB_OP_` value: how each converted element is combined into the destination's.
    pub op: i64,
}

/// The source's element takes the place of the destination's.
pub const H5SLAB_OP_REPLACE: c_int = 0;
/// The sum of numbers. Integers wrap.
pub const H5SLAB_OP_SUM: c_int = 1;
/// Their product. Integers wrap.
pub const H5SLAB_OP_PROD: c_int = 2;
/// The lower of two real numbers, or NaN if either is.
pub const H5SLAB_OP_MIN: c_int = 3;
/// The higher, or NaN if either is.
pub const H5SLAB_OP_MAX: c_int = 4;
/// 1 if both integers differ from 0, or else 0.
pub const H5SLAB_OP_LAND: c_int = 5;
/// 1 if either does.
pub const H5SLAB_OP_LOR: c_int = 6;
/// 1 if just one does.
pub const H5SLAB_OP_LXOR: c_int = 7;
/// The bits that are set in both.
pub const H5SLAB_OP_BAND: c_int = 8;
/// Those that are set in either.
pub const H5SLAB_OP_BOR: c_int = 9;
/// Those that are set in just one.
pub const H5SLAB_OP_BXOR: c_int = 10;
/// Of two pairs of a value and a location, the one with the lower value, or else the lower location.
pub const H5SLAB_OP_MINLOC: c_int = 11;
/// The one with the higher value, or else the lower location.
pub const H5SLAB_OP_MAXLOC: c_int = 12;

/// A chunk that `h5slab_split_by_chunk` found. It lasts until the callback returns, and later
/// releases may add members at the end.
#[repr(C)]
pub struct h5slab_chunk_t {
    /// The coordinates of the chunk's first element in the file's dataspace.
    pub origin: *const hsize_t,
    /// How many selected elements lie in it. A repeated point counts each time.
    pub count: hsize_t,
    /// 1 if every element of the chunk that lies within the extent is selected, or else 0.
    pub is_whole: c_int,
    /// The library's own, for `h5slab_chunk_plan` and `h5slab_chunk_space`.
    pub piece: *const c_void,
}

/// Receives one chunk of `h5slab_split_by_chunk`.
pub type h5slab_chunk_func_t =
    Option<unsafe extern "C" fn(chunk: *const h5slab_chunk_t, op_data: *mut c_void) -> herr_t>;

/// A side of `h5slab_chunk_plan`: an array of the chunk's full dimensions, even at an edge.
pub const H5SLAB_SIDE_CHUNK: c_int = 1;
/// The whole array that `mem_space` describes, even if that is `H5S_BLOCK`.
pub const H5SLAB_SIDE_MEMORY: c_int = 2;
/// A packed buffer of the chunk's selected elements.
pub const H5SLAB_SIDE_PACKED: c_int = 3;

/// What the `h5slab_cvar_` and `h5slab_pvar_` calls return if they succeed.
pub const H5SLAB_SUCCESS: c_int = 0;
/// A null pointer, or a buffer that is too small.
pub const H5SLAB_ERR_INVALID: c_int = -1;
/// No variable has this name.
pub const H5SLAB_ERR_INVALID_NAME: c_int = -2;
/// No variable has this index.
pub const H5SLAB_ERR_INVALID_INDEX: c_int = -3;
/// The control does not accept this value.
pub const H5SLAB_ERR_INVALID_VALUE: c_int = -4;
/// The performance variable is a level.
pub const H5SLAB_ERR_NO_RESET: c_int = -5;

/// From `h5slab_query_conversion`: copying the bytes is not enough. That includes equal types with
/// variable-length data, which is copied deeply.
pub const H5SLAB_CONVERTS: c_uint = 1;
/// Some bytes of a destination element keep their old value: members that the source lacks, or
/// padding. A store that writes whole elements must read them first.
pub const H5SLAB_KEEPS_DST: c_uint = 2;
/// Source elements hold variable-length sequences or strings, or an `H5T_STD_REF`, at any depth.
pub const H5SLAB_SRC_POINTERS: c_uint = 4;
/// Destination elements do.
pub const H5SLAB_DST_POINTERS: c_uint = 8;

/// A performance variable that only grows, until it is reset.
pub const H5SLAB_PVAR_CLASS_COUNTER: c_int = 0;
/// A performance variable that says how much is in use now.
pub const H5SLAB_PVAR_CLASS_LEVEL: c_int = 1;

/// Bytes that hold any variable's name, description or value, with the terminator.
pub const H5SLAB_VAR_TEXT_SIZE: c_int = 256;

/// A part of one global array, which a rank has or wants in an exchange. The k-th element of `space`
/// is the k-th of `mem_space`.
/// cbindgen:field-names=[array, space, mem_space, type]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct h5slab_part_t {
    /// Which global array: 0 if there is one.
    pub array: c_uint,
    /// The global extent, and the selection in it.
    pub space: hid_t,
    /// A dataspace, `H5S_BLOCK` for a packed buffer, or `H5S_ALL` for the whole global array.
    pub mem_space: hid_t,
    /// The type of the elements in this rank's memory.
    pub type_: hid_t,
}

/// The options of an exchange, which must be the same on all of its ranks. Zero is every member's
/// default, and later releases add members at the end.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct h5slab_exchange_options_t {
    /// The size of this struct, as the caller was compiled.
    pub size: usize,
    /// An `H5SLAB_OP_` value. With any but `H5SLAB_OP_REPLACE`, an element may have several holders,
    /// and the value of each is combined into the wanted element, in a fixed order.
    pub op: c_int,
    /// `H5SLAB_ALLOW_` values, joined by `|`.
    pub flags: c_uint,
}

/// An element may have several holders. Without an `op`, it comes from the rank itself if it can,
/// and else from the lowest.
pub const H5SLAB_ALLOW_SHARED: c_uint = 1;
/// A wanted element that nobody has is left as it is.
pub const H5SLAB_ALLOW_HOLES: c_uint = 2;

/// A box of some global arrays, with ghost cells around it. It stands for one part of each array,
/// whose buffer holds the box and its ghost cells. Each list has `rank` values, unless it is null.
/// Zero is the default of the members from `start` on, and later releases add members at the end.
/// cbindgen:field-names=[size, type, rank, dims, start, count, array, fields, width, width_above, periodic, order, columns, column_dimension, faces_only]
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct h5slab_box_t {
    /// The size of this struct, as the caller was compiled.
    pub size: usize,
    /// The type of the elements in this rank's memory.
    pub type_: hid_t,
    pub rank: usize,
    /// The global extent.
    pub dims: *const hsize_t,
    /// The lowest corner; null for the origin.
    pub start: *const hsize_t,
    /// The shape, without ghost cells; null for all from `start` on. A box with a count of 0 has no
    /// ghost cells either, unless that is its count of `columns`.
    pub count: *const hsize_t,
    /// The first global array, and how many there are. With 0 `fields` there is one.
    pub array: c_uint,
    pub fields: c_uint,
    /// The ghost cells on each side.
    pub width: *const hsize_t,
    /// Those on the high side, if they differ.
    pub width_above: *const hsize_t,
    /// Not 0 where the array wraps around. Elsewhere, ghost cells outside it take no part.
    pub periodic: *const c_int,
    /// For each dimension of the buffer, the slowest first, the global one that it runs along.
    pub order: *const c_uint,
    /// The global coordinate of each of the buffer's places along `column_dimension`, those of ghost
    /// cells included, in any order. `start` and `periodic` then do not count there.
    pub columns: *const hsize_t,
    pub column_dimension: c_uint,
    /// If not 0, a halo leaves out the edges and corners.
    pub faces_only: c_int,
}

/// Bytes of a message: runs of `bytes` under two loops, the inner one first. No stride is negative.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct h5slab_transport_rows_t {
    pub start: *mut c_void,
    pub bytes: usize,
    pub counts: [usize; 2],
    pub strides: [isize; 2],
}

/// Bytes for the rank `peer`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct h5slab_letter_t {
    pub peer: c_int,
    pub bytes: *const c_void,
    pub size: usize,
}

/// Gives room for a letter of `size` bytes from `peer`, or null if there is no memory for it.
pub type h5slab_room_func_t =
    Option<unsafe extern "C" fn(inbox: *mut c_void, peer: c_int, size: usize) -> *mut c_void>;

/// How many messages of an exchange can be under way on one rank.
pub const H5SLAB_TRANSPORT_SLOTS: c_int = 128;

/// The longest list that its `send_rows` or `receive_rows` is given.
pub const H5SLAB_TRANSPORT_MAX_ROWS: c_int = 64;

/// What carries the messages of an exchange. `libh5slab_mpi` has one for MPI. Each call is given
/// `context`, and returns null, or else the cause of its failure as text that lasts until the next
/// call. Messages from one rank to another must arrive in the order in which they were started.
/// None is longer than `INT_MAX` bytes.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct h5slab_transport_t {
    /// The size of this struct, as the caller was compiled.
    pub size: usize,
    pub context: *mut c_void,
    pub rank: c_int,
    pub ranks: c_int,
    /// Collective: replaces each value by its least on any rank.
    pub minimum: Option<
        unsafe extern "C" fn(context: *mut c_void, values: *mut i64, count: usize) -> *const c_char,
    >,
    /// Collective: sends the letters, and puts each that comes for this rank where `room` says. One
    /// without room is dropped.
    pub deliver: Option<
        unsafe extern "C" fn(
            context: *mut c_void,
            letters: *const h5slab_letter_t,
            count: usize,
            room: h5slab_room_func_t,
            inbox: *mut c_void,
        ) -> *const c_char,
    >,
    /// Collective: gives each rank `size` bytes that the others on its machine can use too, until
    /// `close`. It may do nothing.
    pub share: Option<unsafe extern "C" fn(context: *mut c_void, size: usize) -> *const c_char>,
    /// Sets `*memory` to what `share` gave `rank`, if that rank and this one can use each other's.
    pub shared_by: Option<
        unsafe extern "C" fn(
            context: *mut c_void,
            rank: c_int,
            memory: *mut *mut c_void,
        ) -> *const c_char,
    >,
    /// Starts to send a message in a free `slot`, which is below `H5SLAB_TRANSPORT_SLOTS`.
    pub send: Option<
        unsafe extern "C" fn(
            context: *mut c_void,
            slot: c_int,
            peer: c_int,
            bytes: *const c_void,
            size: usize,
        ) -> *const c_char,
    >,
    /// Starts to receive a message of at most `size` bytes.
    pub receive: Option<
        unsafe extern "C" fn(
            context: *mut c_void,
            slot: c_int,
            peer: c_int,
            bytes: *mut c_void,
            size: usize,
        ) -> *const c_char,
    >,
    /// If the slot's message is complete, frees the slot and sets `*size`: to the length of one that
    /// was received, or to 0. If not, leaves `*size` negative.
    pub test: Option<
        unsafe extern "C" fn(
            context: *mut c_void,
            slot: c_int,
            size: *mut hssize_t,
        ) -> *const c_char,
    >,
    /// Lets the program's other messages move, while a run waits on shared memory.
    pub progress: Option<unsafe extern "C" fn(context: *mut c_void) -> *const c_char>,
    /// The last call. It must not call h5slab.
    pub close: Option<unsafe extern "C" fn(context: *mut c_void)>,
    /// Null, or not 0 if it is faster with these bytes of a message of `size` where they lie, than
    /// packed. Such a message may go to the next two calls, also if its other end is packed.
    pub prefers_rows: Option<
        unsafe extern "C" fn(
            context: *mut c_void,
            rows: *const h5slab_transport_rows_t,
            size: usize,
        ) -> c_int,
    >,
    /// `send` for the bytes of a list, which lasts only as long as the call.
    pub send_rows: Option<
        unsafe extern "C" fn(
            context: *mut c_void,
            slot: c_int,
            peer: c_int,
            rows: *const h5slab_transport_rows_t,
            count: usize,
        ) -> *const c_char,
    >,
    /// The same for `receive`.
    pub receive_rows: Option<
        unsafe extern "C" fn(
            context: *mut c_void,
            slot: c_int,
            peer: c_int,
            rows: *const h5slab_transport_rows_t,
            count: usize,
        ) -> *const c_char,
    >,
}
