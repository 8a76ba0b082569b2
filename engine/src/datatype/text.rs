//! The properties of strings.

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
}
