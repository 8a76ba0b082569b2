//! Between fixed-length strings of any size and ending.

use crate::datatype::Ending;

#[derive(Debug)]
pub struct Repadding {
    src_size: usize,
    src_ending: Ending,
    dst_size: usize,
    /// The most characters that the destination holds, and the byte that follows them.
    room: usize,
    padding: u8,
}

impl Repadding {
    pub fn new(
        (src_size, src_ending): (usize, Ending),
        (dst_size, dst_ending): (usize, Ending),
    ) -> Self {
        let room = dst_size - usize::from(dst_ending == Ending::Terminator);
        let padding = if dst_ending == Ending::Spaces { b' ' } else { 0 };
        Self { src_size, src_ending, dst_size, room, padding }
    }

    pub unsafe fn run(&self, src: *const u8, dst: *mut u8, count: usize) {
        for at in 0..count {
            // SAFETY: both elements are among the caller's, and `len` is within both sizes.
            unsafe {
                let (src, dst) = (src.add(at * self.src_size), dst.add(at * self.dst_size));
                let len = match self.src_ending {
                    Ending::Spaces => (1..=self.src_size)
                        .rev()
                        .find(|len| src.add(len - 1).read() != b' ')
                        .unwrap_or(0),
                    // What follows the zero byte may be uninitialised, so it is not looked at.
                    Ending::Terminator | Ending::Zeros => libc::strnlen(src.cast(), self.src_size),
                };
                let len = len.min(self.room);
                dst.copy_from_nonoverlapping(src, len);
                dst.add(len).write_bytes(self.padding, self.dst_size - len);
            }
        }
    }
}
