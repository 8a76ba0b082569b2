//! From a string to a fixed-length one of any size and ending.

use crate::convert::handle::{Handle, Items};
use crate::datatype::{Charset, Datatype, Ending, Text};

#[derive(Debug)]
pub struct Repadding {
    src: Handle,
    dst_size: usize,
    /// The most bytes of text that the destination holds, and the byte that follows them.
    room: usize,
    padding: u8,
    is_utf8: bool,
}

impl Repadding {
    pub fn new(src: &Datatype, (dst_size, to): (usize, &Text)) -> Self {
        let padding = if to.ending == Ending::Spaces { b' ' } else { 0 };
        Self {
            src: Handle::of(src).0,
            dst_size,
            room: to.room(dst_size),
            padding,
            is_utf8: to.charset == Charset::Utf8,
        }
    }

    pub unsafe fn run(&self, src: *const u8, dst: *mut u8, count: usize) {
        for at in 0..count {
            // SAFETY: both elements are among the caller's, and `len` is within the text and the room.
            unsafe {
                let Items { mut len, start } = self.src.read(src.add(at * self.src.size()));
                if len > self.room {
                    len = self.shortened(std::slice::from_raw_parts(start, len));
                }
                let dst = dst.add(at * self.dst_size);
                if len > 0 {
                    dst.copy_from_nonoverlapping(start, len);
                }
                dst.add(len).write_bytes(self.padding, self.dst_size - len);
            }
        }
    }

    /// How much is kept of a text that is too long: all the room, less a character that it splits.
    fn shortened(&self, text: &[u8]) -> usize {
        let is_split = |first: &usize| {
            let bytes = text[*first].leading_ones() as usize;
            let continues = |byte: &u8| byte.leading_ones() == 1;
            (self.room + 1 - first..=4).contains(&bytes)
                && text[first + 1..=self.room].iter().all(continues)
        };
        let mut starts = self.room.saturating_sub(3)..self.room;
        starts.find(|first| self.is_utf8 && is_split(first)).unwrap_or(self.room)
    }
}
