//! The properties of strings.

use super::{Bits, ByteOrder, Class, Datatype, Integer, Padding};
use std::hash::{Hash, Hasher};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Charset {
    Ascii,
    Utf8,
}

/// What follows a string that is shorter than its element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ending {
    /// A zero byte, for which a longer string is cut short.
    Terminator,
    Zeros,
    Spaces,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Text {
    pub charset: Charset,
    pub ending: Ending,
    pub character: Character,
}

impl Text {
    pub const fn new(charset: Charset, ending: Ending) -> Self {
        Self { charset, ending, character: Character::PLAIN }
    }

    /// The most bytes of text in a fixed-length string of `size`.
    pub fn room(&self, size: usize) -> usize {
        size - usize::from(self.ending == Ending::Terminator)
    }
}

/// What a program may say of a string's bytes, as if each were a number. It is kept to be asked for.
/// As it changes no value, all are equal.
#[derive(Clone, Copy, Debug, Eq)]
pub struct Character {
    pub order: Option<ByteOrder>,
    pub padding: (Padding, Padding),
    pub signed: bool,
}

impl Character {
    pub const PLAIN: Self =
        Self { order: None, padding: (Padding::Zero, Padding::Zero), signed: false };

    pub fn like(Integer { bits, signed }: Integer) -> Self {
        let order = Some(bits.order).filter(|order| !order.is_native());
        Self { order, padding: (bits.below, bits.above), signed }
    }

    pub fn as_integer(self) -> Integer {
        let Self { order, padding: (below, above), signed } = self;
        let bits = Bits { below, above, ..Bits::filling(1, order.unwrap_or(ByteOrder::NATIVE)) };
        Integer { bits, signed }
    }

    pub fn as_type(self) -> Datatype {
        Datatype::new(1, Class::Integer(self.as_integer()))
    }
}

impl PartialEq for Character {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Hash for Character {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}
