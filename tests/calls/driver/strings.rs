//! Strings of fixed and of variable length.

use super::c::*;
use super::{Dice, Noise, succeeds};
use std::ffi::CStr;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Text {
    /// `None` if the length is variable.
    pub size: Option<usize>,
    pub padding: H5T_str_t,
    pub is_utf8: bool,
}

impl Text {
    pub fn random(dice: &mut Dice) -> Self {
        Self {
            size: (!dice.one_in(3)).then(|| dice.pick(&[4, 1, 2, 3, 5, 8, 17, 40])),
            padding: dice.pick(&[H5T_STR_NULLTERM, H5T_STR_NULLPAD, H5T_STR_SPACEPAD]),
            is_utf8: dice.one_in(2),
        }
    }

    /// Most often one of the same character set.
    pub fn relative(&self, dice: &mut Dice) -> Self {
        Self { is_utf8: self.is_utf8 != dice.one_in(6), ..Self::random(dice) }
    }

    /// The caller closes it.
    pub fn build(&self) -> hid_t {
        let id = call!(H5Tcopy(H5T_C_S1_g));
        succeeds(call!(H5Tset_size(id, self.size.unwrap_or(H5T_VARIABLE))), true);
        succeeds(call!(H5Tset_strpad(id, self.padding)), true);
        let set = if self.is_utf8 { H5T_CSET_UTF8 } else { H5T_CSET_ASCII };
        succeeds(call!(H5Tset_cset(id, set)), true);
        id
    }

    fn filler(&self) -> u8 {
        if self.padding == H5T_STR_SPACEPAD { b' ' } else { 0 }
    }

    /// The text of a fixed-length `element`.
    pub fn unpadded<'a>(&self, element: &'a [u8]) -> &'a [u8] {
        match self.padding {
            H5T_STR_SPACEPAD => element.trim_ascii_end(),
            _ => CStr::from_bytes_until_nul(element).map_or(element, CStr::to_bytes),
        }
    }

    /// Sets a fixed-length `element` to as much of `text` as it holds.
    pub fn pad(&self, text: &[u8], element: &mut [u8]) {
        let mut kept =
            text.len().min(element.len() - usize::from(self.padding == H5T_STR_NULLTERM));
        if self.is_utf8 {
            kept = str::from_utf8(text).unwrap().floor_char_boundary(kept);
        }
        element.fill(self.filler());
        element[..kept].copy_from_slice(&text[..kept]);
    }

    /// Sets a fixed-length `element`. It may be full, or keep its noise after a zero byte.
    pub fn sow(&self, element: &mut [u8], noise: &mut Noise) {
        let mut text = random_text(noise.below(2 * element.len() as u64) as usize, noise);
        text.truncate(text.floor_char_boundary(element.len()));
        let (start, rest) = element.split_at_mut(text.len());
        start.copy_from_slice(text.as_bytes());
        let padded = if self.filler() == 0 && noise.below(2) == 0 { 1 } else { rest.len() };
        rest.iter_mut().take(padded).for_each(|byte| *byte = self.filler());
    }
}

/// At least `bytes` bytes, with spaces and with characters of each length.
pub fn random_text(bytes: usize, noise: &mut Noise) -> String {
    let mut text = String::new();
    while text.len() < bytes {
        text.push(['a', 'b', 'c', ' ', ' ', 'é', '€', '𝄞'][noise.below(8) as usize]);
    }
    text
}
